import type { MemoryEvent } from '../../facts/events';
import type { Fact, Kind } from '../../facts/facts';
import { requireFact } from '../../facts/find';
import { historyOf, recentEvents } from '../../facts/tables/events';
import { factById, factsReplacedBy, listFacts } from '../../facts/tables/facts';
import { type LoggedNote, loggedNotes } from '../../facts/tables/notes';
import { allTensions, type TensionInFull } from '../../facts/tables/tensions';
import type { Speaker } from '../../store/turn';
import { speakerOf, type Turn, turnId } from '../../store/turn';
import { recentTurns } from '../../store/turns';
import type { Project } from '../../workspace/open';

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
