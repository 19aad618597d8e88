import { isGuess } from '../extract/old-guesses';
import { type Draft, FILE_CHANGE, type MemoryEvent } from '../memory/events';
import { foldFact, foldTension } from '../memory/fold';
import type { Database } from './database';
import type { Value } from './driver';
import { deleteFact, GUESSES, saveFact } from './facts';
import { clearFactIndex } from './search';
import { deleteTension, saveTension } from './tensions';

interface EventRow {
  seq: number;
  change: string;
  subject: string;
  type: string;
  at: string;
  body: string;
}

/** An event's `turn`, as the index events_by_turn spells it. A salvaged row may hold garbled JSON. */
export const CITED_TURN = "iif(json_valid(body), body ->> 'turn', NULL)";
const REVERSALS = "('undone', 'withdrawn')";
const COUNTS = `NOT EXISTS (SELECT 1 FROM events AS r WHERE r.subject = events.change AND r.type IN ${REVERSALS})
  AND NOT EXISTS (SELECT 1 FROM events AS r WHERE r.type = 'withdrawn'
    AND r.subject = iif(json_valid(events.body), events.body ->> 'turn', NULL))`;

function toEvent({ change, subject, type, at, body }: EventRow): MemoryEvent {
  return { type, subject, change, at, ...JSON.parse(body) };
}

function rows(db: Database, clauses: string, ...values: Value[]): EventRow[] {
  return db.all(`SELECT * FROM events ${clauses}`, ...values);
}

/** Appends one change to the log and brings the views up to date. */
export function appendEvents(db: Database, change: string, at: string, drafts: Draft[]): void {
  const subjects = new Set<string>();
  for (const draft of drafts) {
    insertEvent(db, { ...draft, change, at });
    const isReversal = draft.type === 'undone' || draft.type === 'withdrawn';
    for (const { subject } of isReversal ? eventsOfTurn(db, draft.subject) : [draft]) subjects.add(subject);
  }
  for (const subject of subjects) refreshView(db, subject);
}

function insertEvent(db: Database, { change, subject, type, at, ...body }: MemoryEvent): void {
  db.run('INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)', change, subject, type, at, JSON.stringify(body));
}

function refreshView(db: Database, subject: string): void {
  const history = rows(db, `WHERE subject = ? AND ${COUNTS} ORDER BY seq`, subject);
  const events = history.map(toEvent);
  const fact = foldFact(events);
  const tension = foldTension(events);
  const seq = history.find((row) => row.type === 'added')?.seq ?? 0;
  const isTurn = (change: string) => db.get('SELECT 1 FROM turns WHERE key = ?', change) !== undefined;
  if (fact) saveFact(db, seq, isGuess(events, isTurn) ? { ...fact, guess: true } : fact);
  else if (tension) saveTension(db, tension);
  else {
    deleteFact(db, subject);
    deleteTension(db, subject);
  }
}

/** Returns the number of facts. */
export function rebuildViews(db: Database): number {
  db.exec('DELETE FROM facts; DELETE FROM fact_terms; DELETE FROM tensions');
  clearFactIndex(db);
  const subjects = db.column<string>("SELECT subject FROM events WHERE type IN ('added', 'raised') ORDER BY seq");
  for (const subject of subjects) refreshView(db, subject);
  return db.count('SELECT count(*) FROM facts');
}

/** The events about a fact or tension that still count, oldest first. */
export function historyOf(db: Database, subject: string): MemoryEvent[] {
  return rows(db, `WHERE subject = ? AND ${COUNTS} ORDER BY seq`, subject).map(toEvent);
}

export function eventsOfChange(db: Database, change: string): MemoryEvent[] {
  return rows(db, 'WHERE change = ? ORDER BY seq', change).map(toEvent);
}

export function hasEvents(db: Database, subject: string): boolean {
  return db.get('SELECT 1 FROM events WHERE subject = ?', subject) !== undefined;
}

/** The user's latest change that has not been undone. The agent's task list and shared files are not the user's. */
export function latestChange(db: Database): string | undefined {
  const byUser = `change NOT GLOB '${FILE_CHANGE}*'
    AND NOT EXISTS (SELECT 1 FROM facts WHERE id = events.subject AND owner NOT IN ('', '${GUESSES}'))`;
  return rows(db, `WHERE type NOT IN ${REVERSALS} AND ${COUNTS} AND ${byUser} ORDER BY at DESC, seq DESC LIMIT 1`)[0]
    ?.change;
}

/** Oldest first. */
export function recentEvents(db: Database, limit: number): MemoryEvent[] {
  return rows(db, 'ORDER BY seq DESC LIMIT ?', limit).map(toEvent).reverse();
}

export function* allEvents(db: Database): Generator<MemoryEvent> {
  for (const row of db.each<EventRow>('SELECT * FROM events ORDER BY seq')) yield toEvent(row);
}

/** A sentence that an event rests on, and what became of its fact. */
export interface Citation {
  turn: string;
  id: string;
  quote: string;
  /** 1 while the sentence still holds: its fact is active and as it was said, or the sentence is what retired it. */
  holds: number;
  /** 1 if its fact is a guess. */
  isGuess: number;
}

export function citationsIn(db: Database, turnKeys: string[]): Citation[] {
  const columns = "subject, type, coalesce(body ->> '$.statement.quote', body ->> 'quote') AS quote";
  const keys = JSON.stringify(turnKeys);
  return db.all(
    `SELECT turn, subject AS id, quote, type NOT IN ('added', 'repeated') OR EXISTS (
       SELECT 1 FROM facts WHERE id = subject AND status = 'active' AND facts.body ->> 'edited' IS NULL
     ) AS holds, EXISTS (SELECT 1 FROM facts WHERE id = subject AND owner = '${GUESSES}') AS isGuess
     FROM (
       SELECT change AS turn, ${columns} FROM events WHERE change IN (SELECT value FROM json_each(?))
       UNION ALL
       SELECT ${CITED_TURN}, ${columns} FROM events WHERE ${CITED_TURN} IN (SELECT value FROM json_each(?))
     ) WHERE quote IS NOT NULL`,
    ...[keys, keys],
  );
}

/** The events that rest on a turn's words: its own change, and notes that were written on it later. */
export function eventsOfTurn(db: Database, key: string): MemoryEvent[] {
  return rows(db, `WHERE change = ? OR ${CITED_TURN} = ? ORDER BY seq`, key, key).map(toEvent);
}

export function isTakenBack(db: Database, change: string): boolean {
  return db.get(`SELECT 1 FROM events WHERE subject = ? AND type IN ${REVERSALS}`, change) !== undefined;
}

/** Every event about a subject, undone ones too. */
export function eventsAbout(db: Database, subject: string): MemoryEvent[] {
  return rows(db, 'WHERE subject = ? ORDER BY seq', subject).map(toEvent);
}
