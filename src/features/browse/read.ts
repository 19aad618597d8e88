import type { MemoryEvent } from '../../facts/events';
import type { Fact, Kind } from '../../facts/facts';
import { requireFact } from '../../facts/find';
import { allEvents, historyOf, rebuildViews, recentEvents } from '../../facts/tables/events';
import { factById, factsReplacedBy, listFacts } from '../../facts/tables/facts';
import { allReadings, type LoggedNote, loggedNotes } from '../../facts/tables/notes';
import { purgeMarkers } from '../../facts/tables/purges';
import { restorationsOf } from '../../facts/tables/restorations';
import { scriptedKeys } from '../../facts/tables/standing';
import { allTensions, type TensionInFull } from '../../facts/tables/tensions';
import { FORMAT_VERSION } from '../../store/schema';
import { reindexTurns } from '../../store/search-index';
import { allEdits, allSessions } from '../../store/sessions';
import type { Speaker } from '../../store/turn';
import { speakerOf, type Turn, turnId } from '../../store/turn';
import { allSightings, allTurns, recentTurns } from '../../store/turns';
import { nameOf, type Project } from '../../workspace/open';

export function facts({ db }: Project, filter: { kind?: Kind; all?: boolean }): Fact[] {
  return listFacts(db, filter);
}

export function tensions({ db }: Project, includeResolved: boolean): TensionInFull[] {
  return allTensions(db).filter(({ status }) => includeResolved || status !== 'resolved');
}

export interface Provenance {
  fact: Fact;
  history: MemoryEvent[];
  replaces: Fact[];
  replacedBy: Fact | undefined;
}

export function provenance(project: Project, id: string): Provenance {
  const { db } = project;
  const fact = requireFact(project, id);
  const replacedBy = fact.supersededBy ? factById(db, fact.supersededBy) : undefined;
  return { fact, history: historyOf(db, fact.id), replaces: factsReplacedBy(db, fact.id), replacedBy };
}

export type ShownTurn = Omit<Turn, 'highlights' | 'key'> & { type: 'turn'; id: string; speaker: Speaker };
export type LogEntry =
  | ShownTurn
  | { type: MemoryEvent['type']; at: string; id: string; text: string | undefined }
  /** `id` is the fact that the note made or closed, or null if it was refused. */
  | ({ type: 'note'; id: string | null } & Pick<LoggedNote, 'at' | 'kind' | 'text' | 'replaces' | 'refusal'>);

export function shownTurn({ key, sessionId, promptId, kind, text, at }: Turn): ShownTurn {
  return { type: 'turn', id: turnId(key), at, sessionId, promptId, speaker: speakerOf(kind), kind, text };
}

/** The latest turns, notes and changes, oldest first. */
export function log({ db }: Project, limit: number): LogEntry[] {
  const changes = recentEvents(db, limit).map(({ type, at, subject }) => ({
    type,
    at,
    id: subject,
    text: factById(db, subject)?.text,
  }));
  const notes = loggedNotes(db, limit).map(
    ({ at, factId, kind, text, replaces, refusal }): LogEntry => ({
      type: 'note',
      at,
      id: factId,
      kind,
      text,
      replaces,
      refusal,
    }),
  );
  const entries: LogEntry[] = [...recentTurns(db, limit).map(shownTurn), ...notes, ...changes];
  return entries.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).slice(-limit);
}

/** The whole log, one record at a time, as of one moment. */
export function* exportRecords(project: Project): Generator<object> {
  const { db } = project;
  db.exec('BEGIN');
  try {
    yield { record: 'forge', format: FORMAT_VERSION, name: nameOf(project) };
    for (const session of allSessions(db)) yield { record: 'session', ...session };
    const [rowIds, scripted] = [allSightings(db), scriptedKeys(db)];
    for (const turn of allTurns(db))
      yield {
        record: 'turn',
        speaker: speakerOf(turn.kind),
        ...turn,
        rowId: rowIds.get(turn.key),
        ...(scripted.has(turn.key) && { scripted: true }),
      };
    for (const event of allEvents(db)) yield { record: 'event', ...event };
    for (const note of loggedNotes(db)) yield { record: 'note', ...note };
    for (const reading of allReadings(db)) yield { record: 'reading', ...reading };
    for (const edit of allEdits(db)) yield { record: 'edit', ...edit };
    for (const restoration of restorationsOf(db)) yield { record: 'restoration', ...restoration };
    for (const marker of purgeMarkers(db)) yield { record: 'purge', ...marker };
  } finally {
    db.exec('COMMIT');
  }
}

/** Folds the log into facts and indexes it again, and returns how many facts there are. */
export function rebuild({ db }: Project): number {
  return db.write(() => {
    reindexTurns(db);
    return rebuildViews(db);
  });
}
