import { type Fact, KINDS, SEVERITIES } from '../../facts/facts';
import { briefCandidates, countActiveFacts, factsChangedSince, strongestFacts } from '../../facts/tables/facts';
import { saveRestoration } from '../../facts/tables/restorations';
import { clearShown, markSeen } from '../../facts/tables/shown';
import { activeTensions } from '../../facts/tables/tensions';
import { HOSTS } from '../../hosts/hosts';
import type { InstructionFile } from '../../hosts/instruction-files';
import { pathWithin } from '../../lib/files/files';
import { isTrunk, TRUNK_NAMES } from '../../lib/text/trunk-names';
import { dateNewTurn } from '../../store/clock';
import type { Database } from '../../store/database';
import { hasStopped, listEdits, listSessionsWithPrompts, SESSION_GAP_MS, sessionById } from '../../store/sessions';
import type { Session } from '../../store/turn';
import { latestPrompts } from '../../store/turns';
import { makeBranchTest } from '../../workspace/branches';
import { branchAt } from '../../workspace/locate';
import { nameOf, type Project } from '../../workspace/open';
import { readState } from '../../workspace/state';
import { readInstructionFiles } from '../instructions/files';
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
import { dropLoadedFacts, measureDroppable } from './brief/loaded-facts';
import { applyScopes } from './brief/scoped-facts';
import { hasOnlyGoneOn, RECENT_CHANGES, readSessionState } from './own-session';
import { findEarlierTurns, readSessionRecord } from './quotes';
import { findParallelActivity, listUnfinishedWork, readBranchWork } from './work/read';

export interface Reader {
  /** With none, a compaction is taken to be the latest session's. */
  sessionId?: string;
  /** The folder that the session runs in, if that is not this process's. */
  cwd?: string;
  isFork?: boolean;
  asksForNotes?: boolean;
  /** Only one hook prints the brief, so it must fit in one part. */
  hasOneHook?: boolean;
  /** What its client loads by itself. */
  instructions?: InstructionFile[];
}

/** The most characters that a brief may have in this project. */
export function briefLimitOf(project: Project, occasion: Occasion): number {
  return Math.min(LIMITS[occasion], readState(project)?.recallSize ?? Number.POSITIVE_INFINITY);
}

/** The brief that a hook would print, for a person to read. */
export function previewBrief(project: Project, occasion: Occasion): Brief {
  const state = readState(project);
  const host = HOSTS.find((candidate) => !candidate.isUninstalled(state));
  return buildBrief(project, occasion, {
    asksForNotes: occasion !== 'subagent' && state?.notes !== false,
    // What a subagent loads depends on its type.
    instructions: host && occasion !== 'subagent' ? readInstructionFiles([host], project) : [],
  });
}

export function buildBrief(project: Project, occasion: Occasion, reader: Reader = {}): Brief {
  const { sessionId, isFork, asksForNotes = false, instructions = [] } = reader;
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
    facts: briefCandidates(db, kinds, limit + measureDroppable(instructions, limit)),
    factCount: kinds.reduce((sum, kind) => sum + countActiveFacts(db, kind), 0),
    tensions: [],
    changed: [],
  };
  const compose = () => {
    const folder = pathWithin([project.checkout], reader.cwd ?? process.cwd());
    const ownFiles = input.session?.files ?? listEdits(db, sessionId ?? '').map(({ path }) => path);
    const paths = [...(folder ? [folder] : []), ...ownFiles, ...(input.work?.own?.files ?? [])];
    const scoped = applyScopes(db, input, kinds, paths);
    return composeBrief(mergeIdenticalFacts(dropLoadedFacts(scoped, instructions, own?.startedAt)));
  };
  input.tensions = SEVERITIES.flatMap((severity) => activeTensions(db, severity, 5));
  // A fork brings its parent's conversation, so where some other session stopped would only mislead it.
  if (occasion === 'subagent' || isFork) return compose();

  const isResumed = own !== undefined && latestPrompts(db, own.id, 1).length > 0;
  const isNewSession = occasion === 'start' && !isResumed;
  const session = isNewSession ? undefined : sessionId ? own : listSessionsWithPrompts(db, 1)[0];
  const branchExists = makeBranchTest(project.checkout);
  const isOtherBranch = (name: string) => name !== branch && branchExists(name);
  const belongsElsewhere = (name: string | null | undefined) => !!name && !isTrunk(name) && isOtherBranch(name);
  if (session) input.session = readSessionState(db, session);
  if (session && occasion === 'compaction') input.record = readSessionRecord(db, session);
  // A session that began with "go on" loses the work that this meant when it is compacted.
  if (isNewSession || (session && hasOnlyGoneOn(db, session))) {
    // An imported session may name no branch, or the trunk by a name that it no longer has.
    const formerTrunks = branch && isTrunk(branch) ? TRUNK_NAMES.filter((name) => !branchExists(name)) : [];
    input.work = {
      own: readBranchWork(db, [branch, null, ...formerTrunks], now, session?.id),
      parallelAt: isNewSession ? findParallelActivity(db, branch, now) : undefined,
      elsewhere: isNewSession ? listUnfinishedWork(db, isOtherBranch, now) : [],
    };
  }

  const last = session ?? findLastSession(db, branch, now);
  input.sessionId = session?.id ?? input.work?.own?.sessionId;
  input.changedSince = isNewSession ? last?.startedAt : undefined;
  const since = last?.startedAt ?? new Date(Date.parse(now) - SESSION_GAP_MS).toISOString();
  input.changed = factsChangedSince(db, since, input.sessionId ?? '', RECENT_CHANGES, branch);
  const todos = input.sessionId ? strongestFacts(db, 'task', limit, input.sessionId) : [];
  const known = new Set([...input.facts, ...todos].map(({ id }) => id));
  input.facts.push(...todos, ...input.changed.filter(({ id, status }) => status === 'active' && !known.has(id)));
  input.factCount += todos.length;
  // A resumed session still has its own prompts in view.
  const isQuotable = (other: Session) =>
    other.id !== sessionId && hasStopped(other, now) && !belongsElsewhere(other.branch);
  if (occasion === 'start') input.earlier = findEarlierTurns(db, isQuotable, now, branch);

  const ownIds = [sessionId, input.sessionId, session?.parentId];
  const candidateCount = input.facts.length;
  input.facts = input.facts.flatMap((fact) => {
    if (belongsElsewhere(fact.branch) && fact.source.sessionId !== sessionId) return [];
    if (!sessionId || !isParallelWork(db, fact, ownIds)) return fact;
    return fact.state === 'in_progress' ? [] : { ...fact, text: `${fact.text} (from a parallel session)` };
  });
  input.factCount -= candidateCount - input.facts.length;
  return compose();
}

/** Remembers what the model now has in view, so that reminders add only what it lacks. Call inside a write. */
export function markBriefShown({ db }: Project, sessionId: string, occasion: Occasion, brief: Brief): void {
  if (occasion === 'compaction') {
    clearShown(db, sessionId);
    saveRestoration(db, { sessionId, at: dateNewTurn(db, sessionId, new Date().toISOString()), facts: brief.shown });
  }
  markSeen(db, sessionId, [...brief.shown, ...brief.loaded]);
}

/** The latest session that has stopped, on this branch if there is one. Open sessions are parallel work. */
function findLastSession(db: Database, branch: string | null, now: string): Session | undefined {
  const stopped = listSessionsWithPrompts(db, 40).filter((session) => hasStopped(session, now));
  return stopped.find((session) => session.branch === branch) ?? stopped[0];
}

function isParallelWork(db: Database, fact: Fact, ownIds: (string | null | undefined)[]): boolean {
  const { sessionId } = fact.source;
  if (fact.kind !== 'task' || !sessionId || ownIds.includes(sessionId)) return false;
  return sessionById(db, sessionId)?.endReason === null;
}
