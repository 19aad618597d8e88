import { fingerprint } from '../lib/text/hash';
import { END_OF_TIME } from './clock';
import type { Database } from './database';
import type { Value } from './driver';
import { indexTurn } from './search-index';
import type { Turn, TurnKind } from './turn';

export type TurnRow = Omit<Turn, 'highlights'> & { highlights: string };

export const TURN_COLUMNS = 'key, session_id AS sessionId, prompt_id AS promptId, kind, turns.text, at, highlights';
export const BY_USER = "kind IN ('prompt', 'feedback', 'answer')";
export const NOT_WITHDRAWN = "NOT EXISTS (SELECT 1 FROM events WHERE subject = turns.key AND type = 'withdrawn')";
export const IS_SCRIPTED = 'EXISTS (SELECT 1 FROM scripted WHERE scripted.turn_key = turns.key)';
/** True of turns that may make a fact or be quoted to an agent. */
export const IS_QUOTABLE = `${NOT_WITHDRAWN} AND NOT ${IS_SCRIPTED}`;
/** True of a row of `sessions` in which the user said anything. */
export const HAS_PROMPT = `EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id AND kind = 'prompt' AND ${IS_QUOTABLE})`;
/** A script's run can still be found, and so can a prompt that was cancelled before any answer. */
export const SEARCHABLE = `NOT EXISTS (SELECT 1 FROM events WHERE subject = turns.key AND type = 'withdrawn'
  AND iif(json_valid(body), body ->> 'cause', NULL) IS NOT 'cancelled')`;

export function toTurn(row: TurnRow): Turn {
  return { ...row, highlights: JSON.parse(row.highlights) };
}

function selectTurns(db: Database, clauses: string, ...values: Value[]): Turn[] {
  return db.all<TurnRow>(`SELECT ${TURN_COLUMNS} FROM turns ${clauses}`, ...values).map(toTurn);
}

/** A hook and the transcript may space the same text differently. */
function fingerprintTurnText(text: string): string {
  return fingerprint(text.replace(/\s+/g, ''));
}

export function insertTurn(db: Database, turn: Turn): void {
  const { key, sessionId, promptId, kind, at, text, highlights } = turn;
  const salience = findHighestScore(highlights);
  const { rowId } = db.run(
    'INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    ...[key, sessionId, promptId, kind, at, fingerprintTurnText(text), salience, JSON.stringify(highlights), text],
  );
  indexTurn(db, rowId, turn);
}

/** Gives a turn with erased words the fingerprint of its whole text, so that it is not stored again when that text is next seen. */
export function setTurnFingerprint(db: Database, key: string, wholeText: string): void {
  db.run('UPDATE turns SET fingerprint = ? WHERE key = ?', fingerprintTurnText(wholeText), key);
}

/** The search index has to be rebuilt afterwards. */
export function replaceTurnText(db: Database, key: string, text: string): void {
  db.run('UPDATE turns SET text = ?, fingerprint = ? WHERE key = ?', text, fingerprintTurnText(text), key);
}

export function saveHighlights(db: Database, { key, highlights }: Turn): void {
  const sql = 'UPDATE turns SET salience = ?, highlights = ? WHERE key = ?';
  db.run(sql, findHighestScore(highlights), JSON.stringify(highlights), key);
}

function findHighestScore(highlights: Turn['highlights']): number {
  return Math.max(0, ...highlights.map(([, , score]) => score));
}

export function turnByKey(db: Database, key: string): Turn | undefined {
  return selectTurns(db, 'WHERE key = ?', key)[0];
}

export interface SameTextTurn {
  key: string;
  promptId: string | null;
  at: string;
  /** 1 if a transcript row has already been matched to it. */
  sighted: number;
}

/** The session's latest turns with this kind and text, oldest first. */
export function findTurnsWithSameText(
  db: Database,
  { sessionId, kind, text }: Pick<Turn, 'sessionId' | 'kind' | 'text'>,
): SameTextTurn[] {
  const turns = db.all<SameTextTurn>(
    `SELECT key, prompt_id AS promptId, at, EXISTS (SELECT 1 FROM sightings WHERE turn_key = key) AS sighted
     FROM turns INDEXED BY turns_by_text WHERE fingerprint = ? AND session_id IS ? AND kind = ?
     ORDER BY seq DESC LIMIT 200`,
    ...[fingerprintTurnText(text), sessionId, kind],
  );
  return turns.reverse();
}

/** The session's summaries that a hook stored and no transcript row has been matched to, oldest first. */
export function listUnsightedSummaries(db: Database, sessionId: string): Turn[] {
  const isUnsighted = 'NOT EXISTS (SELECT 1 FROM sightings WHERE turn_key = key)';
  return selectTurns(db, `WHERE session_id = ? AND kind = 'summary' AND ${isUnsighted} ORDER BY at`, sessionId);
}

/** The key of the turn that a transcript row was matched to. Such a match is called a sighting. */
export function turnKeyByRowId(db: Database, rowId: string): string | undefined {
  return db.column<string | null>('SELECT turn_key FROM sightings WHERE row_id = ?', rowId)[0] ?? undefined;
}

export function isSighted(db: Database, rowId: string): boolean {
  return db.get('SELECT 1 FROM sightings WHERE row_id = ?', rowId) !== undefined;
}

export function saveSighting(db: Database, rowId: string, turnKey: string | null): void {
  db.run('INSERT OR IGNORE INTO sightings VALUES (?, ?)', rowId, turnKey);
}

/** The session's latest turn of one of these kinds, no later than `until`. */
export function latestTurn(
  db: Database,
  sessionId: string | null,
  kinds: TurnKind[],
  until = END_OF_TIME,
): Turn | undefined {
  return selectLatest(db, kinds, `session_id IS ? AND at <= ? AND ${IS_QUOTABLE}`, sessionId, until);
}

/** The session's latest turn of one of these kinds, even if a script wrote it. */
export function latestTurnByAnyone(db: Database, sessionId: string, kinds: TurnKind[]): Turn | undefined {
  return selectLatest(db, kinds, `session_id = ? AND ${NOT_WITHDRAWN}`, sessionId);
}

function selectLatest(db: Database, kinds: TurnKind[], condition: string, ...values: Value[]): Turn | undefined {
  const latest = `WHERE kind = ? AND ${condition} ORDER BY at DESC, seq DESC LIMIT 1`;
  return kinds
    .flatMap((kind) => selectTurns(db, latest, kind, ...values))
    .reduce<Turn | undefined>((best, turn) => (best && best.at >= turn.at ? best : turn), undefined);
}

/** The user's last turn outside any session. Those are all given as commands, so the log has them in order. */
export function latestCommandTurn(db: Database): Turn | undefined {
  return selectTurns(db, `WHERE session_id IS NULL AND ${BY_USER} AND ${NOT_WITHDRAWN} ORDER BY seq DESC LIMIT 1`)[0];
}

export function latestPrompts(db: Database, sessionId: string, limit: number): Turn[] {
  const clauses = `WHERE session_id = ? AND kind = 'prompt' AND ${IS_QUOTABLE} ORDER BY at DESC, seq DESC LIMIT ?`;
  return selectTurns(db, clauses, sessionId, limit);
}

/** The user's latest turns in one session, from `since` up to `until`, newest first. */
export function latestUserTurns(
  db: Database,
  within: { sessionId: string | null; since?: string; until?: string },
  limit: number,
): Turn[] {
  const clauses = `WHERE session_id IS ? AND at BETWEEN ? AND ? AND ${BY_USER} AND ${IS_QUOTABLE}
    ORDER BY at DESC, seq DESC LIMIT ?`;
  return selectTurns(db, clauses, within.sessionId, within.since ?? '', within.until ?? END_OF_TIME, limit);
}

/**
 * For a caller whose session is unknown: the user's `limit` turns that were stored last, and as many of the open
 * sessions, since an import or a sync stores old turns after theirs. Newest first.
 */
export function latestUserTurnsAnywhere(db: Database, limit: number): Turn[] {
  const spoken = `SELECT seq FROM turns WHERE ${BY_USER} AND ${IS_QUOTABLE}`;
  const storedLast = `${spoken} ORDER BY seq DESC LIMIT ?`;
  const running = `${spoken} AND session_id IN (SELECT id FROM sessions WHERE end_reason IS NULL) ORDER BY at DESC LIMIT ?`;
  return selectTurns(
    db,
    `WHERE seq IN (${storedLast}) OR seq IN (${running}) ORDER BY at DESC, seq DESC`,
    limit,
    limit,
  );
}

/** The user's last turn before this one in its session. */
export function userTurnBefore(db: Database, { sessionId, key }: Turn): Turn | undefined {
  const isEarlier = '(at, seq) < (SELECT at, seq FROM turns WHERE key = ?)';
  const clauses = `WHERE session_id IS ? AND ${BY_USER} AND ${isEarlier} AND ${IS_QUOTABLE} ORDER BY at DESC, seq DESC LIMIT 1`;
  return selectTurns(db, clauses, sessionId, key)[0];
}

/** Stops counting at `most`. */
export function countPrompts(db: Database, sessionId: string, most: number): number {
  return db.count(
    `SELECT count(*) FROM (SELECT 1 FROM turns WHERE session_id = ? AND kind = 'prompt' AND ${IS_QUOTABLE} LIMIT ?)`,
    sessionId,
    most,
  );
}

/** Oldest first. */
export function recentTurns(db: Database, limit: number): Turn[] {
  return selectTurns(db, `WHERE ${NOT_WITHDRAWN} ORDER BY seq DESC LIMIT ?`, limit).reverse();
}

export function* allTurns(db: Database): Generator<Turn> {
  for (const row of db.each<TurnRow>(`SELECT ${TURN_COLUMNS} FROM turns ORDER BY seq`)) yield toTurn(row);
}

/** Empty if the user has no turn. */
export function latestUserTurnTime(db: Database): string {
  return db.column<string>(`SELECT coalesce(max(at), '') FROM turns WHERE ${BY_USER}`)[0] ?? '';
}

export function countTurns(db: Database): number {
  return db.count('SELECT count(*) FROM turns');
}

/** The transcript row that showed each turn, by the turn's key. */
export function allSightings(db: Database): Map<string, string> {
  const rows = db.all<{ turn: string; row: string }>('SELECT turn_key AS turn, row_id AS row FROM sightings');
  return new Map(rows.map(({ turn, row }) => [turn, row]));
}
