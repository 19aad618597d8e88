import type { Topic } from '../../lib/search/query';
import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import { BY_USER, IS_QUOTABLE, SEARCHABLE, TURN_COLUMNS, type TurnRow, toTurn } from '../../store/turns';
import type { Fact, Kind } from '../facts';

/** What a match holds: every topic in the query's own words; every topic, synonyms allowed; or most of the topics. */
export type Closeness = 'exact' | 'related' | 'partial';

type Index = 'fact_index' | 'turn_index';
type Scored = [seq: number, score: number];

// Scoring every match of a common word would take time that grows with the store, so the newest are scored.
const MAX_SCORED_ROWS = { fact_index: 500, turn_index: 300 };
const ROWS_PER_TOPIC = 300;
// Among turns the synonyms of a longer query cost most of its time, and its other words find them anyway.
const MAX_TOPICS_WITH_SYNONYMS = 3;
const REJECTION_BONUS = 1.5;

/** Active facts, then superseded and resolved ones, each best first. */
export function findMatchingFacts(db: Database, topics: Topic[], closeness: Closeness, limit: number): Fact[] {
  const bodies = db.column<string>(
    `SELECT body FROM json_each(?) AS scores CROSS JOIN facts ON seq = CAST(scores.key AS INTEGER) WHERE status <> 'forgotten'
     ORDER BY status = 'active' DESC, scores.value * iif(kind = 'rejection', ${REJECTION_BONUS}, 1) DESC, seq DESC LIMIT ?`,
    ...[JSON.stringify(Object.fromEntries(scoreMatches(db, 'fact_index', topics, closeness))), limit],
  );
  return bodies.map((body) => JSON.parse(body));
}

/** Best first. Turns can be long, so they are read as they are asked for. */
export function* findMatchingTurns(db: Database, topics: Topic[], closeness: Closeness): Generator<Turn> {
  const wanted = topics.length > MAX_TOPICS_WITH_SYNONYMS ? topics.map((topic) => ({ ...topic, related: [] })) : topics;
  for (const [seq] of scoreMatches(db, 'turn_index', wanted, closeness).sort((a, b) => b[1] - a[1] || b[0] - a[0])) {
    const row = db.get<TurnRow>(`SELECT ${TURN_COLUMNS} FROM turns WHERE seq = ? AND ${SEARCHABLE}`, seq);
    if (row) yield toTurn(row);
  }
}

/** The user's turns after `at` that have most to do with these topics, oldest first. */
export function findLaterTurnsAbout(db: Database, topics: Topic[], at: string, limit: number): Turn[] {
  if (topics.length === 0) return [];
  const sql = `SELECT ${TURN_COLUMNS} FROM turn_index(?) CROSS JOIN turns ON seq = turn_index.rowid
    WHERE at > ? AND ${BY_USER} AND ${IS_QUOTABLE} ORDER BY rank LIMIT ?`;
  const turns = db
    .all<TurnRow>(sql, topics.map((topic) => toMatchExpression(topic, 'exact')).join(' OR '), at, limit)
    .map(toTurn);
  return turns.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

export function listNewestFacts(db: Database, kind: Kind, limit: number): Fact[] {
  const sql = `SELECT body FROM facts WHERE seq IN (
    SELECT seq FROM facts WHERE status = 'active' AND owner = '' AND kind = ? ORDER BY seq DESC LIMIT ?) ORDER BY seq DESC`;
  return db.column<string>(sql, kind, limit).map((body) => JSON.parse(body));
}

export function listForgottenQuotes(db: Database): string[] {
  return db.column("SELECT body ->> 'quote' FROM facts WHERE status = 'forgotten' ORDER BY seq DESC LIMIT 500");
}

function scoreMatches(db: Database, index: Index, topics: Topic[], closeness: Closeness): Scored[] {
  if (closeness === 'partial') return scorePartialMatches(db, index, topics);
  if (closeness === 'related' && topics.every(({ related }) => related.length === 0)) return [];
  const match = topics.map((topic) => toMatchExpression(topic, closeness)).join(' AND ');
  const sql = `SELECT rowid AS seq, -bm25(${index}) AS score FROM ${index}(?) ORDER BY rowid DESC LIMIT ${MAX_SCORED_ROWS[index]}`;
  return db.all<{ seq: number; score: number }>(sql, match).map(({ seq, score }) => [seq, score]);
}

/** Rows with more than half of the topics, or with half if one is technical. FTS5 has no operator for that. */
function scorePartialMatches(db: Database, index: Index, topics: Topic[]): Scored[] {
  if (topics.length < (topics.some(({ isTechnical }) => isTechnical) ? 2 : 3)) return [];
  const sql = `SELECT json_group_array(rowid) FROM (SELECT rowid FROM ${index}(?) ORDER BY rowid DESC LIMIT ${ROWS_PER_TOPIC})`;
  const findRows = (match: string): number[] => JSON.parse(db.column<string>(sql, match)[0] ?? '[]');
  const lists = topics.map((topic) => ({ topic, rows: findRows(toMatchExpression(topic, 'related')) }));
  const rare = lists.filter(({ rows }) => rows.length > 0 && rows.length < ROWS_PER_TOPIC);
  const anyRare = rare.map(({ topic }) => toMatchExpression(topic, 'related')).join(' OR ');

  const tallies = new Map<number, { count: number; score: number; isTechnical: boolean }>();
  for (const { topic, rows } of lists) {
    // A common topic's list holds only its newest rows, so look it up again among the rows that have a rare topic.
    const older =
      rows.length === ROWS_PER_TOPIC && anyRare
        ? findRows(`${toMatchExpression(topic, 'related')} AND (${anyRare})`)
        : [];
    const weight = 1 + 1 / Math.log2(2 + rows.length);
    for (const seq of new Set([...rows, ...older])) {
      const { count = 0, score = 0, isTechnical = false } = tallies.get(seq) ?? {};
      tallies.set(seq, { count: count + 1, score: score + weight, isTechnical: isTechnical || topic.isTechnical });
    }
  }
  return [...tallies]
    .filter(([, { count, isTechnical }]) => count * 2 + Number(isTechnical) > topics.length)
    .map(([seq, { score }]) => [seq, score]);
}

/** A phrase holds only letters, digits and spaces, so in quotation marks it cannot be FTS5 syntax. */
function toMatchExpression({ phrases, related }: Topic, closeness: Closeness): string {
  return `("${(closeness === 'exact' ? phrases : [...phrases, ...related]).join('" OR "')}")`;
}
