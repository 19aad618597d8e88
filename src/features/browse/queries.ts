// The SQL behind the page's lists and counts.
import type { Fact, Kind } from '../../facts/facts';
import type { Database } from '../../store/database';
import { sessionById } from '../../store/sessions';
import type { Session, Turn } from '../../store/turn';
import { NOT_WITHDRAWN, TURN_COLUMNS, type TurnRow, toTurn } from '../../store/turns';

export interface FactFilter {
  isActive: boolean;
  /** A fact matches if its text or id holds every one of the words, or if it is one of `ids`. */
  words: string[];
  ids: string[];
}

export interface Range {
  offset: number;
  limit: number;
}

const MATCHES_FILTER = `(status = 'active') = ? AND (id IN (SELECT value FROM json_each(?)) OR NOT EXISTS (
  SELECT 1 FROM json_each(?) WHERE instr(lower(facts.id || ' ' || (facts.body ->> 'text')), lower(value)) = 0))`;
const NEWEST_FIRST = "body ->> '$.source.at' DESC, seq DESC";
// The agent's own lists, which are often left unfinished, come after the user's tasks.
const MOST_PRESSING_FIRST = `owner <> '', body ->> 'state' IN ('pending', 'dropped'), body ->> 'due' NULLS LAST,
  CASE body ->> 'priority' WHEN 'high' THEN 0 WHEN 'low' THEN 2 ELSE 1 END, ${NEWEST_FIRST}`;
const HAS_TURNS = 'EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id)';

function toSqlValues({ isActive, ids, words }: FactFilter) {
  return [Number(isActive), JSON.stringify(ids), JSON.stringify(words)];
}

export function countByKind(db: Database, filter: FactFilter): Partial<Record<Kind, number>> {
  const sql = `SELECT kind, count(*) AS count FROM facts WHERE ${MATCHES_FILTER} GROUP BY kind`;
  const rows = db.all<{ kind: Kind; count: number }>(sql, ...toSqlValues(filter));
  return Object.fromEntries(rows.map(({ kind, count }) => [kind, count]));
}

/** Tasks by state and urgency, other kinds newest first. Editing a fact does not change its place. */
export function listFactsOfKind(db: Database, kind: Kind, filter: FactFilter, { offset, limit }: Range): Fact[] {
  const order = kind === 'task' ? MOST_PRESSING_FIRST : NEWEST_FIRST;
  const sql = `SELECT body FROM facts WHERE kind = ? AND ${MATCHES_FILTER} ORDER BY ${order} LIMIT ? OFFSET ?`;
  return db.column<string>(sql, kind, ...toSqlValues(filter), limit, offset).map((body) => JSON.parse(body));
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
    'SELECT count(*) FROM purges',
    "SELECT max(body ->> 'updatedAt') FROM worklists WHERE json_valid(body)",
    'SELECT max(last_at) FROM sessions',
    'SELECT count(*) FROM sessions WHERE end_reason IS NULL',
  ];
  return parts.map((sql) => db.column(sql)[0]).join(' ');
}
