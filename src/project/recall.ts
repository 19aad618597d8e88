import { type Brief, type BriefInput, composeBrief, LIMITS, type Occasion, SUBAGENT_KINDS } from '../brief/brief';
import { currentPlan, currentRequest, tellingQuotes } from '../brief/quotes';
import { withSharedMerged } from '../brief/shared';
import { type Fact, KINDS, SEVERITIES } from '../memory/facts';
import type { Session, Turn } from '../memory/turns';
import { saveRestoration } from '../store/compactions';
import type { Database } from '../store/database';
import { citationsIn } from '../store/events';
import { briefCandidates, countActiveFacts, factsChangedSince, strongestFacts } from '../store/facts';
import { editedPaths, sessionById, spokenSessions } from '../store/sessions';
import { clearShown, markSeen } from '../store/shown';
import { activeTensions } from '../store/tensions';
import { latestPrompts, latestTurn, mostTellingTurns } from '../store/turns';
import { SESSION_GAP_MS } from './capture';
import { branchAt } from './locate';
import { nameOf, type Project } from './open';

// A brief that is short of room shows a dozen quotes at most, so fewer turns need to be read for it.
const TELLING_TURNS = { roomy: 120, crowded: 30 };
const RECENT_CHANGES = 60;

/** The brief as the model gets it. With no session given, a compaction is taken to be the latest session's. */
export function briefFor(project: Project, occasion: Occasion, sessionId?: string, isFork = false): Brief {
  const { db } = project;
  const now = new Date().toISOString();
  const own = sessionId === undefined ? undefined : sessionById(db, sessionId);
  const branch = own ? own.branch : branchAt(project.checkout);
  const kinds = occasion === 'subagent' ? SUBAGENT_KINDS : KINDS;
  const input: BriefInput = {
    occasion,
    name: nameOf(project),
    now,
    branch,
    facts: briefCandidates(db, kinds, LIMITS[occasion]),
    factCount: kinds.reduce((sum, kind) => sum + countActiveFacts(db, kind), 0),
    tensions: [],
    changed: [],
  };
  input.tensions = SEVERITIES.flatMap((severity) => activeTensions(db, severity, 5));
  // A fork brings its parent's conversation, so where some other session stopped would only mislead it.
  if (occasion === 'subagent' || isFork) return composeBrief(withSharedMerged(input));

  const session =
    occasion === 'compaction' ? (sessionId ? own : spokenSessions(db, 1)[0]) : lastSession(db, sessionId, branch, now);
  const since = session?.startedAt ?? new Date(Date.parse(now) - SESSION_GAP_MS).toISOString();
  input.changed = factsChangedSince(db, since, session?.id ?? '', RECENT_CHANGES);
  if (session) {
    const todos = strongestFacts(db, 'task', LIMITS[occasion], session.id);
    const known = new Set([...input.facts, ...todos].map(({ id }) => id));
    const recent = input.changed.filter(({ id, status }) => status === 'active' && !known.has(id));
    input.facts.push(...todos, ...recent);
    input.factCount += todos.length;
    const isOwn = session.id === sessionId || occasion === 'compaction';
    const isCrowded = input.factCount > input.facts.length;
    input.session = whereItStood(db, session, isOwn, TELLING_TURNS[isCrowded ? 'crowded' : 'roomy']);
  }
  input.facts = input.facts.flatMap((fact) => {
    if (!isParallelWork(db, fact, session, sessionId)) return fact;
    return fact.state === 'in_progress' ? [] : { ...fact, text: `${fact.text} (from a parallel session)` };
  });
  return composeBrief(withSharedMerged(input));
}

/** Remembers what the model now has in view, so that reminders add only what it lacks. Call inside a write. */
export function noteShown({ db }: Project, sessionId: string, occasion: Occasion, brief: Brief): void {
  if (occasion === 'compaction') {
    clearShown(db, sessionId);
    saveRestoration(db, { sessionId, at: new Date().toISOString(), facts: brief.shown });
  }
  markSeen(db, sessionId, brief.shown);
}

/** A resumed session itself, else the latest that has stopped. One that is still open is parallel work. */
function lastSession(db: Database, ownId: string | undefined, branch: string | null, now: string): Session | undefined {
  if (ownId && latestPrompts(db, ownId, 1).length > 0) return sessionById(db, ownId);
  const stopped = spokenSessions(db, 40).filter(
    ({ endReason, lastAt }) => endReason !== null || Date.parse(now) - Date.parse(lastAt) > SESSION_GAP_MS,
  );
  return stopped.find((session) => session.branch === branch) ?? stopped[0];
}

function isParallelWork(db: Database, fact: Fact, shown: Session | undefined, ownId: string | undefined): boolean {
  const { sessionId } = fact.source;
  if (fact.kind !== 'task' || !ownId || !sessionId || [ownId, shown?.id, shown?.parentId].includes(sessionId))
    return false;
  return sessionById(db, sessionId)?.endReason === null;
}

function whereItStood(db: Database, session: Session, isOwn: boolean, tellingTurns: number): BriefInput['session'] {
  const inherited = (read: (id: string) => Turn[]) => [
    ...read(session.id),
    ...(session.parentId ? read(session.parentId).filter(({ at }) => at <= session.startedAt) : []),
  ];
  const prompts = inherited((id) => latestPrompts(db, id, id === session.id ? 4 : 50)).slice(0, 4);
  const telling = inherited((id) => mostTellingTurns(db, id, tellingTurns));
  const [plan] = inherited((id) => [latestTurn(db, id, ['plan'])].filter((turn) => turn !== undefined));
  const citations = citationsIn(db, [...new Set([...prompts, ...telling].map(({ key }) => key))]);
  return {
    ...session,
    isOwn,
    request: currentRequest(prompts, citations),
    plan: plan && currentPlan(plan.text, factsChangedSince(db, plan.at, '', RECENT_CHANGES)),
    files: editedPaths(db, session.id),
    quotes: tellingQuotes(telling, citations),
  };
}
