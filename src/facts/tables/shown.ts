import type { Database } from '../../store/database';

/** Which of these ids the agent was shown since the session's last compaction, and whether in a reminder. */
export function shownIn(db: Database, sessionId: string, ids: string[]): Map<string, 'seen' | 'reminded'> {
  const sql = 'SELECT id, reminded FROM shown WHERE session_id = ? AND id IN (SELECT value FROM json_each(?))';
  const rows = db.all<{ id: string; reminded: number }>(sql, sessionId, JSON.stringify(ids));
  return new Map(rows.map(({ id, reminded }) => [id, reminded ? 'reminded' : 'seen']));
}

export function markSeen(db: Database, sessionId: string, ids: string[]): void {
  if (ids.length === 0) return;
  db.run('INSERT OR IGNORE INTO shown SELECT ?, value, 0 FROM json_each(?)', sessionId, JSON.stringify(ids));
}

export function markReminded(db: Database, sessionId: string, ids: string[]): void {
  db.run('INSERT OR REPLACE INTO shown SELECT ?, value, 1 FROM json_each(?)', sessionId, JSON.stringify(ids));
  db.run('UPDATE sessions SET reminders = reminders + ? WHERE id = ?', ids.length, sessionId);
}

export function remindersGiven(db: Database, sessionId: string): number {
  return db.count('SELECT reminders FROM sessions WHERE id = ?', sessionId);
}

export function clearShown(db: Database, sessionId: string): void {
  db.run('DELETE FROM shown WHERE session_id = ?', sessionId);
}
