import { END_OF_TIME } from './clock';
import type { Database } from './database';
import { recordBranchSwitch } from './session-branches';
import { type EndReason, MCP_SESSION_PREFIX, type Session } from './turn';
import { HAS_PROMPT } from './turns';

const COLUMNS =
  'id, started_at AS startedAt, last_at AS lastAt, end_reason AS endReason, branch, parent_id AS parentId';

/**
 * Creates the session or updates its last activity. A session that was closed before `at` is reopened.
 * It stays on its branch while HEAD is detached, as during a rebase.
 */
export function touchSession(db: Database, id: string, at: string, branch: string | null): void {
  recordBranchSwitch(db, id, at, branch);
  db.run(
    `INSERT INTO sessions (id, started_at, last_at, branch) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
     SET last_at = excluded.last_at, branch = coalesce(excluded.branch, branch), end_reason = NULL
     WHERE excluded.last_at >= last_at`,
    ...[id, at, at, branch],
  );
}

/** Saves an imported session. If hooks have seen it, it stays as open or closed as they left it. */
export function savePastSession(db: Database, session: Session): void {
  const { id, startedAt, lastAt, endReason, branch, parentId } = session;
  db.run(
    `INSERT INTO sessions (id, started_at, last_at, end_reason, branch, parent_id) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET last_at = excluded.last_at, branch = coalesce(excluded.branch, branch)
     WHERE excluded.last_at > last_at`,
    ...[id, startedAt, lastAt, endReason, branch, parentId],
  );
}

/** A fork's transcript starts with copies of its parent's rows, which show where it came from. */
export function linkToParent(db: Database, id: string, copiedRowId: string): void {
  const parent = 'SELECT session_id FROM sightings JOIN turns ON key = turn_key WHERE row_id = ? AND session_id <> ?';
  db.run(`UPDATE sessions SET parent_id = coalesce((${parent}), parent_id) WHERE id = ?`, copiedRowId, id, id);
}

export function setParentIfUnknown(db: Database, id: string, parentId: string): void {
  db.run('UPDATE sessions SET parent_id = coalesce(parent_id, ?) WHERE id = ?', parentId, id);
}

export function closeSession(db: Database, id: string, reason: EndReason = 'explicit_close'): void {
  db.run('UPDATE sessions SET end_reason = ? WHERE id = ?', reason, id);
}

export function closeIdleSessions(db: Database, idleSince: string): void {
  db.run("UPDATE sessions SET end_reason = 'time_gap' WHERE end_reason IS NULL AND last_at < ?", idleSince);
}

export function sessionById(db: Database, id: string): Session | undefined {
  return db.get(`SELECT ${COLUMNS} FROM sessions WHERE id = ?`, id);
}

/** A session, then the one that it was forked from, and so on, each up to the time of the fork. */
export function listLineage(db: Database, session: Session): { id: string; until: string }[] {
  const lineage = [{ id: session.id, until: END_OF_TIME }];
  for (let fork: Session | undefined = session; fork?.parentId; fork = sessionById(db, fork.parentId)) {
    const { parentId, startedAt } = fork;
    if (lineage.some(({ id }) => id === parentId)) break;
    lineage.push({ id: parentId, until: startedAt });
  }
  return lineage;
}

export function latestOpenSession(db: Database): Session | undefined {
  return db.get(`SELECT ${COLUMNS} FROM sessions WHERE end_reason IS NULL ORDER BY last_at DESC LIMIT 1`);
}

/** The sessions of hooks, or of MCP, that were active at or after `since`, newest first. */
export function listSessionsSince(db: Database, since: string, route: 'hooks' | 'mcp'): Session[] {
  const clauses = 'WHERE last_at >= ? AND (id GLOB ?) = ? ORDER BY last_at DESC';
  return db.all(`SELECT ${COLUMNS} FROM sessions ${clauses}`, since, `${MCP_SESSION_PREFIX}*`, route === 'mcp' ? 1 : 0);
}

/** The latest sessions in which the user said anything, newest first. */
export function listSessionsWithPrompts(db: Database, limit: number): Session[] {
  return db.all(`SELECT ${COLUMNS} FROM sessions WHERE ${HAS_PROMPT} ORDER BY last_at DESC LIMIT ?`, limit);
}

export function allSessions(db: Database): Session[] {
  return db.all(`SELECT ${COLUMNS} FROM sessions ORDER BY started_at`);
}

/** How far a session's transcript has been read, and the prompt that was running there. */
export interface Bookmark {
  offset: number;
  promptId: string | null;
  /** A fingerprint of the bytes before the offset. */
  fingerprint: string | null;
  /** The id of the last row that was read, if it descends from the latest prompt. */
  tip: string | null;
}

export const NO_BOOKMARK: Bookmark = { offset: 0, promptId: null, fingerprint: null, tip: null };

export function bookmarkOf(db: Database, id: string): Bookmark {
  const saved = db.get<Bookmark>(
    `SELECT read_offset AS offset, read_prompt_id AS promptId, read_fingerprint AS fingerprint, read_tip AS tip
     FROM sessions WHERE id = ?`,
    id,
  );
  return saved ?? NO_BOOKMARK;
}

export function saveBookmark(db: Database, id: string, { offset, promptId, fingerprint, tip }: Bookmark): void {
  db.run(
    'UPDATE sessions SET read_offset = ?, read_prompt_id = ?, read_fingerprint = ?, read_tip = ? WHERE id = ?',
    ...[offset, promptId, fingerprint, tip, id],
  );
}

export function saveEdit(db: Database, sessionId: string, path: string, at: string): void {
  db.run('INSERT INTO edits VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)', sessionId, path, at);
}

/** The latest 200, newest first. */
export function listEdits(db: Database, sessionId: string): { path: string; at: string }[] {
  return db.all('SELECT path, at FROM edits WHERE session_id = ? ORDER BY at DESC LIMIT 200', sessionId);
}

export function allEdits(db: Database): { sessionId: string; path: string; at: string }[] {
  return db.all('SELECT session_id AS sessionId, path, at FROM edits');
}

export function savePlanFile(db: Database, sessionId: string, path: string): void {
  db.run('INSERT OR REPLACE INTO plan_files VALUES (?, ?)', sessionId, path);
}

export function planFileOf(db: Database, sessionId: string): string | undefined {
  return db.column<string>('SELECT path FROM plan_files WHERE session_id = ?', sessionId)[0];
}

export function allPlanFiles(db: Database): { sessionId: string; path: string }[] {
  return db.all('SELECT session_id AS sessionId, path FROM plan_files');
}

export const SESSION_GAP_MS = 60 * 60 * 1000;

export function hasStopped({ endReason, lastAt }: Session, now: string): boolean {
  return endReason !== null || Date.parse(now) - Date.parse(lastAt) > SESSION_GAP_MS;
}
