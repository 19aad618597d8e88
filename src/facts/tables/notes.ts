import type { Database } from '../../store/database';
import type { ClaimedScope } from '../notes/label';

/** A note as an agent wrote it, and its outcome. */
export interface LoggedNote {
  key: string;
  sessionId: string | null;
  /** The user's turn that it rests on or, if it was refused, that it answered. */
  turnKey: string | null;
  at: string;
  kind: string;
  text: string;
  replaces: string | null;
  /** The fact that it made or closed. Null if it was refused. */
  factId: string | null;
  /** Why it was refused. With a `factId`, why only its `replaces` was. */
  refusal: string | null;
}

/** Its scope is needed only to tell the user of a refusal, and is not kept after that. */
export type ScopedNote = LoggedNote & { scope?: ClaimedScope };

export type Listener = 'agent' | 'user';

const COLUMNS =
  'key, session_id AS sessionId, turn_key AS turnKey, at, kind, text, replaces, fact_id AS factId, refusal';

/** If `isNews`, the session's agent is later told of the note, and its user of a refusal. */
export function logNote(db: Database, note: ScopedNote, isNews: boolean): void {
  const { key, sessionId, turnKey, at, kind, text, replaces, factId, refusal, scope } = note;
  const tellsUser = isNews && refusal !== null;
  db.run(
    'INSERT OR IGNORE INTO notes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    ...[key, sessionId, turnKey, at, kind, text, replaces, factId, refusal],
    ...[Number(!isNews), Number(!tellsUser), tellsUser && scope ? JSON.stringify(scope) : null],
  );
}

export function isLogged(db: Database, key: string): boolean {
  return db.get('SELECT 1 FROM notes WHERE key = ?', key) !== undefined;
}

export function wasWrittenIn(db: Database, sessionId: string | null, text: string): boolean {
  return db.get('SELECT 1 FROM notes WHERE session_id IS ? AND text = ?', sessionId, text) !== undefined;
}

/** The session's notes that the listener has not heard of, oldest first. They then count as told. */
export function takeUntoldNotes(db: Database, sessionId: string, listener: Listener): ScopedNote[] {
  const untold = `INDEXED BY notes_untold`;
  const where = `WHERE session_id = ? AND NOT (told_agent AND told_user) AND NOT told_${listener}`;
  const notes = db.all<LoggedNote & { scope: string | null }>(
    `SELECT ${COLUMNS}, scope FROM notes ${untold} ${where} ORDER BY seq`,
    sessionId,
  );
  const told = listener === 'user' ? 'told_user = 1, scope = NULL' : 'told_agent = 1';
  if (notes.length > 0) db.run(`UPDATE notes ${untold} SET ${told} ${where}`, sessionId);
  return notes.map(({ scope, ...note }) => ({ ...note, scope: scope ? JSON.parse(scope) : undefined }));
}

/** The latest `limit`, or all, oldest first. */
export function loggedNotes(db: Database, limit = -1): LoggedNote[] {
  return db.all<LoggedNote>(`SELECT ${COLUMNS} FROM notes ORDER BY seq DESC LIMIT ?`, limit).reverse();
}

export function eraseNote(db: Database, key: string): void {
  db.run('DELETE FROM notes WHERE key = ?', key);
}

export const READINGS = ['asked', 'reviewed'] as const;

export interface Reading {
  turnKey: string;
  how: (typeof READINGS)[number];
}

export function markRead(db: Database, { turnKey, how }: Reading): void {
  db.run('INSERT OR IGNORE INTO readings SELECT key, ? FROM turns WHERE key = ?', how, turnKey);
}

export function allReadings(db: Database): Reading[] {
  return db.all('SELECT turn_key AS turnKey, how FROM readings ORDER BY turn_key');
}

export interface NoteCounts {
  /** Prompts at which the agent was asked for notes. */
  asked: number;
  kept: number;
  refused: number;
  /** Of the asked prompts, those since the agent's last note. */
  askedSinceLastNote: number;
}

export function countNotes(db: Database): NoteCounts {
  const asked = "SELECT count(*) FROM readings CROSS JOIN turns ON key = turn_key WHERE how = 'asked' AND turns.at > ?";
  const lastNoteAt = db.column<string | null>('SELECT max(at) FROM notes WHERE session_id IS NOT NULL')[0];
  return {
    asked: db.count("SELECT count(*) FROM readings WHERE how = 'asked'"),
    kept: db.count('SELECT count(*) FROM notes WHERE fact_id IS NOT NULL'),
    refused: db.count('SELECT count(*) FROM notes WHERE fact_id IS NULL'),
    askedSinceLastNote: db.count(asked, lastNoteAt ?? ''),
  };
}
