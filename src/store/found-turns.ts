// Reads the turns that a search has found.
import type { Database } from './database';
import { TURN_BRANCH } from './session-branches';
import type { Turn } from './turn';
import { IS_SCRIPTED, NOT_WITHDRAWN, SEARCHABLE, TURN_COLUMNS, type TurnRow, toTurn } from './turns';

export interface TurnSetting {
  branch: string | null;
  /** A script sent it, and not the user. */
  scripted?: true;
  /** The user stopped it before any answer. */
  cancelled?: true;
}

/** Undefined if the turn was purged, or withdrawn as never said. */
export function findSearchableTurn(db: Database, by: 'seq' | 'key', value: number | string): Turn | undefined {
  const row = db.get<TurnRow>(`SELECT ${TURN_COLUMNS} FROM turns WHERE ${by} = ? AND ${SEARCHABLE}`, value);
  return row && toTurn(row);
}

export function readTurnSetting(db: Database, key: string): TurnSetting {
  const columns = `${TURN_BRANCH} AS branch, ${IS_SCRIPTED} AS isScripted, NOT (${NOT_WITHDRAWN}) AS isWithdrawn`;
  const {
    branch = null,
    isScripted,
    isWithdrawn,
  } = db.get<{ branch: string | null; isScripted: number; isWithdrawn: number }>(
    `SELECT ${columns} FROM turns WHERE key = ?`,
    key,
  ) ?? {};
  return { branch, ...(isScripted === 1 && { scripted: true }), ...(isWithdrawn === 1 && { cancelled: true }) };
}
