import type { Database } from '../../store/database';
import type { Value } from '../../store/driver';
import { type Draft, FILE_CHANGE, type MemoryEvent, OBSERVATIONS } from '../events';
import { isGuess } from '../extract/old-guesses';
import { foldFact, foldTension } from '../history/fold';
import { type Addition, combineHistories, groupMergedSubjects } from '../history/merge';
import { compareEvents, createLogOrderKeeper, placeAfter } from '../history/order';
import { idsOfFact, listedIdSql, saveAliases } from './aliases';
import { BRANCH_OWNER, clearFactIndex, deleteFact, FAILING, GUESSES, saveFact } from './facts';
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
export const IS_EFFECTIVE = `NOT EXISTS (SELECT 1 FROM events AS r WHERE r.subject = events.change AND r.type IN ${REVERSALS})
  AND NOT EXISTS (SELECT 1 FROM events AS r WHERE r.type = 'withdrawn'
    AND r.subject = iif(json_valid(events.body), events.body ->> 'turn', NULL))`;

function toEvent({ change, subject, type, at, body }: EventRow): MemoryEvent {
  return { type, subject, change, at, ...JSON.parse(body) };
}

function selectRows(db: Database, clauses: string, ...values: Value[]): EventRow[] {
  return db.all(`SELECT * FROM events ${clauses}`, ...values);
}

export function selectEvents(db: Database, clauses: string, ...values: Value[]): MemoryEvent[] {
  return selectRows(db, clauses, ...values).map(toEvent);
}

/** Appends one change to the log, after all that the store knows of its subjects, and brings the views up to date. */
export function appendEvents(db: Database, change: string, at: string, drafts: Draft[]): void {
  const events = drafts.map((draft) => {
    const last = eventsAbout(db, draft.subject).sort(compareEvents).at(-1);
    const event = placeAfter<MemoryEvent>({ ...draft, change, at }, last);
    insertEvent(db, event);
    return event;
  });
  refreshViewsOf(db, events);
}

/** Inserts events as they are, without giving them a `clock`. They come from another store or from a merge. */
export function restoreEvents(db: Database, events: MemoryEvent[]): void {
  for (const event of events) insertEvent(db, event);
  refreshViewsOf(db, events);
}

function insertEvent(db: Database, { change, subject, type, at, ...body }: MemoryEvent): void {
  const values = [change, subject, type, at, JSON.stringify(body)];
  const { rowId } = db.run('INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)', ...values);
  // After a purge SQLite uses row numbers again, and this event must not pass for an imported one.
  db.run("UPDATE meta SET value = ? WHERE key = 'imported' AND value + 0 >= ?", String(rowId - 1), rowId);
}

/** Writes the order of a log of format 1 or 2 into the few events whose times contradict it. */
export function preserveLogOrder(db: Database): void {
  const place = createLogOrderKeeper();
  for (const row of selectRows(db, 'WHERE json_valid(body) ORDER BY seq')) {
    const { clock } = place(toEvent(row));
    if (clock) db.run("UPDATE events SET body = json_set(body, '$.clock', ?) WHERE seq = ?", clock, row.seq);
  }
}

function refreshViewsOf(db: Database, events: MemoryEvent[]): void {
  const touched = events.flatMap((event) =>
    event.type === 'undone' || event.type === 'withdrawn' ? eventsOfTurn(db, event.subject) : event,
  );
  for (const subject of new Set(touched.map((event) => event.subject))) refreshView(db, subject);
}

function selectEffectiveRows(db: Database, subject: string): EventRow[] {
  return selectRows(db, `WHERE subject = ? AND ${IS_EFFECTIVE} ORDER BY seq`, subject);
}

/** Recomputes the fact or tension of a subject, and of every subject that is merged with it. */
function refreshView(db: Database, subject: string): void {
  const [ids, events, seqs] = [new Set([subject]), [] as MemoryEvent[], new Map<string, number>()];
  for (const id of ids) {
    for (const row of selectEffectiveRows(db, id)) {
      const event = toEvent(row);
      events.push(event);
      if (event.type === 'merged') ids.add(event.with);
      if (event.type === 'added' && !seqs.has(id)) seqs.set(id, row.seq);
    }
  }
  const groups = groupMergedSubjects(events);
  if (ids.size > 1) saveAliases(db, [...ids], groups);
  for (const id of ids) if (!groups.some(([listed]) => listed === id)) deleteFact(db, id);

  const isTurn = (change: string) => db.get('SELECT 1 FROM turns WHERE key = ?', change) !== undefined;
  for (const group of groups) {
    const [id = subject] = group;
    const groupEvents = events.filter((event) => group.includes(event.subject));
    const history = combineHistories(id, groupEvents);
    const fact = foldFact(history);
    if (fact) saveFact(db, seqs.get(id) ?? 0, isGuess(history, isTurn) ? { ...fact, guess: true } : fact);
  }
  if (groups.length > 0) return;
  const tension = foldTension(combineHistories(subject, events));
  if (tension) saveTension(db, tension);
  else deleteTension(db, subject);
}

/** Recomputes all facts and tensions from the event log. Returns the number of facts. */
export function rebuildViews(db: Database): number {
  db.exec('DELETE FROM facts; DELETE FROM fact_terms; DELETE FROM tensions; DELETE FROM aliases');
  clearFactIndex(db);
  const subjects = db.column<string>("SELECT subject FROM events WHERE type IN ('added', 'raised') ORDER BY seq");
  for (const subject of subjects) refreshView(db, subject);
  return db.count('SELECT count(*) FROM facts');
}

/** The events about a fact or tension that still count, oldest first. */
export function historyOf(db: Database, subject: string): MemoryEvent[] {
  const ids = idsOfFact(db, subject);
  return combineHistories(ids[0], ids.flatMap((id) => selectEffectiveRows(db, id)).map(toEvent));
}

export function allAdditions(db: Database): Addition[] {
  return selectRows(db, "WHERE type = 'added' ORDER BY seq").map(toEvent) as Addition[];
}

/** Whether a later change than the one that added `earlier` added `id`. */
export function wasAddedAfter(db: Database, id: string, earlier: string): boolean {
  const [one, other] = [id, earlier].map(
    (subject) => selectRows(db, "WHERE subject = ? AND type = 'added'", subject)[0],
  );
  return one !== undefined && other !== undefined && one.seq > other.seq && one.change !== other.change;
}

export function eventsOfChange(db: Database, change: string): MemoryEvent[] {
  return selectRows(db, 'WHERE change = ? ORDER BY seq', change).map(toEvent);
}

export function hasEvents(db: Database, subject: string): boolean {
  return db.get('SELECT 1 FROM events WHERE subject = ?', subject) !== undefined;
}

/** A number that grows with every turn and event, and so shows whether the store has changed. */
export function measureLogGrowth(db: Database): number {
  return db.count('SELECT (SELECT coalesce(max(seq), 0) FROM events) + (SELECT coalesce(max(seq), 0) FROM turns)');
}

/** Saves the end of the log after an import. `forge undo` does not reach back past it. */
export function markImported(db: Database): void {
  db.run("INSERT OR REPLACE INTO meta SELECT 'imported', coalesce(max(seq), 0) FROM events");
}

export function hasImported(db: Database): boolean {
  return db.get("SELECT 1 FROM meta WHERE key = 'imported'") !== undefined;
}

/** The change that `forge undo` takes back: the latest since the last import, apart from to-do items, files and observations. */
export function latestChange(db: Database): string | undefined {
  const undoable = `type NOT IN ${REVERSALS} AND ${IS_EFFECTIVE} AND change NOT GLOB '${FILE_CHANGE}*'
    AND seq > coalesce((SELECT value + 0 FROM meta WHERE key = 'imported'), 0)
    AND NOT EXISTS (SELECT 1 FROM facts WHERE id = events.subject AND owner NOT IN ('', '${GUESSES}', '${FAILING}')
      AND owner NOT GLOB '${BRANCH_OWNER}*')
    AND type NOT IN ('${OBSERVATIONS.join("', '")}')`;
  const isByModel = "body ->> 'model' IS NOT NULL";
  const [own] = selectRows(db, `WHERE ${undoable} AND NOT ${isByModel} ORDER BY seq DESC LIMIT 1`);
  // A model reads a turn some time afterwards, and its changes have the turn's place.
  const since = `WHERE ${undoable} AND ${isByModel} AND seq > ? AND at >= ?`;
  const [late] = selectRows(db, `${since} ORDER BY at DESC, seq DESC LIMIT 1`, own?.seq ?? 0, own?.at ?? '');
  return (late ?? own)?.change;
}

/** Oldest first. */
export function recentEvents(db: Database, limit: number): MemoryEvent[] {
  return selectRows(db, 'ORDER BY seq DESC LIMIT ?', limit).map(toEvent).reverse();
}

export function* allEvents(db: Database): Generator<MemoryEvent> {
  for (const row of db.each<EventRow>('SELECT * FROM events ORDER BY seq')) yield toEvent(row);
}

/** A sentence that an event rests on, and what became of its fact. */
export interface Citation {
  turn: string;
  id: string;
  quote: string;
  /** 1 if its fact is active and unedited, or if this sentence retired the fact and it has not come back. */
  holds: number;
  /** 1 if its fact is a guess. */
  isGuess: number;
  /** The branch that its fact is limited to. */
  branch: string | null;
}

export function listCitations(db: Database, turnKeys: string[]): Citation[] {
  const columns = `${listedIdSql('subject')} AS subject, type, coalesce(body ->> '$.statement.quote', body ->> 'quote') AS quote`;
  const keys = JSON.stringify(turnKeys);
  return db.all(
    `SELECT turn, subject AS id, quote, CASE
       WHEN type IN ('added', 'repeated') THEN status IS 'active' AND body ->> 'edited' IS NULL
       WHEN type IN ('forgotten', 'superseded', 'settled') THEN status IS NOT 'active'
       ELSE 1
     END AS holds, owner IS '${GUESSES}' AS isGuess, body ->> '$.appliesTo.branch' AS branch
     FROM (
       SELECT change AS turn, ${columns} FROM events WHERE change IN (SELECT value FROM json_each(?))
       UNION ALL
       SELECT ${CITED_TURN}, ${columns} FROM events WHERE ${CITED_TURN} IN (SELECT value FROM json_each(?))
     ) LEFT JOIN facts ON facts.id = subject WHERE quote IS NOT NULL`,
    ...[keys, keys],
  );
}

/** The events that rest on a turn's words: its own change, and notes that were written on it later. */
export function eventsOfTurn(db: Database, key: string): MemoryEvent[] {
  return selectRows(db, `WHERE change = ? OR ${CITED_TURN} = ? ORDER BY seq`, key, key).map(toEvent);
}

export function isTakenBack(db: Database, change: string): boolean {
  return db.get(`SELECT 1 FROM events WHERE subject = ? AND type IN ${REVERSALS}`, change) !== undefined;
}

/** Every event about a subject under any of its ids, undone ones too. */
export function eventsAbout(db: Database, subject: string): MemoryEvent[] {
  return idsOfFact(db, subject).flatMap((id) => selectRows(db, 'WHERE subject = ? ORDER BY seq', id).map(toEvent));
}
