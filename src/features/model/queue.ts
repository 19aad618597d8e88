// The `refinements` table: which turns wait for the model, and which it has read.
import type { Database } from '../../store/database';
import { readSetting, saveSetting } from '../../store/meta';
import { MCP_SESSION_PREFIX, type Turn } from '../../store/turn';
import { BY_USER, IS_QUOTABLE, IS_SCRIPTED, TURN_COLUMNS, type TurnRow, toTurn } from '../../store/turns';

/**
 * A hook stores a prompt before the client has decided whether another hook blocks it, and before the transcript says
 * that a script wrote it. So the worker waits until the transcript shows the prompt, or the agent has answered it.
 * Turns from `forge turn` or MCP, and answers to the agent's own questions, cannot be blocked.
 */
const HAS_REACHED_AGENT = `(kind <> 'prompt' OR session_id IS NULL OR session_id GLOB '${MCP_SESSION_PREFIX}*'
  OR EXISTS (SELECT 1 FROM sightings WHERE sightings.turn_key = turns.key)
  OR EXISTS (SELECT 1 FROM turns AS reply WHERE reply.session_id = turns.session_id AND reply.kind = 'reply'
    AND reply.at >= turns.at AND reply.prompt_id IS turns.prompt_id
    AND (turns.prompt_id IS NOT NULL OR NOT EXISTS (SELECT 1 FROM turns AS next WHERE next.session_id = turns.session_id
      AND next.kind = 'prompt' AND next.seq > turns.seq AND next.at <= reply.at))))`;
const HOOK_TIMEOUT_MS = 10_000;
const QUEUED = "FROM refinements CROSS JOIN turns ON key = turn_key WHERE state = 'queued'";

export function readLastTurnSeq(db: Database): number {
  return db.count('SELECT coalesce(max(seq), 0) FROM turns');
}

/** Queues the user's turns after `seq`, but none from before Forge first saw their session. */
export function queueTurnsAfter(db: Database, seq: number): void {
  const isLive = 'at >= coalesce((SELECT started_at FROM sessions WHERE id = session_id), at)';
  db.run(
    `INSERT OR IGNORE INTO refinements SELECT key, iif(${IS_SCRIPTED}, 'scripted', 'queued'), 0
     FROM turns WHERE seq > ? AND ${BY_USER} AND ${isLive}`,
    seq,
  );
}

export function emptyQueue(db: Database): void {
  db.exec("DELETE FROM refinements WHERE state IN ('queued', 'scripted')");
}

export function hasTurnsToSend(db: Database): boolean {
  return db.get(`SELECT 1 ${QUEUED} AND ${HAS_REACHED_AGENT}`) !== undefined;
}

/** The keys of the prompts that are not yet known to have reached the agent, also those that a hook is about to queue. */
export function listUnconfirmedKeys(db: Database): string[] {
  const justStored = 'FROM turns WHERE at > ? AND key NOT IN (SELECT turn_key FROM refinements)';
  return db.column(
    `SELECT key ${QUEUED} AND NOT ${HAS_REACHED_AGENT} UNION SELECT key ${justStored} AND NOT ${HAS_REACHED_AGENT}`,
    new Date(Date.now() - HOOK_TIMEOUT_MS).toISOString(),
  );
}

/** Oldest first. A turn that was withdrawn or purged in the meantime leaves the queue. */
export function listTurnsToSend(db: Database, limit: number): (Turn & { attempts: number })[] {
  db.exec(
    `DELETE FROM refinements WHERE state = 'queued' AND NOT EXISTS (SELECT 1 FROM turns WHERE key = turn_key AND ${IS_QUOTABLE})`,
  );
  const sql = `SELECT ${TURN_COLUMNS}, attempts ${QUEUED} AND ${HAS_REACHED_AGENT} ORDER BY seq LIMIT ?`;
  return db.all<TurnRow & { attempts: number }>(sql, limit).map((row) => ({ ...toTurn(row), attempts: row.attempts }));
}

/** The user's turns that no model has read, oldest first. */
export function listUnrefinedTurns(db: Database): Turn[] {
  const isUnread = "NOT EXISTS (SELECT 1 FROM refinements WHERE turn_key = key AND state = 'done')";
  return db
    .all<TurnRow>(`SELECT ${TURN_COLUMNS} FROM turns WHERE ${BY_USER} AND ${isUnread} AND ${IS_QUOTABLE} ORDER BY at`)
    .map(toTurn);
}

/** `held`: imported, so only `forge refine` sends it. `scripted`: from a headless run, and queued if a second prompt comes. */
export type RefinementState = 'queued' | 'done' | 'failed' | 'held' | 'scripted';

export function setRefinementState(db: Database, key: string, state: RefinementState, attempts = 0): void {
  db.run('INSERT OR REPLACE INTO refinements VALUES (?, ?, ?)', key, state, attempts);
}

export function countRefinements(db: Database, state: RefinementState): number {
  return db.count('SELECT count(*) FROM refinements WHERE state = ?', state);
}

/** The day's spending and the worker's state, stored in the `model` setting. */
export interface ModelLedger {
  /** The UTC day that the three counts below are for. */
  day: string;
  calls: number;
  tokens: number;
  /** How many workers were started. */
  spawns: number;
  /** Nothing is sent in the background before this time. */
  pausedUntil?: number;
  /** The registered worker, and the time at which its registration expires. */
  worker?: { pid: number; until: number };
  /** Why the last attempt failed, if it did, and the time before which the provider asked not to be called. */
  problem?: { at: string; cause: string; cure: string; retryAfter?: number };
}

export function readLedger(db: Database): ModelLedger {
  const ledger = readSetting<ModelLedger>(db, 'model');
  const day = new Date().toISOString().slice(0, 10);
  return ledger.day === day ? (ledger as ModelLedger) : { ...ledger, day, calls: 0, tokens: 0, spawns: 0 };
}

/** Call inside a write. */
export function updateLedger(db: Database, change: (ledger: ModelLedger) => Partial<ModelLedger>): void {
  const ledger = readLedger(db);
  saveSetting(db, 'model', { ...ledger, ...change(ledger) });
}

/** Forgets the last failure, and ends the pause that it caused. Call inside a write. */
export function clearFailure(db: Database): void {
  updateLedger(db, () => ({ problem: undefined, pausedUntil: undefined }));
}
