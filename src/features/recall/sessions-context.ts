// Adds to a brief what depends on sessions: where the work stands, what has changed, and earlier sessions' words.
import type { Fact } from '../../facts/facts';
import { factsChangedSince, strongestFacts } from '../../facts/tables/facts';
import type { Database } from '../../store/database';
import { hasStopped, listSessionsWithPrompts, SESSION_GAP_MS, sessionById } from '../../store/sessions';
import type { Session } from '../../store/turn';
import { countPrompts, latestTurn } from '../../store/turns';
import type { BriefInput } from './brief/brief';
import { REQUEST_CHARACTERS } from './brief/work';
import { type Branches, isSideBranch } from './other-branches';
import { hasOnlyGoneOn, RECENT_CHANGES, readSessionState } from './own-session';
import { findEarlierTurns } from './quotes';
import { findParallelActivity, listUnfinishedWork, readBranchWork } from './work/read';

/** With no `readerId`, a compaction is taken to be the latest session's. */
export function addSessionsContext(
  db: Database,
  base: BriefInput,
  branches: Branches,
  readerId: string | undefined,
  saysItIsNew: boolean,
): BriefInput {
  const { occasion, branch, now, limit } = base;
  const isNew = occasion === 'start' && (!readerId || isNewSession(db, readerId, saysItIsNew));
  const own = isNew ? undefined : readerId ? sessionById(db, readerId) : listSessionsWithPrompts(db, 1)[0];
  // A session that began with "go on" would lose the work that this meant when it is compacted.
  const takesOver = isNew || (own !== undefined && hasOnlyGoneOn(db, own));
  const work = {
    own: takesOver ? readBranchWork(db, branches, now, own?.id) : undefined,
    parallelAt: isNew ? findParallelActivity(db, branch, now, readerId) : undefined,
    elsewhere: isNew ? listUnfinishedWork(db, branches, now) : [],
  };
  const sessionId = own?.id ?? work.own?.sessionId;

  const last = own ?? findLastSession(db, branch, now);
  const since = last?.startedAt ?? new Date(Date.parse(now) - SESSION_GAP_MS).toISOString();
  const changed = factsChangedSince(db, since, sessionId ?? '', RECENT_CHANGES, branch);
  const todos = sessionId ? strongestFacts(db, 'task', limit, sessionId) : [];
  const known = new Set([...base.facts, ...todos].map(({ id }) => id));
  const candidates = [
    ...base.facts,
    ...todos,
    ...changed.filter(({ id, status }) => status === 'active' && !known.has(id)),
  ];
  const facts = candidates.flatMap((fact) => {
    if (isSideBranch(fact.branch, branches) && fact.source.sessionId !== readerId) return [];
    if (readerId && isParallelTask(db, fact, [readerId, sessionId, own?.parentId]))
      return fact.state === 'in_progress' ? [] : { ...fact, text: `${fact.text} (from a parallel session)` };
    return fact.branch && !branches.exists(fact.branch) ? { ...fact, branch: undefined } : fact;
  });

  // A resumed session still has its own prompts in view, and the last request may not have been dealt with.
  const isOver = (session: Session) => session.id !== readerId && hasStopped(session, now);
  const earlier = occasion === 'start' ? findEarlierTurns(db, isOver, now, branches) : [];
  return {
    ...base,
    facts,
    factCount: base.factCount + todos.length - (candidates.length - facts.length),
    changed,
    changedSince: isNew ? last?.startedAt : undefined,
    sessionId,
    session: own && readSessionState(db, own),
    work,
    earlier: earlier.filter(({ text }) => text !== work.own?.request || text.length > REQUEST_CHARACTERS),
  };
}

/** Some clients announce a new session only after its first prompt, which is then stored already. */
function isNewSession(db: Database, sessionId: string, saysItIsNew: boolean): boolean {
  const prompts = countPrompts(db, sessionId, 2);
  return prompts === 0 || (saysItIsNew && prompts === 1 && !latestTurn(db, sessionId, ['reply']));
}

/** The latest session that has stopped, on this branch if there is one. Open sessions are parallel work. */
function findLastSession(db: Database, branch: string | null, now: string): Session | undefined {
  const stopped = listSessionsWithPrompts(db, 40).filter((session) => hasStopped(session, now));
  return stopped.find((session) => session.branch === branch) ?? stopped[0];
}

function isParallelTask(db: Database, { kind, source }: Fact, ownIds: (string | null | undefined)[]): boolean {
  if (kind !== 'task' || !source.sessionId || ownIds.includes(source.sessionId)) return false;
  return sessionById(db, source.sessionId)?.endReason === null;
}
