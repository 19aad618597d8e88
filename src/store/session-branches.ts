// A session's row names its latest branch. The branches that it was on before are kept here.
import { END_OF_TIME } from './clock';
import type { Database } from './database';
import type { Turn, TurnKind } from './turn';
import { HAS_PROMPT, IS_QUOTABLE, TURN_COLUMNS, type TurnRow, toTurn } from './turns';

/** The session's turns before `until` belong to `branch`. */
export interface EarlierBranch {
  sessionId: string;
  until: string;
  branch: string | null;
}

/** The branch of a row of `turns`, as an SQL expression. It is null outside a branch or a session. */
export const TURN_BRANCH = `(SELECT branch FROM (
    SELECT branch, until FROM earlier_branches WHERE session_id = turns.session_id AND until > turns.at
    UNION ALL SELECT branch, '${END_OF_TIME}' FROM sessions WHERE id = turns.session_id
  ) ORDER BY until LIMIT 1)`;

export function branchOfTurn(db: Database, key: string): string | null {
  return db.column<string | null>(`SELECT ${TURN_BRANCH} FROM turns WHERE key = ?`, key)[0] ?? null;
}

/** The same for many turns in one query, by each turn's key. */
export function branchesOfTurns(db: Database, turns: Turn[]): Map<string, string | null> {
  const sql = `SELECT json_group_object(key, ${TURN_BRANCH}) FROM turns WHERE key IN (SELECT value FROM json_each(?))`;
  const [json = '{}'] = db.column<string>(sql, JSON.stringify(turns.map(({ key }) => key)));
  return new Map(Object.entries(JSON.parse(json)));
}

/** Call before a session's row is given `branch`. A prompt that is still being answered moves to the new branch. */
export function recordBranchSwitch(db: Database, sessionId: string, at: string, branch: string | null): void {
  const left = db.get<Pick<EarlierBranch, 'branch'>>(
    'SELECT branch FROM sessions WHERE id = ? AND last_at <= ? AND branch IS NOT coalesce(?, branch)',
    ...[sessionId, at, branch],
  );
  if (!left) return;
  const latest = 'SELECT coalesce(max(at), ?) FROM turns WHERE session_id = ? AND kind = ?';
  const [promptAt = at] = db.column<string>(`${latest} AND at <= ?`, at, sessionId, 'prompt', at);
  const [replyAt = ''] = db.column<string>(`${latest} AND at < ?`, '', sessionId, 'reply', at);
  saveEarlierBranch(db, { sessionId, until: replyAt >= promptAt ? at : promptAt, branch: left.branch });
}

export function saveEarlierBranch(db: Database, { sessionId, until, branch }: EarlierBranch): void {
  db.run('INSERT OR IGNORE INTO earlier_branches VALUES (?, ?, ?)', sessionId, until, branch);
}

export function allEarlierBranches(db: Database): EarlierBranch[] {
  return db.all('SELECT session_id AS sessionId, until, branch FROM earlier_branches ORDER BY session_id, until');
}

/** The latest sessions in which the user said anything or that were handed a task, and that were ever on the branch, newest first. */
export function listSessionIdsOnBranch(db: Database, branch: string | null, limit: number): string[] {
  const hasTask = "EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id AND kind = 'handoff')";
  const current = `SELECT id, last_at AS at FROM sessions WHERE branch IS ? AND (${HAS_PROMPT} OR ${hasTask})
    ORDER BY last_at DESC LIMIT ?`;
  const earlier = 'SELECT session_id, until FROM earlier_branches WHERE branch IS ? ORDER BY until DESC LIMIT ?';
  return db.column(
    `SELECT id FROM (SELECT * FROM (${current}) UNION ALL SELECT * FROM (${earlier})) GROUP BY id ORDER BY max(at) DESC LIMIT ?`,
    ...[branch, limit, branch, limit, limit],
  );
}

/** The branches that sessions have been on since a time, most recent first. */
export function listBranchesSince(db: Database, since: string): string[] {
  return db.column(
    `SELECT branch FROM (
       SELECT branch, last_at AS at FROM sessions INDEXED BY sessions_by_time WHERE last_at >= ?
       UNION ALL SELECT branch, until FROM earlier_branches WHERE until >= ?
     ) WHERE branch IS NOT NULL GROUP BY branch ORDER BY max(at) DESC`,
    ...[since, since],
  );
}

/** The latest `limit` turns of each of these kinds that a session had on a branch, oldest first. */
export function listTurnsOnBranch(
  db: Database,
  { sessionId, branch }: Pick<EarlierBranch, 'sessionId' | 'branch'>,
  kinds: TurnKind[],
  limit: number,
): Turn[] {
  const sql = `SELECT ${TURN_COLUMNS} FROM turns WHERE session_id = ? AND kind = ? AND ${IS_QUOTABLE}
    AND ${TURN_BRANCH} IS ? ORDER BY at DESC, seq DESC LIMIT ?`;
  return kinds
    .flatMap((kind) => db.all<TurnRow>(sql, sessionId, kind, branch, limit).reverse().map(toTurn))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** Moves what was on one branch until a time to another. */
export function renameSessionBranch(db: Database, from: string, to: string, until: string): void {
  db.run('UPDATE sessions SET branch = ? WHERE branch = ? AND last_at <= ?', to, from, until);
  db.run('UPDATE earlier_branches SET branch = ? WHERE branch = ? AND until <= ?', to, from, until);
}
