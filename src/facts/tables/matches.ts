import type { Topic } from '../../lib/search/query';
import type { Database } from '../../store/database';
import { findSearchableTurn } from '../../store/found-turns';
import type { Turn } from '../../store/turn';
import { BY_USER, IS_QUOTABLE, TURN_COLUMNS, type TurnRow, toTurn } from '../../store/turns';
import type { Fact, Kind } from '../facts';
import { listedIdSql } from './aliases';
import { selectFacts } from './facts';
import { buildConditions, type Filter, type Index, selectMatches } from './match-filter';

/** What a match holds: every topic in the query's own words; every topic, synonyms allowed; or most of the topics. */
export type Closeness = 'exact' | 'related' | 'partial';

export interface Search extends Filter {
  topics: Topic[];
  closeness: Closeness;
  /** Half of the topics make a partial match, even if none is technical. */
  acceptsHalf?: boolean;
}

/** `relevance` is 1 for the best match of its search, and less for the others. */
export interface Match<Item> {
  item: Item;
  relevance: number;
}

type Scored = [seq: number, score: number];

// Scoring every match of a common word would take time that grows with the store, so the newest are scored.
const MAX_SCORED_ROWS = { fact_index: 500, turn_index: 300 };
const ROWS_PER_TOPIC = 300;
// Among turns the synonyms of a longer query cost most of its time, and its other words find them anyway.
const MAX_TOPICS_WITH_SYNONYMS = 3;
const REJECTION_BONUS = 1.5;

/** Active facts, then superseded and resolved ones, each best first. */
export function findMatchingFacts(db: Database, search: Search, limit: number): Match<Fact>[] {
  const rows = db.all<{ body: string; score: number }>(
    `SELECT body, scores.value * iif(kind = 'rejection', ${REJECTION_BONUS}, 1) AS score
     FROM json_each(?) AS scores CROSS JOIN facts ON seq = CAST(scores.key AS INTEGER) WHERE status <> 'forgotten'
     ORDER BY status = 'active' DESC, score DESC, seq DESC LIMIT ?`,
    ...[JSON.stringify(Object.fromEntries(scoreMatches(db, 'fact_index', search))), limit],
  );
  const best = Math.max(...rows.map(({ score }) => score));
  return rows.map(({ body, score }) => ({ item: JSON.parse(body), relevance: score / best }));
}

/** Best first. Turns can be long, so they are read as they are asked for. */
export function* findMatchingTurns(db: Database, search: Search): Generator<Match<Turn>> {
  const hasSynonyms = search.topics.length <= MAX_TOPICS_WITH_SYNONYMS;
  const topics = search.topics.map((topic) => (hasSynonyms ? topic : { ...topic, related: [] }));
  const scored = scoreMatches(db, 'turn_index', { ...search, topics }).sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  for (const [seq, score] of scored) {
    const item = findSearchableTurn(db, 'seq', seq);
    if (item) yield { item, relevance: score / (scored[0]?.[1] ?? score) };
  }
}

/** The first turns to be stored that hold every topic. */
export function findFirstMentions(db: Database, topics: Topic[], filter: Filter, limit: number): Turn[] {
  const { from, values } = selectMatches('turn_index', filter);
  const sql = `SELECT turn_index.rowid ${from} ORDER BY turn_index.rowid LIMIT ?`;
  const match = topics.map((topic) => toMatchExpression(topic, 'exact')).join(' AND ');
  return db.column<number>(sql, match, ...values, limit).flatMap((seq) => findSearchableTurn(db, 'seq', seq) ?? []);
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

export function listNewestFacts(db: Database, kind: Kind, filter: Filter, limit: number): Fact[] {
  const { where, values } = buildConditions('fact_index', filter);
  const sql = `SELECT body FROM facts WHERE seq IN (SELECT seq FROM facts
    WHERE status = 'active' AND owner = '' AND kind = ? AND ${where} ORDER BY seq DESC LIMIT ?) ORDER BY seq DESC`;
  return db.column<string>(sql, kind, ...values, limit).map((body) => JSON.parse(body));
}

/** The quotes and texts of the newest forgotten facts. */
export function listForgottenWordings(db: Database): string[] {
  const facts = selectFacts(db, "WHERE status = 'forgotten' ORDER BY seq DESC LIMIT 500");
  return facts.flatMap(({ quote, text }) => [quote, text]);
}

/** Whether the fact that a session's note made has been superseded. */
export function isNoteSuperseded(db: Database, sessionId: string, text: string): boolean {
  const sql = `SELECT 1 FROM notes CROSS JOIN facts ON facts.id = ${listedIdSql('notes.fact_id')}
    WHERE session_id = ? AND text = ? AND status = 'superseded'`;
  return db.get(sql, sessionId, text) !== undefined;
}

function scoreMatches(db: Database, index: Index, search: Search): Scored[] {
  const { topics, closeness } = search;
  if (closeness === 'partial') return scorePartialMatches(db, index, search);
  if (closeness === 'related' && topics.every(({ related }) => related.length === 0)) return [];
  const match = topics.map((topic) => toMatchExpression(topic, closeness)).join(' AND ');
  const { from, values } = selectMatches(index, search);
  const sql = `SELECT ${index}.rowid AS seq, -bm25(${index}) AS score ${from}
    ORDER BY ${index}.rowid DESC LIMIT ${MAX_SCORED_ROWS[index]}`;
  return db.all<{ seq: number; score: number }>(sql, match, ...values).map(({ seq, score }) => [seq, score]);
}

/** Rows with more than half of the topics, with half if one is technical, or with a name. FTS5 has no operator for that. */
function scorePartialMatches(db: Database, index: Index, { topics, acceptsHalf, ...filter }: Search): Scored[] {
  if (topics.length < (acceptsHalf || topics.some(({ isTechnical, isName }) => isTechnical || isName) ? 2 : 3))
    return [];
  const { from, values } = selectMatches(index, filter);
  const sql = `SELECT json_group_array(seq) FROM (
    SELECT ${index}.rowid AS seq ${from} ORDER BY ${index}.rowid DESC LIMIT ${ROWS_PER_TOPIC})`;
  const findRows = (match: string): number[] => JSON.parse(db.column<string>(sql, match, ...values)[0] ?? '[]');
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
  const named = new Set(topics.flatMap((topic) => (topic.isName ? findRows(toMatchExpression(topic, 'exact')) : [])));
  return [...tallies]
    .filter(
      ([seq, { count, isTechnical }]) =>
        named.has(seq) || count * 2 + Number(acceptsHalf || isTechnical) > topics.length,
    )
    .map(([seq, { score }]) => [seq, score + Number(named.has(seq))]);
}

/** A phrase holds only letters, digits and spaces, so in quotation marks it cannot be FTS5 syntax. */
function toMatchExpression({ phrases, related }: Topic, closeness: Closeness): string {
  return `("${(closeness === 'exact' ? phrases : [...phrases, ...related]).join('" OR "')}")`;
}
