import { describeEventType } from '../../facts/events';
import { type Fact, KINDS, weighFact } from '../../facts/facts';
import { eventsOfChange } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { eventsOfSession } from '../../facts/tables/session-changes';
import type { Project } from '../../workspace/open';
import { readFacts } from '../browse/read';

interface Overview {
  /** The weightiest and newest active facts, by kind. */
  facts: Fact[];
  total: number;
  /** Oldest first. */
  changes: { what: string; fact: Fact }[];
}

/** What is remembered, and what this session has changed. */
export function readOverview(project: Project, sessionId: string, limit: number): Overview {
  const { db } = project;
  const active = readFacts(project, {}).filter(({ guess }) => !guess);
  const facts = active
    .toSorted((a, b) => weighFact(b) - weighFact(a) || b.updatedAt.localeCompare(a.updatedAt))
    .slice(0, limit)
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const changes = eventsOfSession(db, sessionId).flatMap((event) => {
    if (event.type === 'repeated' && !event.amendment) return [];
    const subjects = (event.type === 'undone' ? eventsOfChange(db, event.subject) : [event]).map(
      ({ subject }) => subject,
    );
    const changed = [...new Set(subjects)].flatMap((id) => factById(db, id) ?? []);
    return changed.map((fact) => ({ what: describeEventType(event), fact }));
  });
  return { facts, total: active.length, changes };
}
