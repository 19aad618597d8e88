import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import { TURN_COLUMNS, type TurnRow, toTurn } from '../../store/turns';
import { listedIdSql } from './aliases';
import { CITED_TURN } from './events';

/** The facts that a brief gave back after a compaction. */
export interface Restoration {
  sessionId: string;
  at: string;
  facts: string[];
}

export function saveRestoration(db: Database, { sessionId, at, facts }: Restoration): void {
  db.run('INSERT OR IGNORE INTO restorations VALUES (?, ?, ?)', sessionId, at, JSON.stringify(facts));
}

/** One session's, or every session's, oldest first. */
export function restorationsOf(db: Database, sessionId?: string): Restoration[] {
  const sql = `SELECT session_id AS sessionId, at, facts FROM restorations ${sessionId ? 'WHERE session_id = ?' : ''} ORDER BY at`;
  return db
    .all<Omit<Restoration, 'facts'> & { facts: string }>(sql, ...(sessionId ? [sessionId] : []))
    .map((row) => ({ ...row, facts: JSON.parse(row.facts) }));
}

/** Oldest first. */
export function summariesOf(db: Database, sessionId: string): Turn[] {
  const sql = `SELECT ${TURN_COLUMNS} FROM turns WHERE session_id = ? AND kind = 'summary' ORDER BY at, seq`;
  return db.all<TurnRow>(sql, sessionId).map(toTurn);
}

export function compactedSessions(db: Database): string[] {
  return db.column(
    "SELECT session_id FROM restorations UNION SELECT session_id FROM turns WHERE kind = 'summary' AND session_id IS NOT NULL",
  );
}

/** The facts that the session's turns added or repeated, each with the first time that one did. */
export function factsStatedIn(db: Database, sessionId: string): { id: string; at: string }[] {
  // The plus drops the column's affinity. With it SQLite cannot use events_by_turn, and scans all events for each turn.
  return db.all(
    `SELECT ${listedIdSql('subject')} AS id, min(turns.at) AS at FROM turns CROSS JOIN events ON change = key OR ${CITED_TURN} = +key
     WHERE session_id = ? AND type IN ('added', 'repeated') GROUP BY 1 ORDER BY min(events.seq)`,
    sessionId,
  );
}
