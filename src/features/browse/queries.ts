// The SQL behind the page's lists and counts.
import type { Kind } from '../../facts/facts';
import type { Database } from '../../store/database';
import { sessionById } from '../../store/sessions';
import type { Session, Turn } from '../../store/turn';
import { NOT_WITHDRAWN, TURN_COLUMNS, type TurnRow, toTurn } from '../../store/turns';

export interface Range {
  offset: number;
  limit: number;
}

const HAS_TURNS = 'EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id)';

export function countFacts(db: Database, kind: Kind | null = null): number {
  return db.count("SELECT count(*) FROM facts WHERE status = 'active' AND kind = coalesce(?, kind)", kind);
}

export function countActiveTensions(db: Database): number {
  return db.count(`SELECT count(*) FROM tensions AS t
    CROSS JOIN facts AS a ON a.id = older CROSS JOIN facts AS b ON b.id = newer
    WHERE t.status = 'active' AND a.status = 'active' AND b.status = 'active'`);
}

export function countSessions(db: Database): number {
  return db.count(`SELECT count(*) FROM sessions WHERE ${HAS_TURNS}`);
}

/** The sessions that have turns, last active first. */
export function listLatestSessions(db: Database, { offset, limit }: Range): Session[] {
  const sql = `SELECT id FROM sessions WHERE ${HAS_TURNS} ORDER BY last_at DESC, id LIMIT ? OFFSET ?`;
  return db.column<string>(sql, limit, offset).flatMap((id) => sessionById(db, id) ?? []);
}

export function summariseSession(db: Database, id: string): { opening: string | null; prompts: number; facts: number } {
  const prompts = `FROM turns WHERE session_id = ? AND kind = 'prompt' AND ${NOT_WITHDRAWN}`;
  const addedFacts = `SELECT count(DISTINCT facts.id) FROM turns CROSS JOIN events ON change = key
    CROSS JOIN facts ON facts.id = subject WHERE session_id = ? AND type = 'added'`;
  return {
    opening: db.column<string>(`SELECT text ${prompts} ORDER BY at, seq LIMIT 1`, id)[0] ?? null,
    prompts: db.count(`SELECT count(*) ${prompts}`, id),
    facts: db.count(addedFacts, id),
  };
}

/** The turns of the same session next to this one, in the order in which they were said. */
export function listTurnsBeside(db: Database, turn: Turn, side: 'before' | 'after', limit: number): Turn[] {
  const [comparison, direction] = side === 'before' ? ['<', 'DESC'] : ['>', 'ASC'];
  const nearest = `SELECT seq FROM turns WHERE session_id = ? AND kind <> 'summary' AND ${NOT_WITHDRAWN}
    AND (at, seq) ${comparison} (SELECT at, seq FROM turns WHERE key = ?) ORDER BY at ${direction}, seq ${direction} LIMIT ?`;
  const sql = `SELECT ${TURN_COLUMNS} FROM turns WHERE seq IN (${nearest}) ORDER BY at, seq`;
  return db.all<TurnRow>(sql, turn.sessionId, turn.key, limit).map(toTurn);
}

/** Differs whenever something was said, changed or purged, or a session began or ended. */
export function readRevision(db: Database): string {
  const parts = [
    'SELECT max(seq) FROM events',
    'SELECT max(seq) FROM turns',
    'SELECT max(seq) FROM notes',
    'SELECT count(*) FROM purges',
    "SELECT max(body ->> 'updatedAt') FROM worklists WHERE json_valid(body)",
    'SELECT max(last_at) FROM sessions',
    'SELECT count(*) FROM sessions WHERE end_reason IS NULL',
  ];
  return parts.map((sql) => db.column(sql)[0]).join(' ');
}
