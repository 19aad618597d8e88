// What the page's API returns. The browser's code imports these too, so nothing here may need Node.
import type { Fact, Kind, Tension } from '../../facts/facts';
import type { Session, Speaker, TurnKind } from '../../store/turn';

export const SOURCE_FILTERS = ['outright', 'noted', 'learned', 'guessed', 'shared'] as const;
export const SCOPE_FILTERS = ['project', 'folder', 'branch', 'personal', 'global'] as const;
export type SourceFilter = (typeof SOURCE_FILTERS)[number];
export type ScopeFilter = (typeof SCOPE_FILTERS)[number];

export interface Page<Item> {
  items: Item[];
  /** Where the page starts: the last page, if what was asked for is beyond it. */
  offset: number;
  size: number;
  total: number;
}

export interface ShownFact extends Fact {
  labels: string[];
  isOverdue: boolean;
}

export interface Overview {
  name: string;
  branch: string | null;
  /** Differs whenever there is something new to show. */
  revision: string;
  counts: Record<'facts' | 'tensions' | 'tasks' | 'timeline' | 'guesses' | 'notes', number>;
  undoable?: Undoable;
}

export interface Undoable {
  change: string;
  event: string;
  text: string;
}

/** What an action did. */
export interface Outcome {
  /** The id by which it is undone. Null if it changed nothing. */
  change: string | null;
  /** How many of the facts that it named have changed. */
  count: number;
  /** How many tensions it raised. */
  tensions: number;
  /** The texts of the facts that came back because their successors were forgotten. */
  restored?: string[];
}

export interface ShownBrief {
  /** One for each hook that prints it. */
  parts: string[];
  characters: number;
  /** What each id in it names. */
  subjects: Record<string, 'fact' | 'tension'>;
  shown: string[];
  leftOut: number;
  limit: number;
}

export interface FactPage extends Page<ShownFact> {
  /** The matches of each kind, including kinds that are not on this page. */
  counts: Partial<Record<Kind, number>>;
  /** Every match, on any page. */
  ids: string[];
  /** The branches that the list can be limited to. */
  branches: string[];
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

export type ShownTension = Omit<Tension, 'facts'> & {
  /** `replacesLocked`: keeping only this fact would replace a locked decision. */
  facts: (ShownFact & { replacesLocked: boolean })[];
};

export interface RefusedNote {
  key: string;
  at: string;
  kind: string;
  text: string;
  replaces: string | null;
  refusal: string;
  /** The user's words that it answered. */
  prompt?: string;
}

export interface ShownBranch {
  /** Null where no branch is checked out. */
  name: string | null;
  isCurrent: boolean;
  work?: { at: string; files: string[] } & Partial<Record<'request' | 'report' | 'question' | 'plan', string>>;
}

export interface ShownCompaction {
  at: string;
  live: boolean;
  summarised: boolean;
  counts: Record<'kept' | 'dropped' | 'droppedAndRestored' | 'restored', number>;
  /** The first of the dropped facts, starting with those that Forge did not restore. */
  dropped: { id: string; kind: Kind; text: string; restored: boolean; isForgotten: boolean }[];
}

export interface ShownSession extends Session {
  opening: string | null;
  prompts: number;
  facts: number;
  compactions: ShownCompaction[];
}
