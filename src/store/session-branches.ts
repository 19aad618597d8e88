// A session's row names its latest branch. The branches that it was on before are kept here.
import type { Database } from './database';

/** The session's turns before `until` belong to `branch`. */
export interface EarlierBranch {
  sessionId: string;
  until: string;
  branch: string | null;
}

/** The branch of a row of `turns`, as an SQL expression. It is null outside a branch or a session. */
export const TURN_BRANCH = `(SELECT branch FROM (
    SELECT branch, until FROM earlier_branches WHERE session_id = turns.session_id AND until > turns.at
    UNION ALL SELECT branch, '9' FROM sessions WHERE id = turns.session_id
  ) ORDER BY until LIMIT 1)`;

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
