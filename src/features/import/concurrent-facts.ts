import type { MemoryEvent } from '../../facts/events';
import { type Addition, listComparisonKeys, planMergeEvents } from '../../facts/history/merge';

/**
 * Merges an export's new facts with those of this store that the exporting store did not know, or raises tensions. An
 * export lists its facts in the order in which it learnt them, so those are the ones that it has not listed yet.
 */
export class ConcurrentFacts {
  private readonly byKey = new Map<string, Addition[]>();

  constructor(ownAdditions: Addition[]) {
    for (const addition of ownAdditions) {
      for (const key of listComparisonKeys(addition)) {
        if (!this.byKey.get(key)?.push(addition)) this.byKey.set(key, [addition]);
      }
    }
  }

  planEventsFor(imported: Addition, exportedIds: Set<string>): MemoryEvent[] {
    if (this.byKey.size === 0) return [];
    const candidates = new Set(listComparisonKeys(imported).flatMap((key) => this.byKey.get(key) ?? []));
    return [...candidates].flatMap((own) => (exportedIds.has(own.subject) ? [] : planMergeEvents(own, imported)));
  }
}
