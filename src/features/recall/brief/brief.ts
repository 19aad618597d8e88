import { BRIEF_FOOTER, BRIEF_TITLE } from '../../../facts/extract/brief-marks';
import type { Fact, Kind, Severity } from '../../../facts/facts';
import { describeFinishedTask, formatItemText } from '../../../facts/format';
import { FULL_REQUEST } from '../../../facts/notes/request';
import type { QuotedTurn } from '../../../facts/turns/exchanges';
import { toOneLine } from '../../../lib/text/controls';
import { shorten } from '../../../lib/text/display';
import { formatChangeLines } from './changes';
import { buildFactSections, chooseFacts } from './fact-sections';
import { formatHeading, type Section, splitIntoParts } from './parts';
import {
  buildEarlierSection,
  buildRecordSection,
  chooseTurns,
  EARLIER_HEADING,
  formatLeftOut,
  RECORD_HEADING,
  type SessionRecord,
} from './record';
import { formatSessionLines, type SessionState } from './session';
import { buildPlanSection, buildWorkSections, type WorkState } from './work';

/** In UTF-16 code units, which is what the client counts. */
export const LIMITS = { compaction: 27_000, start: 9000, subagent: 2000 } as const;
export type Occasion = keyof typeof LIMITS;

/** What one hook prints at most, unless its host says otherwise. Claude Code drops a hook's output at 10,001. */
export const PART_LIMIT = 9000;
/** Room for the request, where the work stood, and a few facts. */
export const MIN_LIMIT = 3000;

export const SUBAGENT_KINDS: readonly Kind[] = ['constraint', 'rejection', 'lesson', 'decision'];

export interface BriefInput {
  occasion: Occasion;
  /** For all parts together. */
  limit: number;
  partLimit?: number;
  asksForNotes: boolean;
  name: string;
  now: string;
  branch: string | null;
  /** Enough active facts to fill the brief, out of `factCount`. */
  facts: Fact[];
  factCount: number;
  /** The ids of the facts that the agent has from its instruction files, which neither of those includes. */
  loaded?: string[];
  tensions: { id: string; severity: Severity; facts: [Fact, Fact] }[];
  /** Facts of any status that changed since the session began, newest first. */
  changed: Fact[];
  /** For a new session: when the one before it began. */
  changedSince?: string;
  /** The session whose work goes on: the reader's own, or the one that it takes over from. */
  sessionId?: string;
  /** After a compaction or a resume. */
  session?: SessionState;
  /** What other sessions have left. */
  work?: WorkState;
  /** After a compaction. */
  record?: SessionRecord;
  /** At a session's start: the likeliest turns of earlier sessions, best first. */
  earlier?: QuotedTurn[];
}

export interface Brief {
  /** One for each hook that has something to print. */
  parts: string[];
  /** All the parts. */
  text: string;
  /** The ids of the facts in it. */
  shown: string[];
  /** The ids of the facts that it need not give, because the agent has them from its instruction files. */
  loaded: string[];
  quoteCount: number;
  leftOut: number;
}

const INTRODUCTION = 'What the user has said in this project. Their newer words take precedence.';
const SEARCH_HINT = `The tool forge_search, or ${BRIEF_FOOTER}, finds anything said.`;
// The part's number, the line on what is left out, and the blank line between two parts.
const FRAME_CHARACTERS = 75;
// However many facts there are, the session's prompts keep this share if they need it.
const RECORD_SHARE = 0.4;

export function composeBrief(input: BriefInput): Brief {
  const { limit, record, branch, loaded = [] } = input;
  const title = `${BRIEF_TITLE} of "${shorten(toOneLine(input.name), 60)}"`;
  const request = input.asksForNotes ? `\n${FULL_REQUEST}\n` : '';
  const partCount = Math.ceil(limit / (input.partLimit ?? PART_LIMIT));
  const partRoom =
    Math.floor(limit / partCount) - title.length - INTRODUCTION.length - SEARCH_HINT.length - FRAME_CHARACTERS;
  const room = partCount * partRoom - request.length;

  const status = trimToFit(buildStatusSections(input), room / 2);
  const recordFrames = record ? partCount * formatHeading(RECORD_HEADING).length : 0;
  const wanted = record ? measureSections([buildRecordSection(record.turns)]) + recordFrames : 0;
  const reader = { now: input.now, branch, sessionId: input.sessionId };
  const facts = chooseFacts(
    input.facts,
    room - measureSections(status) - Math.min(wanted, room * RECORD_SHARE),
    reader,
  );
  let factSections = buildFactSections(facts, branch);
  const left = room - measureSections([...status, ...factSections]);
  const turns = record ? chooseTurns(record, left - recordFrames) : [];
  const plan = buildPlanSection(record ? undefined : input.work?.own?.plan, left);
  const earlierRoom = left - measureSections([plan]) - formatHeading(EARLIER_HEADING).length;
  const earlier = buildEarlierSection(input.earlier ?? [], earlierRoom);

  const layOutBodies = (breaksFreely: boolean) => {
    const sections = [...factSections, ...status, plan, buildRecordSection(turns), earlier];
    return splitIntoParts(sections, partRoom - request.length, partRoom, breaksFreely);
  };
  let bodies = layOutBodies(false);
  if (bodies.length > partCount) bodies = layOutBodies(true);
  // Some room is lost at the end of each part, so the lowest-ranked lines may still have to go.
  while (bodies.length > partCount && (turns.pop() ?? facts.pop())) {
    if (turns.length === 0) factSections = buildFactSections(facts, branch);
    bodies = layOutBodies(true);
  }

  const leftOut = input.factCount - facts.length;
  const closing = formatLeftOut(leftOut, (record?.total ?? 0) - turns.length);
  const parts = bodies.map((body, index) => {
    const heading = `${title}${bodies.length > 1 ? `, part ${index + 1} of ${bodies.length}` : ''}${index === 0 ? request : ''}`;
    if (body) return `${heading}\n${INTRODUCTION}${body}\n\n${closing} ${SEARCH_HINT}`;
    return request && `${heading}\nNothing ${loaded.length > 0 ? 'else ' : ''}is remembered yet. ${SEARCH_HINT}`;
  });
  return {
    parts,
    text: parts.join('\n\n'),
    shown: facts.map(({ id }) => id),
    loaded,
    quoteCount: turns.length + earlier.lines.length,
    leftOut,
  };
}

/** The most room that the record can get beside these facts. */
export function estimateRecordRoom(facts: Fact[], limit: number): number {
  return Math.max(limit * RECORD_SHARE, limit - facts.reduce((sum, { text }) => sum + text.length, 0));
}

/** The sections on recent changes, tensions and the session. The most important come last. */
function buildStatusSections(input: BriefInput): Section[] {
  const { occasion, session, work, changed, changedSince, tensions } = input;
  const finished = changed.filter(({ state, status }) => state === 'done' && status === 'resolved').slice(0, 5);
  return [
    {
      heading: 'Just finished',
      lines: finished.map(({ text, id }) => `- ${formatItemText(describeFinishedTask(text), 100)} [${id}]`),
    },
    {
      heading: 'Changed since the last session began',
      lines: changedSince ? formatChangeLines(changed, input.facts, changedSince) : [],
    },
    {
      heading: 'Tensions, not yet resolved',
      lines: tensions.slice(0, occasion === 'subagent' ? 2 : 5).map(formatTension),
    },
    ...(work ? buildWorkSections(work, input) : []),
    { heading: 'Where this session stood', lines: session ? formatSessionLines(session) : [] },
  ];
}

/** Drops lines of the first sections until all fit. Only a lowered limit makes that necessary. */
function trimToFit(sections: Section[], room: number): Section[] {
  for (const { lines } of sections) while (lines.length > 0 && measureSections(sections) > room) lines.pop();
  return sections;
}

function measureSections(sections: Section[]): number {
  return sections.reduce(
    (sum, { heading, lines }) =>
      sum + (lines.length > 0 ? formatHeading(heading).length + lines.join('\n').length + 1 : 0),
    0,
  );
}

function formatTension({ id, severity, facts: [older, newer] }: BriefInput['tensions'][number]): string {
  return `- Tension ${id}, ${severity}: "${formatItemText(older.text, 110)}" (${older.id}) against "${formatItemText(newer.text, 110)}" (${newer.id})`;
}
