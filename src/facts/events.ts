import type { Severity, Source, Statement, TaskState } from './facts';

export type Amendment = Partial<Omit<Statement, 'quote'>>;

/** The fields that an edit can take away. An amendment cannot say so, because JSON drops what is undefined. */
export const CLEARABLE_FIELDS = ['reason', 'condition', 'due'] as const;

/** Why a turn no longer counts as the user's. `reread`: it was stored again after a rewind. */
export const WITHDRAWAL_CAUSES = ['machine', 'blocked', 'rewound', 'cancelled', 'reread'] as const;
export type WithdrawalCause = (typeof WITHDRAWAL_CAUSES)[number];

/** Each event has one subject. A fact or tension is computed from its own events and those of merged subjects. */
export type EventBody =
  // About a fact
  | { type: 'added'; statement: Statement; source: Source }
  // `elsewhere`: another store added the same fact, without knowing what had become of this one.
  | { type: 'repeated'; quote: string; source: Source; amendment?: Amendment; elsewhere?: true }
  // Another store's fact says the same, and the two are folded as one.
  | { type: 'merged'; with: string }
  // The user settled a tension by keeping this fact, `over` the other or beside it.
  | { type: 'kept'; over?: string; amendment?: Amendment }
  | { type: 'edited'; amendment: Amendment; resets?: 'wording' | 'kind'; clears?: (typeof CLEARABLE_FIELDS)[number][] }
  | { type: 'reworded'; amendment: Amendment }
  // `confirmed` makes a guess a fact.
  | { type: 'approved' | 'locked' | 'confirmed' }
  // Its successor turned out to be a mistake; or `byUser`, who named it, and can bring back even a forgotten fact.
  | { type: 'restored'; byUser?: true }
  | { type: 'forgotten'; quote?: string }
  | { type: 'superseded' | 'settled'; by?: string; quote?: string }
  | { type: 'moved'; state: TaskState; quote?: string }
  // The fact's file was written or read, with content of this digest; or it is gone.
  | { type: 'shared'; file: string; digest: string; author?: string }
  | { type: 'removed' }
  // A finding's command ran again, with another outcome than before.
  | { type: 'ran'; succeeded: boolean }
  | { type: 'branch-renamed'; from: string; to: string }
  // About a tension
  | { type: 'raised'; facts: [string, string]; severity: Severity }
  | { type: 'acknowledged' | 'resolved' }
  // About a change, whose events then no longer count
  | { type: 'undone' }
  | { type: 'withdrawn'; cause?: WithdrawalCause };

export type Draft = EventBody & {
  subject: string;
  /** The model that asked for it, if one did. */
  model?: string;
  /** The key of the turn that holds its quote, if that is not its change. */
  turn?: string;
};

export type MemoryEvent = Draft & {
  /** Shared by the events of one turn or command. For a turn it is the turn's key. */
  change: string;
  at: string;
  /** Its place in the order of its subject's events, if `at` would put it before one that it followed. */
  clock?: string;
};

/** The changes that follow the files under project-memory/ start with this. Git takes them back, not `forge undo`. */
export const FILE_CHANGE = 'file-';
/** The changes that an import works out from two stores' facts start with this. */
export const MERGE_CHANGE = 'merge-';

/** Forge only observed these. Nobody changed the fact, so there is nothing to undo. */
export const OBSERVATIONS: EventBody['type'][] = ['ran', 'branch-renamed'];

export function quoteOf(event: EventBody): string | undefined {
  if (event.type === 'added') return event.statement.quote;
  return 'quote' in event ? event.quote : undefined;
}

/** The words that an event holds: its quote, and the text that it gives its fact. */
export function listWordings(event: EventBody): string[] {
  const text = event.type === 'added' ? event.statement.text : 'amendment' in event ? event.amendment?.text : undefined;
  return [quoteOf(event), text].filter((wording) => wording !== undefined);
}

export function describeEventType(event: MemoryEvent): string {
  if (event.type === 'ran') return event.succeeded ? 'seen to work again' : 'seen to fail';
  if (event.type === 'branch-renamed') return 'moved with its renamed branch';
  return event.type === 'moved' ? `marked ${event.state.replace('_', ' ')}` : event.type;
}

// The fields that hold somebody's words. All others hold ids, times and fixed choices.
const WORDED_FIELDS = ['text', 'quote', 'reason', 'condition', 'alternatives', 'options', 'path'];

/** Copies an event, a fact or a hook's data, passing every field that holds words, at any depth, through `rewrite`. */
export function rewriteWords<Data>(data: Data, rewrite: (words: string) => string): Data {
  const rewriteValue = (value: unknown) => (typeof value === 'string' ? rewrite(value) : value);
  return JSON.parse(JSON.stringify(data), (field, value) => {
    if (!WORDED_FIELDS.includes(field)) return value;
    return Array.isArray(value) ? value.map(rewriteValue) : rewriteValue(value);
  });
}
