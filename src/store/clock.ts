// Keeps a session's turns in order when the system clock goes back: no turn is dated before the one that it follows.
import type { Database } from './database';
import { TURN_KINDS } from './turn';

/** Sorts after every ISO time. */
export const END_OF_TIME = '9';

/** The time to store for a turn that arrives at `at`. */
export function dateNewTurn(db: Database, sessionId: string, at: string): string {
  const latestOfKind = 'SELECT max(at) FROM turns WHERE session_id = ? AND kind = kinds.value';
  const [latest] = db.column<string | null>(
    `SELECT max((${latestOfKind})) FROM json_each(?) AS kinds`,
    ...[sessionId, JSON.stringify(TURN_KINDS)],
  );
  return clampTime(at, latest ?? undefined);
}

/** The time to store for a transcript's next row. It follows the last turn read from the transcript, not one that a hook stored. */
export function dateTranscriptRow(
  db: Database,
  sessionId: string,
  row: { rowId: string; at: string; type: string },
): string {
  const [previous] = db.column<string>(
    `SELECT coalesce(turns.at, last_rows.at) FROM last_rows LEFT JOIN sightings USING (row_id)
     LEFT JOIN turns ON key = turn_key WHERE last_rows.session_id = ?`,
    sessionId,
  );
  const at = clampTime(row.at, previous);
  if (row.type === 'turn') db.run('INSERT OR REPLACE INTO last_rows VALUES (?, ?, ?)', sessionId, row.rowId, at);
  return at;
}

/** The time `at`, or just after `floor` if the clock has gone back since then. */
function clampTime(at: string, floor: string | undefined): string {
  return floor !== undefined && at < floor ? addMillisecond(floor) : at;
}

export function addMillisecond(at: string): string {
  return new Date(Date.parse(at) + 1).toISOString();
}
