import type { MemoryEvent } from '../../facts/events';
import type { Fact, Kind } from '../../facts/facts';
import { requireFact } from '../../facts/find';
import { readGlobalFacts } from '../../facts/global';
import { type ShownTurn, toShownTurn } from '../../facts/shown-turn';
import { eventsOfChange, historyOf, recentEvents } from '../../facts/tables/events';
import { factById, factsReplacedBy, listFacts } from '../../facts/tables/facts';
import { type LoggedNote, loggedNotes } from '../../facts/tables/notes';
import { allTensions, type TensionInFull } from '../../facts/tables/tensions';
import type { Database } from '../../store/database';
import { recentTurns } from '../../store/turns';
import type { Project } from '../../workspace/open';

export function readFacts({ db }: Project, filter: { kind?: Kind; all?: boolean }): Fact[] {
  return listFacts(db, filter);
}

/** The project's facts, and then those for all projects. One that has moved between the two is listed once. */
export function readFactsWithGlobal(project: Project, filter: { kind?: Kind; all?: boolean }): Fact[] {
  const byId = new Map(readFacts(project, filter).map((fact) => [fact.id, fact]));
  for (const fact of readGlobalFacts((db) => listFacts(db, filter)))
    if (byId.get(fact.id)?.status !== 'active') byId.set(fact.id, fact);
  return [...byId.values()];
}

export function readTensions({ db }: Project, includeResolved: boolean): TensionInFull[] {
  return allTensions(db).filter(({ status }) => includeResolved || status !== 'resolved');
}

export type Provenance = ReturnType<typeof readProvenance>;

/** A fact, with its history and the facts that it replaced or was replaced by. */
export function readProvenance(project: Project, id: string) {
  const { db } = project;
  const fact = requireFact(project, id);
  const replacedBy = fact.supersededBy ? factById(db, fact.supersededBy) : undefined;
  return { fact, history: historyOf(db, fact.id), replaces: factsReplacedBy(db, fact.id), replacedBy };
}

export type LogEntry =
  | ShownTurn
  | { type: MemoryEvent['type']; at: string; id: string; text: string | undefined }
  /** `id` is the fact that the note made or closed, or null if it was refused. */
  | ({ type: 'note'; id: string | null } & Pick<LoggedNote, 'at' | 'kind' | 'text' | 'replaces' | 'refusal'>);

/** The latest turns, notes and changes, oldest first. */
export function readLog({ db }: Project, limit: number): LogEntry[] {
  const changes = recentEvents(db, limit).map((event) => toLoggedChange(db, event));
  const notes = loggedNotes(db, limit).map(({ at, factId: id, kind, text, replaces, refusal }): LogEntry => {
    return { type: 'note', at, id, kind, text, replaces, refusal };
  });
  const entries: LogEntry[] = [...recentTurns(db, limit).map(toShownTurn), ...notes, ...changes];
  return entries.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).slice(-limit);
}

/** An undo is logged with the first fact of the change that it took back. */
function toLoggedChange(db: Database, event: MemoryEvent): LogEntry {
  const about = (event.type === 'undone' ? eventsOfChange(db, event.subject)[0] : undefined) ?? event;
  // A fact whose adding was undone no longer exists, so only the event has its text.
  const text = factById(db, about.subject)?.text ?? (about.type === 'added' ? about.statement.text : undefined);
  return { type: event.type, at: event.at, id: about.subject, text };
}
