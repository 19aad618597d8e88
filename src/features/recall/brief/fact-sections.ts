import { COMMITMENTS, type Fact, isAgentsOwn, isFinding, type Kind, PRIORITIES } from '../../../facts/facts';
import { formatFactLine } from '../../../facts/format';
import { rankFacts, sortByWorthPerLength } from '../../../facts/rank';
import { formatHeading, type Section } from './parts';

export interface BriefFact extends Fact {
  /** It is limited to a folder that the session runs or edits in. */
  isWhereWorkIs?: true;
}

const HEADINGS: Record<Kind | 'branch' | 'folder' | 'team' | 'global' | 'finding' | 'agent', string> = {
  branch: 'For this branch only (here these override the other facts)',
  folder: 'For the folder that the work is in (there these override wider facts)',
  goal: 'Goals',
  constraint: 'Rules the user set',
  rejection: 'Ruled out',
  lesson: 'Corrections and lessons',
  decision: 'Chosen',
  team: 'Shared by the team, in project-memory/facts/',
  task: 'Pending tasks',
  exploration: 'Open questions',
  global: "For all the user's projects (this project's own facts win)",
  finding: "What the agent learned by running commands (its own findings, not the user's rules)",
  agent: "Saved by the agent (not the user's words, and not rules)",
};
// However many older facts there are, the session's own keep this share of the room.
const SESSION_SHARE = 0.35;
// The facts of the branch and the folder come before all others, up to this share.
const NEARBY_SHARE = 0.6;
// A fact of the session that ranks below this, such as an old hedge or question, gets none of that share.
const MIN_SESSION_WORTH = 0.3;

interface Reader {
  now: string;
  branch: string | null;
  sessionId: string | undefined;
}

/** The highest-ranked facts whose lines and headings fit in `room`, best first. */
export function chooseFacts(facts: Fact[], room: number, { now, branch, sessionId }: Reader): Fact[] {
  const best = sortByWorthPerLength(
    rankFacts(facts, now),
    ({ worth }) => worth,
    ({ fact }) => fact.text,
  );
  const chosen = new Set<Fact>();
  const opened = new Set<string>();
  let left = room;
  const take = (candidates: typeof best, reserve: number) => {
    for (const { fact } of candidates) {
      if (chosen.has(fact) || left - reserve < 20) continue;
      const heading = headingOf(fact);
      const cost = formatLine(fact, branch).length + 1 + (opened.has(heading) ? 0 : formatHeading(heading).length);
      if (cost > left - reserve) continue;
      left -= cost;
      opened.add(heading);
      chosen.add(fact);
    }
  };
  const listUnder = (heading: string) => best.filter(({ fact }) => headingOf(fact) === heading);
  take([...listUnder(HEADINGS.branch), ...listUnder(HEADINGS.folder)], room * (1 - NEARBY_SHARE));
  take(
    best.filter(({ fact, worth }) => fact.source.sessionId === sessionId && worth >= MIN_SESSION_WORTH),
    left * (1 - SESSION_SHARE),
  );
  take(best, 0);
  return [...chosen];
}

export function buildFactSections(facts: Fact[], branch: string | null): Section[] {
  const byHeading = new Map(Object.values(HEADINGS).map((heading): [string, Fact[]] => [heading, []]));
  for (const fact of facts) byHeading.get(headingOf(fact))?.push(fact);
  return [...byHeading].map(([heading, listed]) => ({
    heading,
    lines: sortForReading(listed).map((fact) => formatLine(fact, branch)),
  }));
}

function formatLine(fact: Fact, branch: string | null): string {
  const hasMixedHeading = [HEADINGS.branch, HEADINGS.folder, HEADINGS.global].includes(headingOf(fact));
  return formatFactLine(fact, branch, hasMixedHeading);
}

function headingOf(fact: BriefFact): string {
  if (isFinding(fact)) return HEADINGS.finding;
  if (isAgentsOwn(fact)) return HEADINGS.agent;
  if (fact.appliesTo?.everywhere) return HEADINGS.global;
  if (fact.kind !== 'task' && fact.appliesTo?.branch) return HEADINGS.branch;
  if (fact.kind !== 'task' && fact.isWhereWorkIs) return HEADINGS.folder;
  return HEADINGS[fact.source.author ? 'team' : fact.kind];
}

/** Firmer decisions and more urgent tasks first; otherwise as they were said. */
function sortForReading(facts: Fact[]): Fact[] {
  const rankOf = ({ commitment = 'leaning', priority = 'normal' }: Fact) =>
    COMMITMENTS.indexOf(commitment) - PRIORITIES.indexOf(priority);
  return facts.toSorted(
    (a, b) => rankOf(a) - rankOf(b) || Number(a.source.at > b.source.at) - Number(a.source.at < b.source.at),
  );
}
