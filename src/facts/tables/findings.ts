import type { Database } from '../../store/database';
import { type Fact, isFinding } from '../facts';
import { selectFacts } from './facts';

/** The active findings that rest on this command, failing ones too. */
export function findFindingsOn(db: Database, command: string): Fact[] {
  const clauses = `INDEXED BY lessons_by_quote
    WHERE kind = 'lesson' AND status = 'active' AND iif(json_valid(body), body ->> 'quote', NULL) = ?`;
  return selectFacts(db, clauses, command).filter(isFinding);
}

/** Saves whether each command succeeded, by its hash, and forgets those of the session's earlier turns. */
export function saveCommandRuns(db: Database, sessionId: string, turn: string, outcomes: Map<string, boolean>): void {
  db.run('DELETE FROM command_runs WHERE session_id = ? AND turn <> ?', sessionId, turn);
  db.run(
    'INSERT OR REPLACE INTO command_runs SELECT ?, key, ?, value FROM json_each(?)',
    ...[sessionId, turn, JSON.stringify(Object.fromEntries(outcomes))],
  );
}

export function readCommandRuns(db: Database, sessionId: string, turn: string): Map<string, boolean> {
  const sql = 'SELECT hash, succeeded FROM command_runs WHERE session_id = ? AND turn = ?';
  const rows = db.all<{ hash: string; succeeded: number }>(sql, sessionId, turn);
  return new Map(rows.map(({ hash, succeeded }) => [hash, succeeded === 1]));
}
