// What the page's API returns. The browser's code imports these too, so nothing here may need Node.
import type { Fact, Kind, Tension } from '../../facts/facts';
import type { Session, Speaker, TurnKind } from '../../store/turn';

export interface Page<Item> {
  items: Item[];
  /** Where the page starts: the last page, if what was asked for is beyond it. */
  offset: number;
  size: number;
  total: number;
}

export interface ShownFact extends Fact {
  labels: string[];
}

export interface Overview {
  name: string;
  branch: string | null;
  /** Differs whenever there is something new to show. */
  revision: string;
  counts: Record<'facts' | 'tensions' | 'tasks' | 'timeline', number>;
  undoable?: Undoable;
}

export interface Undoable {
  change: string;
  event: string;
  text: string;
}

export interface ShownBrief {
  text: string;
  shown: string[];
  leftOut: number;
  limit: number;
}

export interface FactPage extends Page<ShownFact> {
  /** The matches of each kind, including kinds that are not on this page. */
  counts: Partial<Record<Kind, number>>;
}

export interface TurnExcerpt {
  speaker: Speaker;
  kind: TurnKind;
  at: string;
  text: string;
  /** In the turn that the fact came from: where its quote starts and ends in `text`. */
  quote?: [start: number, end: number];
}

export interface FactDetails {
  fact: ShownFact;
  /** Empty for a fact that came from no turn. */
  conversation: TurnExcerpt[];
  history: { what: string; at: string; words?: string }[];
  replaces: ShownFact[];
  replacedBy?: ShownFact;
}

export type ShownTension = Omit<Tension, 'facts'> & { facts: ShownFact[] };

export interface ShownCompaction {
  at: string;
  live: boolean;
  summarised: boolean;
  counts: Record<'kept' | 'dropped' | 'droppedAndRestored' | 'restored', number>;
  /** The first of the dropped facts, starting with those that Forge did not restore. */
  dropped: { id: string; kind: Kind; text: string; restored: boolean }[];
}

export interface ShownSession extends Session {
  opening: string | null;
  prompts: number;
  facts: number;
  compactions: ShownCompaction[];
}
