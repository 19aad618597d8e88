import {
  COMMITMENTS,
  type Fact,
  FIRM_CONFIDENCE,
  isAgentsNote,
  type Kind,
  PRIORITIES,
  type Severity,
} from '../memory/facts';
import { oneLine, shorten } from '../text/display';
import { BRIEF_FOOTER, BRIEF_TITLE } from './marks';
import type { Quote } from './quotes';
import { byDensity, ranked } from './rank';
import { changeLines, leftOutLine, quoteLines, type SessionState, sessionHeading, sessionLines } from './session';
import { factLine, itemText, workIn } from './wording';

/** In UTF-16 code units, which is what the client counts. It drops a hook's output at 10,001. */
export const LIMITS = { compaction: 9000, start: 6000, subagent: 2000 } as const;
export type Occasion = keyof typeof LIMITS;

export const SUBAGENT_KINDS: readonly Kind[] = ['constraint', 'rejection', 'lesson', 'decision'];

export interface BriefInput {
  occasion: Occasion;
  name: string;
  now: string;
  branch: string | null;
  /** Enough active facts to fill the brief, out of `factCount`. */
  facts: Fact[];
  factCount: number;
  tensions: { id: string; severity: Severity; facts: [Fact, Fact] }[];
  /** Facts of any status that changed since the session began, newest first. */
  changed: Fact[];
  session?: SessionState;
}

export interface Brief {
  text: string;
  /** The ids of the facts in it. */
  shown: string[];
  quoteCount: number;
  leftOut: number;
}

const HEADINGS: Record<Kind, string> = {
  goal: 'Goals',
  constraint: 'Rules the user set',
  rejection: 'Ruled out',
  lesson: 'Corrections and lessons',
  decision: 'Chosen',
  task: 'Pending tasks',
  exploration: 'Open questions',
};
const INFERRED_HEADING = 'Wishes and remarks that seem to last (less sure)';
const TEAM_HEADING = 'Shared by the team, in project-memory/facts/';
const AGENTS_HEADING = "The agent's own notes (not the user's words, and not rules)";
const QUOTES_HEADING = 'Earlier the user said (quotes, not rules)';
const INTRODUCTION = 'A record of what the user has said in this project. Their newer words take precedence.';
const FOOTER_ROOM = 140;
// However many older facts there are, the session's own facts keep this share, and after a compaction its words too.
const SESSION_SHARE = 0.35;
const QUOTE_SHARE = 0.15;
const TELLING_SCORE = 0.3;
const QUOTES_AT_START = 4;

export function composeBrief(input: BriefInput): Brief {
  const { occasion, session, branch } = input;
  const title = `${BRIEF_TITLE}: ${shorten(oneLine(input.name), 60)}\n${INTRODUCTION}`;
  const finished = input.changed.filter(({ state, status }) => state === 'done' && status === 'resolved').slice(0, 5);
  const finishedSection = section(
    'Just finished',
    finished.map(({ text, id }) => `- ${itemText(workIn(text), 100)} [${id}]`),
  );
  const closing = [
    section('Tensions, not yet resolved', input.tensions.slice(0, occasion === 'subagent' ? 2 : 5).map(tensionLine)),
    occasion === 'start' && session && !session.isOwn
      ? section('Changed since the last session began', changeLines(input.changed, session.startedAt))
      : '',
    session ? section(sessionHeading(session, branch), sessionLines(session)) : '',
  ];

  const room = LIMITS[occasion] - title.length - FOOTER_ROOM - finishedSection.length - closing.join('').length;
  const candidates = (session?.quotes ?? []).filter(({ text }) => !session?.request?.slice(0, 380).includes(text));
  const { facts, quotes } = fill(input, candidates, room);
  const under = (heading: string) =>
    section(
      heading,
      inReadingOrder(facts.filter((fact) => headingOf(fact) === heading)).map((fact) => factLine(fact, branch)),
    );
  const { goal, constraint, rejection, lesson, decision, task, exploration } = HEADINGS;
  const body = [
    ...[goal, constraint, rejection, lesson, decision, TEAM_HEADING, task].map(under),
    finishedSection,
    ...[exploration, INFERRED_HEADING, AGENTS_HEADING].map(under),
    ...closing,
    section(QUOTES_HEADING, quoteLines(quotes)),
  ].join('');

  const leftOut = input.factCount - facts.length;
  const footer = `${leftOutLine(leftOut, occasion === 'compaction' ? candidates.length - quotes.length : 0)} ${BRIEF_FOOTER} finds anything said; \`forge why <id>\` shows a source.`;
  return {
    text: body && `${title}${body}\n\n${footer}`,
    shown: facts.map(({ id }) => id),
    quoteCount: quotes.length,
    leftOut,
  };
}

function fill(
  { facts, now, branch, occasion, session }: BriefInput,
  quotes: Quote[],
  room: number,
): { facts: Fact[]; quotes: Quote[] } {
  let left = room;
  const opened = new Set<string>();
  const take = (heading: string, length: number, reserve: number) => {
    const cost = length + 1 + (opened.has(heading) ? 0 : section(heading, ['']).length);
    if (cost > left - reserve) return false;
    left -= cost;
    opened.add(heading);
    return true;
  };

  const isCompaction = occasion === 'compaction';
  const bestQuotes = byDensity(
    quotes,
    ({ score }) => score,
    ({ text }) => text,
  );
  const telling = bestQuotes.filter(({ score }) => score >= TELLING_SCORE);
  const forQuotes = isCompaction
    ? Math.min(
        room * QUOTE_SHARE,
        telling.reduce((sum, { text }) => sum + text.length + 5, 0),
      )
    : 0;
  // A subagent gets the rules, and no guesses.
  const eligible = occasion === 'subagent' ? facts.filter(({ confidence }) => confidence >= FIRM_CONFIDENCE) : facts;
  const best = byDensity(
    ranked(eligible, now),
    ({ worth }) => worth,
    ({ fact }) => fact.text,
  );

  const chosen = new Set<Fact>();
  const choose = (some: typeof best, reserve: number) => {
    for (const { fact } of some) {
      if (chosen.has(fact) || fact.text.length > left - reserve) continue;
      if (take(headingOf(fact), factLine(fact, branch).length, reserve)) chosen.add(fact);
    }
  };
  choose(
    best.filter(({ fact, worth }) => session && fact.source.sessionId === session.id && worth >= TELLING_SCORE),
    room * (1 - SESSION_SHARE),
  );
  choose(best, forQuotes);
  const wanted = isCompaction ? bestQuotes : telling.slice(0, QUOTES_AT_START);
  return { facts: [...chosen], quotes: wanted.filter(({ text }) => take(QUOTES_HEADING, text.length + 4, 0)) };
}

function headingOf(fact: Fact): string {
  if (isAgentsNote(fact)) return AGENTS_HEADING;
  if (fact.source.author) return TEAM_HEADING;
  return fact.confidence >= FIRM_CONFIDENCE ? HEADINGS[fact.kind] : INFERRED_HEADING;
}

/** Firmer decisions and more urgent tasks first; otherwise as they were said. */
function inReadingOrder(facts: Fact[]): Fact[] {
  const tier = ({ commitment = 'leaning', priority = 'normal' }: Fact) =>
    COMMITMENTS.indexOf(commitment) - PRIORITIES.indexOf(priority);
  return facts.toSorted(
    (a, b) => tier(a) - tier(b) || Number(a.source.at > b.source.at) - Number(a.source.at < b.source.at),
  );
}

function tensionLine({ id, severity, facts: [older, newer] }: BriefInput['tensions'][number]): string {
  return `- ${severity}: "${itemText(older.text, 110)}" (${older.id}) against "${itemText(newer.text, 110)}" (${newer.id}) [${id}]`;
}

function section(heading: string, lines: string[]): string {
  return lines.length > 0 ? `\n\n## ${heading}\n${lines.join('\n')}` : '';
}
