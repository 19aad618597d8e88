// A worklist as it is shown. The browser's code imports these too, so nothing here may need Node.
import type { Kind } from '../../facts/facts';

export type ItemState = 'fresh' | 'changed' | 'gone';

/** A field that holds words has no `from` or `to`. */
export interface FieldChange {
  field: string;
  from?: string | null;
  to?: string | null;
}

export interface WorklistItem {
  id: string;
  rank: number;
  /** These two are null once the subject has been purged or undone. */
  kind: Kind | 'tension' | null;
  text: string | null;
  score?: number;
  section?: string;
  note?: string;
  caveat?: string;
  state: ItemState;
  changes: FieldChange[];
  handledAt: string | null;
}

export interface WorklistSummary {
  id: string;
  title: string;
  writtenAt: string;
  dismissedAt: string | null;
  counts: Record<'items' | 'handled' | ItemState, number>;
}

export interface Worklist extends WorklistSummary {
  recipe: string;
  items: WorklistItem[];
}

export function describeChanges({ changes }: WorklistItem): string {
  const name = (value: string | null) => value?.replace('_', ' ') ?? 'none';
  return changes
    .map(({ field, from, to }) =>
      from === undefined || to === undefined ? field : `${field} ${name(from)} → ${name(to)}`,
    )
    .join(', ');
}
