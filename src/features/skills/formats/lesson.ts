import type { Fact } from '../../../facts/facts';
import { redact } from '../../../lib/secrets/redact';
import { toOneLine } from '../../../lib/text/controls';
import { formatLocalTime, shorten, slugify } from '../../../lib/text/display';
import {
  formatMarkdown,
  parseMarkdown,
  readIsoDate,
  readListField,
  readTextField,
} from '../../../lib/text/front-matter';
import { Unreadable } from '../../../lib/text/unreadable';
import { type Item, parseItems } from './markdown';

const MAX_LEAD_CHARACTERS = 1000;
const MAX_DETAIL_CHARACTERS = 4000;
const MISSION_CHARACTERS = 120;
// Headings in order of preference. The first that has items supplies the takeaways.
const ADVICE = [
  /take-? ?aways?|^\W*(?:key )?lessons?(?: learned)?\W*$/,
  /^\W*(?:steering|(?:course )?corrections)/,
  /^\W*(?:decisions|deviations|trade-?offs)/,
  /^\W*what worked/,
];
const FAILURES = /^\W*(?:what failed|frustrations)/;
const MISSION = /^\W*mission/;
const SECTIONS = [...ADVICE, FAILURES, MISSION, /open question/];

export interface Lesson {
  /** From the repository's root. */
  path: string;
  date: string;
  mission: string;
  tags: string[];
  /** Each is Markdown: one line, followed by any lists, code or tables that belong to it. */
  takeaways: string[];
  failures: string[];
  /** Set if the lesson was written from a fact in the memory. */
  factId: string | undefined;
}

export function parseLesson(path: string, text: string): Lesson {
  const { fields, body } = parseMarkdown(text);
  const type = readTextField(fields.type)?.toLowerCase() ?? 'lesson';
  if (type !== 'lesson') throw new Unreadable(`its type is "${shorten(toOneLine(type), 30)}", not lesson`);
  // Never the file's own time, which a clone resets.
  const date = readIsoDate(fields, 'date', text) ?? findDateInPath(path);
  if (!date) throw new Unreadable('it needs a date, written as YYYY-MM-DD');

  const items = parseItems(redact(body), (title) => SECTIONS.some((known) => known.test(title)));
  const listUnder = (heading: RegExp) => items.filter(({ section }) => heading.test(section)).map(formatTakeaway);
  const failures = listUnder(FAILURES);
  const takeaways = [...ADVICE.map(listUnder), failures, listUnder(/^$/)].find((found) => found.length > 0);
  if (!takeaways) throw new Unreadable('it has nothing under Takeaways, or under any other heading of a lesson');

  const mission = toOneLine(redact(readTextField(fields.mission) ?? listUnder(MISSION)[0] ?? ''));
  const project = normaliseTag(readTextField(fields.project) ?? '');
  return {
    path,
    date,
    mission: shorten(mission, MISSION_CHARACTERS),
    tags: readTags(fields.tags).filter((tag) => tag !== project),
    takeaways,
    failures: takeaways === failures ? [] : failures,
    factId: readTextField(fields.forge_fact),
  };
}

function findDateInPath(path: string): string | undefined {
  return path.match(/\d{4}-\d\d-\d\d/g)?.find((day) => new Date(day).toJSON()?.startsWith(day));
}

function formatTakeaway({ lead, details }: Item): string {
  const kept = details.map((detail) =>
    detail.length > MAX_DETAIL_CHARACTERS ? '(The lesson file has more.)' : detail,
  );
  return [shorten(lead, MAX_LEAD_CHARACTERS), ...kept].join('\n\n');
}

/** Text with no commas is split at spaces. */
function readTags(value: unknown): string[] {
  const tags = readListField(typeof value === 'string' && !/[,;]/.test(value) ? value.split(/\s+/) : value);
  return [...new Set(tags.map(normaliseTag))].filter(Boolean);
}

function normaliseTag(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('-');
}

/** Returns a lesson file's text, which quotes no turn, and its path below the lessons' folder without `.md`. */
export function formatLessonFile(fact: Fact, project: string): { stem: string; text: string } {
  const [date = '', time = ''] = formatLocalTime(fact.source.at).split(' ');
  const path = fact.appliesTo?.path;
  const text = toOneLine(path && !fact.text.includes(path) ? `In ${path}: ${fact.text}` : fact.text);
  const reason = fact.reason && !text.includes(fact.reason) ? ` (${toOneLine(fact.reason)})` : '';
  const mission = shorten(text, MISSION_CHARACTERS);
  const fields = { type: 'lesson', mode: 'session', capture_mode: 'notable', date, time_started: time };
  const more = { project, mission, agent: 'claude-code', tags: [], forge_fact: fact.id };
  const repeats =
    fact.mentions > 1 ? `## Steering & Course Corrections\n\n- This had to be said ${fact.mentions} times.\n\n` : '';
  const file = formatMarkdown({ ...fields, ...more }, `\n\n${repeats}## Takeaways\n\n- ${text}${reason}\n`);
  const stem = `${date}/session-${time.replace(':', '')}-${slugify(text) || fact.id}`;
  // A YAML 1.1 reader would take an unquoted 14:30 for a number.
  return { stem, text: file.replace(`\ntime_started: ${time}\n`, `\ntime_started: "${time}"\n`) };
}
