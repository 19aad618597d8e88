// How far this machine has sent and received. It is in the store, so that a copy or a backup has what fits its log.
import type { Database } from '../../store/database';

/** A commit of this machine's, and what it holds. */
export interface Sent {
  commit: string;
  /** The last row of the outbox that it covers. */
  outboxSeq: number;
  purges: string[];
}

export interface OwnProgress {
  machine?: string;
  sent?: Sent;
  /** Saved before a push, whose outcome a killed process never learns. */
  pushing?: Sent;
  /** Up to here, the outbox holds nothing that is a reason to push. */
  receivedSeq?: number;
}

/** How far another machine's log has been read. */
export interface Bookmark {
  commit: string;
  purges: string[];
  renamed: [theirs: string, ours: string][];
  /** This store's facts, up to the event `eventSeq`, that the log has not listed. */
  unlistedIds: string[];
  eventSeq: number;
}

const OWN_KEY = '';

export function readOwnProgress(db: Database): OwnProgress {
  return readRow(db, OWN_KEY) ?? {};
}

export function updateOwnProgress(db: Database, changes: OwnProgress): void {
  saveRow(db, OWN_KEY, { ...readOwnProgress(db), ...changes });
}

export function readBookmark(db: Database, machine: string): Bookmark | undefined {
  return readRow(db, machine);
}

export function saveBookmark(db: Database, machine: string, bookmark: Bookmark): void {
  saveRow(db, machine, bookmark);
}

function readRow<Body>(db: Database, machine: string): Body | undefined {
  const [body] = db.column<string>('SELECT body FROM sync_progress WHERE machine = ? AND json_valid(body)', machine);
  return body ? JSON.parse(body) : undefined;
}

function saveRow(db: Database, machine: string, body: object): void {
  db.run('INSERT OR REPLACE INTO sync_progress VALUES (?, ?)', machine, JSON.stringify(body));
}
