import type { MemoryEvent } from '../../facts/events';
import { type Addition, listComparisonKeys, planMergeEvents } from '../../facts/history/merge';
import { allAdditions } from '../../facts/tables/events';
import type { Database } from '../../store/database';

/**
 * Compares an export's new facts with those that its store did not know when it made them. An export lists all that
 * its store knew, in order, so those are the facts here that the file has not shown yet.
 */
export class Meetings {
  private readonly byKey = new Map<string, Addition[]>();

  constructor(db: Database) {
    for (const addition of allAdditions(db)) {
      for (const key of listComparisonKeys(addition)) {
        if (!this.byKey.get(key)?.push(addition)) this.byKey.set(key, [addition]);
      }
    }
  }

  eventsFor(arrival: Addition, shown: Set<string>): MemoryEvent[] {
    if (this.byKey.size === 0) return [];
    const candidates = new Set(listComparisonKeys(arrival).flatMap((key) => this.byKey.get(key) ?? []));
    return [...candidates].flatMap((own) => (shown.has(own.subject) ? [] : planMergeEvents(own, arrival)));
  }
}
