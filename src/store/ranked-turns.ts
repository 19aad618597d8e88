// The user's turns, ranked for the record and for a review.

import { END_OF_TIME } from './clock';
import type { Database } from './database';
import type { Turn } from './turn';
import { BY_USER, IS_QUOTABLE, TURN_COLUMNS, type TurnRow, toTurn } from './turns';

/** A turn's row number and score. */
export interface TurnScore {
  seq: number;
  score: number;
}

/** Every turn of the user's in a session up to `until`, in order. It is read from an index alone. */
export function listTurnScores(db: Database, sessionId: string, until = END_OF_TIME): TurnScore[] {
  const leftOut = new Set(
    db.column<number>(
      `SELECT turns.seq FROM events INDEXED BY events_withdrawn CROSS JOIN turns ON key = subject WHERE type = 'withdrawn'
       UNION ALL SELECT seq FROM scripted CROSS JOIN turns ON key = turn_key`,
    ),
  );
  const inOrder = `SELECT seq, salience FROM turns INDEXED BY turns_of_user
    WHERE session_id = ? AND at <= ? AND ${BY_USER} ORDER BY at, seq`;
  // One row of JSON is several times quicker to fetch than a row for each turn.
  const [json = '[]'] = db.column<string>(
    `SELECT json_group_array(json_array(seq, salience)) FROM (${inOrder})`,
    sessionId,
    until,
  );
  const pairs: [number, number][] = JSON.parse(json);
  return pairs.map((pair) => ({ seq: pair[0], score: pair[1] })).filter(({ seq }) => !leftOut.has(seq));
}

export function turnsBySeq(db: Database, seqs: number[]): Map<number, Turn> {
  const sql = `SELECT seq, ${TURN_COLUMNS} FROM turns WHERE seq IN (SELECT value FROM json_each(?))`;
  const rows = db.all<TurnRow & { seq: number }>(sql, JSON.stringify(seqs));
  return new Map(rows.map(({ seq, ...row }) => [seq, toTurn(row)]));
}

/** The turns of all sessions that are likeliest to last, best first. */
export function listHighestScoredTurns(db: Database, minScore: number, limit: number): Turn[] {
  const sql = `SELECT ${TURN_COLUMNS} FROM turns WHERE salience > 0 AND salience >= ? AND ${IS_QUOTABLE}
    ORDER BY salience DESC, seq DESC LIMIT ?`;
  return db.all<TurnRow>(sql, minScore, limit).map(toTurn);
}

const UNREAD = `${BY_USER} AND ${IS_QUOTABLE} AND text NOT GLOB '/forge*'
  AND NOT EXISTS (SELECT 1 FROM readings WHERE turn_key = key)
  AND NOT EXISTS (SELECT 1 FROM refinements WHERE turn_key = key AND state = 'done')`;

/** The user's turns that no model has read, the likeliest to last first. */
export function listUnreadTurns(db: Database, limit: number): Turn[] {
  const sql = `SELECT ${TURN_COLUMNS} FROM turns WHERE ${UNREAD} ORDER BY salience DESC, seq DESC LIMIT ?`;
  return db.all<TurnRow>(sql, limit).map(toTurn);
}

export function countUnreadTurns(db: Database): number {
  return db.count(`SELECT count(*) FROM turns WHERE ${UNREAD}`);
}
