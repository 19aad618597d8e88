// Queries for which turns count as the user's: those that are neither withdrawn (an event) nor scripted (a table).

import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import {
  BY_USER,
  IS_QUOTABLE,
  IS_SCRIPTED,
  NOT_WITHDRAWN,
  TURN_COLUMNS,
  type TurnRow,
  toTurn,
} from '../../store/turns';

const RECENT_PROMPTS = 20;

export function isStanding(db: Database, key: string): boolean {
  return db.get(`SELECT 1 FROM turns WHERE key = ? AND ${IS_QUOTABLE}`, key) !== undefined;
}

export function isWithdrawn(db: Database, key: string): boolean {
  return db.get("SELECT 1 FROM events WHERE subject = ? AND type = 'withdrawn'", key) !== undefined;
}

export function markScripted(db: Database, key: string): void {
  db.run('INSERT OR IGNORE INTO scripted VALUES (?)', key);
}

/** Marks a turn as the user's after all. If it was held back from the optional model, it joins the queue. */
export function unmarkScripted(db: Database, key: string): void {
  db.run('DELETE FROM scripted WHERE turn_key = ?', key);
  db.run("UPDATE refinements SET state = 'queued' WHERE turn_key = ? AND state = 'scripted'", key);
}

export function scriptedKeys(db: Database): Set<string> {
  return new Set(db.column<string>('SELECT turn_key FROM scripted'));
}

/** A session's first or last prompt that is not withdrawn. */
export function promptAtEnd(
  db: Database,
  sessionId: string | null,
  end: 'first' | 'last',
): (Pick<Turn, 'promptId' | 'text'> & { isScripted: number }) | undefined {
  return db.get(
    `SELECT prompt_id AS promptId, substr(text, 1, 300) AS text, ${IS_SCRIPTED} AS isScripted FROM turns
     WHERE session_id IS ? AND kind = 'prompt' AND ${NOT_WITHDRAWN} ORDER BY at ${end === 'first' ? 'ASC' : 'DESC'} LIMIT 1`,
    sessionId,
  );
}

/** The scripted turns of a session, and the agent's replies, in order. */
export function scriptedExchanges(db: Database, sessionId: string | null): Turn[] {
  const sql = `SELECT ${TURN_COLUMNS} FROM turns
    WHERE session_id IS ? AND (kind = 'reply' OR ${IS_SCRIPTED}) AND ${NOT_WITHDRAWN} ORDER BY seq`;
  return db.all<TurnRow>(sql, sessionId).map(toTurn);
}

/** The withdrawn and scripted turns among the latest `limit` prompts and answers, newest first. */
export function latestNonStandingTurns(db: Database, limit: number): Turn[] {
  const latest = `SELECT seq FROM turns WHERE ${BY_USER} ORDER BY seq DESC LIMIT ?`;
  const sql = `SELECT ${TURN_COLUMNS} FROM turns WHERE seq IN (${latest}) AND NOT (${IS_QUOTABLE}) ORDER BY seq DESC`;
  return db.all<TurnRow>(sql, limit).map(toTurn);
}

export interface UnconfirmedPrompt extends Pick<Turn, 'key' | 'promptId' | 'at'> {
  /** 1 if the agent has replied since. */
  isAnswered: number;
}

/** A session's recent prompts that a hook stored and its transcript has not shown, newest first. */
export function unconfirmedPrompts(db: Database, sessionId: string): UnconfirmedPrompt[] {
  return db.all(
    `SELECT key, prompt_id AS promptId, at, EXISTS (
       SELECT 1 FROM turns AS reply WHERE reply.session_id = ? AND reply.kind = 'reply' AND reply.at >= turns.at
     ) AS isAnswered
     FROM (SELECT key, prompt_id, at FROM turns WHERE session_id = ? AND kind = 'prompt' ORDER BY at DESC LIMIT ?) AS turns
     WHERE NOT EXISTS (SELECT 1 FROM sightings WHERE turn_key = key) AND ${NOT_WITHDRAWN} ORDER BY at DESC`,
    ...[sessionId, sessionId, RECENT_PROMPTS],
  );
}

export function hasConfirmedPrompt(db: Database, sessionId: string): boolean {
  const sql = "SELECT 1 FROM turns CROSS JOIN sightings ON turn_key = key WHERE session_id = ? AND kind = 'prompt'";
  return db.get(sql, sessionId) !== undefined;
}

/** Whether the agent replied before the user's next prompt. */
export function isFollowedByReply(db: Database, sessionId: string, promptKey: string): boolean {
  const next = `SELECT kind FROM turns WHERE session_id = ? AND kind IN ('prompt', 'reply')
    AND (at, seq) > (SELECT at, seq FROM turns WHERE key = ?) ORDER BY at, seq LIMIT 1`;
  return db.column(next, sessionId, promptKey)[0] === 'reply';
}

export function countTurnsOfPrompt(db: Database, sessionId: string, promptId: string): number {
  const sql = "SELECT count(*) FROM turns WHERE session_id = ? AND prompt_id = ? AND kind <> 'summary'";
  return db.count(sql, sessionId, promptId);
}

/** The keys of the session's turns that these transcript rows showed, newest first. A row's later turns add `#n` to its id. */
export function turnsShownBy(db: Database, sessionId: string, rowIds: string[]): string[] {
  return db.column(
    `SELECT turns.key FROM json_each(?) AS ids CROSS JOIN sightings ON row_id >= ids.value AND row_id < ids.value || '$'
     CROSS JOIN turns ON turns.key = turn_key WHERE session_id = ? ORDER BY seq DESC`,
    ...[JSON.stringify(rowIds), sessionId],
  );
}
