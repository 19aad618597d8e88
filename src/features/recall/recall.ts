import { type Fact, KINDS, SEVERITIES } from '../../facts/facts';
import { briefCandidates, countActiveFacts, factsChangedSince, strongestFacts } from '../../facts/tables/facts';
import { saveRestoration } from '../../facts/tables/restorations';
import { clearShown, markSeen } from '../../facts/tables/shown';
import { activeTensions } from '../../facts/tables/tensions';
import { quoteTurns } from '../../facts/turns/exchanges';
import { dateNewTurn } from '../../store/clock';
import type { Database } from '../../store/database';
import { editedPaths, listLineage, listSessionsWithPrompts, SESSION_GAP_MS, sessionById } from '../../store/sessions';
import type { Session, Turn } from '../../store/turn';
import { latestPrompts, latestTurn } from '../../store/turns';
import { branchAt } from '../../workspace/locate';
import { nameOf, type Project } from '../../workspace/open';
import { readState } from '../../workspace/state';
import {
  type Brief,
  type BriefInput,
  composeBrief,
  LIMITS,
  type Occasion,
  PART_LIMIT,
  SUBAGENT_KINDS,
} from './brief/brief';
import { mergeIdenticalFacts } from './brief/identical-facts';
import { dropOutdatedPlanLines } from './brief/plan';
import { describeCurrentRequest } from './brief/session';
import { findEarlierTurns, readSessionRecord } from './quotes';

const RECENT_CHANGES = 60;

export interface Reader {
  /** With none, a compaction is taken to be the latest session's. */
  sessionId?: string;
  isFork?: boolean;
  asksForNotes?: boolean;
  /** Only one hook prints the brief, so it must fit in one part. */
  hasOneHook?: boolean;
}

/** The most characters that a brief may have in this project. */
export function briefLimitOf(project: Project, occasion: Occasion): number {
  return Math.min(LIMITS[occasion], readState(project)?.recallSize ?? Number.POSITIVE_INFINITY);
}

/** The brief that a hook would print, for a person to read. */
export function previewBrief(project: Project, occasion: Occasion): Brief {
  return buildBrief(project, occasion, {
    asksForNotes: occasion !== 'subagent' && readState(project)?.notes !== false,
  });
}

export function buildBrief(project: Project, occasion: Occasion, reader: Reader = {}): Brief {
  const { sessionId, isFork, asksForNotes = false } = reader;
  const limit = Math.min(briefLimitOf(project, occasion), reader.hasOneHook ? PART_LIMIT : Number.POSITIVE_INFINITY);
  const { db } = project;
  const now = new Date().toISOString();
  const own = sessionId === undefined ? undefined : sessionById(db, sessionId);
  const branch = own ? own.branch : branchAt(project.checkout);
  const kinds = occasion === 'subagent' ? SUBAGENT_KINDS : KINDS;
  const input: BriefInput = {
    occasion,
    limit,
    asksForNotes,
    name: nameOf(project),
    now,
    branch,
    facts: briefCandidates(db, kinds, limit),
    factCount: kinds.reduce((sum, kind) => sum + countActiveFacts(db, kind), 0),
    tensions: [],
    changed: [],
  };
  input.tensions = SEVERITIES.flatMap((severity) => activeTensions(db, severity, 5));
  // A fork brings its parent's conversation, so where some other session stopped would only mislead it.
  if (occasion === 'subagent' || isFork) return composeBrief(mergeIdenticalFacts(input));

  const session =
    occasion === 'compaction'
      ? sessionId
        ? own
        : listSessionsWithPrompts(db, 1)[0]
      : findLastSession(db, sessionId, branch, now);
  const since = session?.startedAt ?? new Date(Date.parse(now) - SESSION_GAP_MS).toISOString();
  input.changed = factsChangedSince(db, since, session?.id ?? '', RECENT_CHANGES);
  if (session) {
    const todos = strongestFacts(db, 'task', limit, session.id);
    const known = new Set([...input.facts, ...todos].map(({ id }) => id));
    const recent = input.changed.filter(({ id, status }) => status === 'active' && !known.has(id));
    input.facts.push(...todos, ...recent);
    input.factCount += todos.length;
    const isOwn = session.id === sessionId || occasion === 'compaction';
    input.session = readSessionState(db, session, isOwn);
    if (occasion === 'compaction') input.record = readSessionRecord(db, session);
  }
  // A resumed session still has its own prompts in view.
  if (occasion === 'start')
    input.earlier = findEarlierTurns(db, (other) => other.id !== sessionId && hasStopped(other, now), now);
  input.facts = input.facts.flatMap((fact) => {
    if (!isParallelWork(db, fact, session, sessionId)) return fact;
    return fact.state === 'in_progress' ? [] : { ...fact, text: `${fact.text} (from a parallel session)` };
  });
  return composeBrief(mergeIdenticalFacts(input));
}

/** Remembers what the model now has in view, so that reminders add only what it lacks. Call inside a write. */
export function markBriefShown({ db }: Project, sessionId: string, occasion: Occasion, brief: Brief): void {
  if (occasion === 'compaction') {
    clearShown(db, sessionId);
    saveRestoration(db, { sessionId, at: dateNewTurn(db, sessionId, new Date().toISOString()), facts: brief.shown });
  }
  markSeen(db, sessionId, brief.shown);
}

/** The session to report on: the resumed one, or else the latest that has stopped. Open sessions are parallel work. */
function findLastSession(
  db: Database,
  ownId: string | undefined,
  branch: string | null,
  now: string,
): Session | undefined {
  if (ownId && latestPrompts(db, ownId, 1).length > 0) return sessionById(db, ownId);
  const stopped = listSessionsWithPrompts(db, 40).filter((session) => hasStopped(session, now));
  return stopped.find((session) => session.branch === branch) ?? stopped[0];
}

function hasStopped({ endReason, lastAt }: Session, now: string): boolean {
  return endReason !== null || Date.parse(now) - Date.parse(lastAt) > SESSION_GAP_MS;
}

function isParallelWork(db: Database, fact: Fact, shown: Session | undefined, ownId: string | undefined): boolean {
  const { sessionId } = fact.source;
  if (fact.kind !== 'task' || !ownId || !sessionId || [ownId, shown?.id, shown?.parentId].includes(sessionId))
    return false;
  return sessionById(db, sessionId)?.endReason === null;
}

function readSessionState(db: Database, session: Session, isOwn: boolean): BriefInput['session'] {
  const lineage = listLineage(db, session);
  const readFromLineage = (read: (id: string) => Turn[]) =>
    lineage.flatMap(({ id, until }) => read(id).filter(({ at }) => at <= until));
  const prompts = readFromLineage((id) => latestPrompts(db, id, id === session.id ? 4 : 50)).slice(0, 4);
  const [plan] = readFromLineage((id) => [latestTurn(db, id, ['plan'])].filter((turn) => turn !== undefined));
  return {
    ...session,
    isOwn,
    request: describeCurrentRequest(quoteTurns(db, prompts).flatMap((turn) => turn?.text ?? [])),
    plan: plan && dropOutdatedPlanLines(plan.text, factsChangedSince(db, plan.at, '', RECENT_CHANGES)),
    files: [...new Set(lineage.flatMap(({ id }) => editedPaths(db, id)))],
  };
}
