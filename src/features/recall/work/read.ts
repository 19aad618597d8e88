// Where the work stands on each branch, ready to be shown.
import { factsChangedSince } from '../../../facts/tables/facts';
import { DAY_MS } from '../../../lib/text/display';
import { isTrunk, TRUNK_NAMES } from '../../../lib/text/trunk-names';
import type { Database } from '../../../store/database';
import { listBranchesSince, listSessionIdsOnBranch } from '../../../store/session-branches';
import { hasStopped, planFileOf, sessionById } from '../../../store/sessions';
import { type Session, turnId } from '../../../store/turn';
import { cutOutdatedSentences } from '../brief/outdated';
import type { Branches } from '../other-branches';
import { RECENT_CHANGES } from '../own-session';
import { type Exchange, readExchanges } from './exchanges';
import { isOnlyTalk, traceWork, type Work } from './trace';

export interface BranchWork {
  /** The session in which it was last reported on. */
  sessionId: string;
  at: string;
  mayStillBeOpen: boolean;
  request: string;
  followUp: string | undefined;
  report: string | undefined;
  /** The request, or the prompt after it, was interrupted before the agent reported anything. */
  wasCutShort: boolean;
  question: string | undefined;
  plan: { text: string; path: string | undefined } | undefined;
  /** Newest first. */
  files: string[];
  later: Pick<Exchange, 'prompt' | 'reply'>[];
  interrupted: UnfinishedWork | undefined;
}

export interface UnfinishedWork {
  request: string;
  at: string;
  /** For `forge show`. */
  turnId: string;
}

const OWN_EXCHANGES = 30;
const OTHER_EXCHANGES = 8;
const OTHER_BRANCHES = 6;
const OTHER_BRANCH_DAYS = 60;
// A session that is killed never says that it has ended. After this long, its work is given to the next one.
const IDLE_MS = 10 * 60_000;

/** The work that a session takes up from other sessions on its branch. */
export function readBranchWork(db: Database, branches: Branches, now: string, ownId?: string): BranchWork | undefined {
  return readWorkOfSessions(db, branches, now, (session) => session.id !== ownId && !isRunning(session, now));
}

/** The latest work on the current branch, among the sessions that count. */
export function readWorkOfSessions(
  db: Database,
  { current, exists }: Branches,
  now: string,
  counts: (session: Session) => boolean,
): BranchWork | undefined {
  // An imported session may name no branch, or the trunk by a name that it no longer has.
  const takenForTrunk = current && isTrunk(current) ? [null, ...TRUNK_NAMES.filter((name) => !exists(name))] : [];
  let work: Work | undefined;
  for (const branch of new Set([current, ...takenForTrunk]))
    work ??= traceWork(readExchanges(db, { branch, readersBranch: current }, OWN_EXCHANGES, counts));
  if (!work) return undefined;
  const { request, followUp, report, question, exchanges, later, interrupted } = work;
  const { sessionId, at } = report ?? request;
  const session = sessionById(db, sessionId);
  const keepCurrent = (text: string, since: string) =>
    cutOutdatedSentences(text, factsChangedSince(db, since, '', RECENT_CHANGES));
  const plan = exchanges.findLast((exchange) => exchange.plan)?.plan;
  return {
    sessionId,
    at,
    mayStillBeOpen: session !== undefined && !hasStopped(session, now),
    request: request.prompt,
    followUp: followUp?.prompt,
    report: report?.reply && keepCurrent(report.reply, at),
    wasCutShort: !report && request.reply === undefined,
    question,
    plan: plan && { text: keepCurrent(plan.text, plan.at), path: planFileOf(db, plan.sessionId ?? '') },
    files: [...new Set(exchanges.toReversed().flatMap(({ files }) => files))],
    later,
    interrupted: interrupted && summarise(interrupted),
  };
}

/** When another session on the branch was last active, if one is running now. Its work is its own. */
export function findParallelActivity(
  db: Database,
  branch: string | null,
  now: string,
  ownId?: string,
): string | undefined {
  const sessions = listSessionIdsOnBranch(db, branch, 4).flatMap((id) => sessionById(db, id) ?? []);
  return sessions.find((session) => session.id !== ownId && isRunning(session, now))?.lastAt;
}

/** The unfinished work on the other branches that still exist, newest first. */
export function listUnfinishedWork(
  db: Database,
  { current, exists }: Branches,
  now: string,
): (UnfinishedWork & { branch: string })[] {
  const since = new Date(Date.parse(now) - OTHER_BRANCH_DAYS * DAY_MS).toISOString();
  return listBranchesSince(db, since)
    .filter((branch) => branch !== current && exists(branch))
    .slice(0, OTHER_BRANCHES)
    .flatMap((branch) => {
      const work = traceWork(readExchanges(db, { branch, readersBranch: current }, OTHER_EXCHANGES, () => true));
      return work?.isUnfinished && !isOnlyTalk(work) ? { branch, ...summarise(work) } : [];
    });
}

function summarise({ request, report = request }: Work): UnfinishedWork {
  return { request: request.prompt, at: report.at, turnId: turnId(report.promptKey) };
}

function isRunning({ endReason, lastAt }: Session, now: string): boolean {
  return endReason === null && Date.parse(now) - Date.parse(lastAt) < IDLE_MS;
}
