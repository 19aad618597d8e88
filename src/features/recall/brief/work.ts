// The lines that tell a new session where the work stands.
import { toOneLine } from '../../../lib/text/controls';
import { formatAge, formatDay, shorten, takeEnd } from '../../../lib/text/display';
import type { BranchWork, UnfinishedWork } from '../work/read';
import { MAX_QUOTED_CHARACTERS } from './outdated';
import { formatHeading, type Section } from './parts';
import { formatFilesLine, formatPlan } from './session';

export interface WorkState {
  own: BranchWork | undefined;
  /** When another session on this branch was last active, if one is running. */
  parallelAt: string | undefined;
  elsewhere: (UnfinishedWork & { branch: string })[];
}

export const REQUEST_CHARACTERS = 400;
const REPORT_CHARACTERS = 1500;
// Under a lowered limit, the report takes at most this share of the brief.
const REPORT_SHARE = 1 / 6;
const LATER_LINES = 3;
const PLAN_HEADING = 'The approved plan';
const PLAN_LINE_CHARACTERS = 400;
const MIN_PLAN_CHARACTERS = 200;

/** The most important section comes last, and its most important lines first. */
export function buildWorkSections(
  { own, parallelAt, elsewhere }: WorkState,
  { branch, now, limit }: { branch: string | null; now: string; limit: number },
): Section[] {
  const otherBranches = {
    heading: "Unfinished on other branches (not this session's work, unless the user says so)",
    lines: elsewhere.map((work) => `- ${shorten(toOneLine(work.branch), 60)}, ${describeUnfinished(work, now)}`),
  };
  const parallel = {
    heading: 'Another session is open here',
    lines: parallelAt ? [`- It was active ${formatAge(parallelAt, now)}. Its work is left out of this brief.`] : [],
  };
  if (!own) return [otherBranches, parallel];
  const place = branch ? ` on ${shorten(toOneLine(branch), 60)}` : '';
  const time = `${formatDay(own.at)}, ${formatAge(own.at, now)}${own.mayStillBeOpen ? ', in a session that may still be open' : ''}`;
  const lines = formatWorkLines(own, Math.min(REPORT_CHARACTERS, Math.floor(limit * REPORT_SHARE)), now);
  return [otherBranches, parallel, { heading: `Where the work stands${place} (${time})`, lines }];
}

function formatWorkLines(work: BranchWork, reportRoom: number, now: string): string[] {
  const { request, followUp, report, question, plan, later, interrupted } = work;
  const then = followUp ? ` and then ${quote(followUp, 100)}` : '';
  return [
    `- Last request: ${quote(request, REQUEST_CHARACTERS)}${then}${work.wasCutShort ? ' (the agent did not get to reply)' : ''}`,
    report && `- The agent's last report, in its own words: "${keepEnd(toOneLine(report), reportRoom)}"`,
    question && `- The agent asked, and the user has not answered: ${quote(question, 300)}`,
    ...later.slice(-LATER_LINES).map(({ prompt, reply }) => {
      const outcome = reply === undefined ? ' (no reply)' : reply && `, and the agent: ${quote(reply, 120)}`;
      return `- Since then, the user: ${quote(prompt, 150)}${outcome}`;
    }),
    plan &&
      `- Approved plan: ${plan.path ? `the file ${quote(plan.path, 300)}` : `"${formatPlan(plan.text, PLAN_LINE_CHARACTERS)}"`}`,
    interrupted && `- Left unfinished before that, ${describeUnfinished(interrupted, now)}`,
    formatFilesLine(work.files),
  ].flatMap((line) => line || []);
}

/** As much of the plan as fits in `room`, unless the lines above already hold all of it. */
export function buildPlanSection(plan: BranchWork['plan'], room: number): Section {
  const textRoom = Math.min(room - formatHeading(PLAN_HEADING).length - 3, MAX_QUOTED_CHARACTERS);
  const isShown = plan && textRoom >= MIN_PLAN_CHARACTERS && (plan.path || plan.text.length > PLAN_LINE_CHARACTERS);
  return { heading: PLAN_HEADING, lines: isShown ? [`"${formatPlan(plan.text, textRoom)}"`] : [] };
}

function describeUnfinished({ request, at, turnId }: UnfinishedWork, now: string): string {
  return `${formatAge(at, now)}: ${quote(request, 100)} (turn ${turnId})`;
}

function quote(text: string, limit: number): string {
  return `"${shorten(toOneLine(text), limit)}"`;
}

/** The end of a text, from the start of a sentence if one is near. */
function keepEnd(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `… ${takeEnd(text, limit - 2).replace(/^(?:.{0,150}?[.!?:] |\S{0,40} )/, '')}`;
}
