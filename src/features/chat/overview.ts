import { describeEventType, type MemoryEvent } from '../../facts/events';
import { type Fact, KINDS, weighFact } from '../../facts/facts';
import { globalPlace } from '../../facts/global';
import { readOtherStore } from '../../facts/other-store';
import { changesOfCommands } from '../../facts/tables/chat-commands';
import { eventsOfChange } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { eventsOfSession } from '../../facts/tables/session-changes';
import type { Database } from '../../store/database';
import { databaseFile, type Project } from '../../workspace/open';
import { readFactsWithGlobal } from '../browse/read';

interface Overview {
  /** The weightiest and newest active facts, by kind. */
  facts: Fact[];
  total: number;
  /** Oldest first. */
  changes: SessionChange[];
}

interface SessionChange {
  at: string;
  what: string;
  fact: Fact;
}

/** What is remembered, and what this session has changed. */
export function readOverview(project: Project, sessionId: string, limit: number): Overview {
  const active = readFactsWithGlobal(project, {}).filter(({ guess }) => !guess);
  const facts = active
    .toSorted((a, b) => weighFact(b) - weighFact(a) || b.updatedAt.localeCompare(a.updatedAt))
    .slice(0, limit)
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const commands = changesOfCommands(project.db, sessionId);
  const readChanges = (db: Database) =>
    eventsOfSession(db, sessionId, commands).flatMap((event) => toSessionChanges(db, event));
  const changes = [...readChanges(project.db), ...(readOtherStore(databaseFile(globalPlace()), readChanges) ?? [])];
  return { facts, total: active.length, changes: changes.sort((a, b) => a.at.localeCompare(b.at)) };
}

function toSessionChanges(db: Database, event: MemoryEvent): SessionChange[] {
  if (event.type === 'repeated' && !event.amendment) return [];
  const subjects = (event.type === 'undone' ? eventsOfChange(db, event.subject) : [event]).map(
    ({ subject }) => subject,
  );
  const changed = [...new Set(subjects)].flatMap((id) => factById(db, id) ?? []);
  return changed.map((fact) => ({ at: event.at, what: describeEventType(event), fact }));
}
