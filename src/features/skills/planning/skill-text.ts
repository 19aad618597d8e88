// Writes a skill's description and body from its lessons' own words, with no model.
import { formatItemText } from '../../../facts/format';
import { capitalise, shorten } from '../../../lib/text/display';
import { keepLettersAndDigits } from '../../../lib/text/terms';
import type { Lesson } from '../formats/lesson';
import { HISTORY_HEADINGS, replaceSentence } from './conflicts';
import { contradicts, parseAdvice } from './contradiction';
import { rankTopics } from './themes';

const DESCRIPTION_TOPICS = 6;
// Less than the format allows, so that later lessons have room for their topics.
const DESCRIPTION_CHARACTERS = 380;
const MAX_FAILURES = 10;

export function nameTheme(lessons: Lesson[]): string {
  return rankTopics(lessons)[0]?.replaceAll('-', ' ') ?? 'this project';
}

/** The description is all that the agent sees before it decides to load a skill. */
export function formatDescription(lessons: Lesson[]): string {
  const topics = rankTopics(lessons)
    .slice(0, DESCRIPTION_TOPICS)
    .map((topic) => topic.replaceAll('-', ' '));
  const missions = [...new Set(lessons.map(describeMission).filter(Boolean))];
  const when = `Use when a task involves ${new Intl.ListFormat('en', { type: 'disjunction' }).format(topics) || 'this project'}, before changing anything.`;
  const origin = missions.length > 0 ? ` Learned from: ${missions.join('; ')}.` : '';
  return shorten(`This project's lessons about ${nameTheme(lessons)}. ${when}${origin}`, DESCRIPTION_CHARACTERS);
}

/** The lesson's mission, or empty if it only repeats a takeaway, as it does in a lesson from the memory. */
export function describeMission({ mission, takeaways }: Lesson): string {
  const isTakeaway = takeaways.some((takeaway) =>
    keepLettersAndDigits(takeaway).startsWith(keepLettersAndDigits(mission)),
  );
  return isTakeaway ? '' : mission.replace(/\.$/, '');
}

export function formatBody(title: string, lessons: Lesson[]): string {
  const introduction =
    'Earlier sessions learned this the hard way. Any file in `references/` beside this one holds more.';
  return `# ${capitalise(title)}\n\n${introduction}\n\n${formatAdvice(lessons)}`;
}

/** Lists each takeaway once, oldest first, then the failures and the advice that newer lessons overruled. */
export function formatAdvice(lessons: Lesson[]): string {
  const overruled = findOverruledAdvice(lessons).map(({ older }) => older);
  const takeaways = sortOldestFirst(lessons).flatMap((lesson) => lesson.takeaways);
  const current = takeaways.map((text) =>
    overruled.reduce((rest, older) => replaceSentence(rest, older, ''), text).trim(),
  );
  return [
    formatSection('What to do', current.filter(Boolean)),
    formatSection(HISTORY_HEADINGS.failures, lessons.flatMap(({ failures }) => failures).slice(-MAX_FAILURES)),
    formatSection(HISTORY_HEADINGS.replaced, overruled),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Finds advice that a newer lesson contradicts, unless a still newer one gives it again. */
export function findOverruledAdvice(lessons: Lesson[]): { older: string; newer: string }[] {
  const dated = sortOldestFirst(lessons).flatMap((lesson) =>
    lesson.takeaways.flatMap(parseAdvice).map((advice) => ({ lesson, advice })),
  );
  return dated.flatMap(({ lesson, advice }, index) => {
    const later = dated.slice(index + 1).filter((other) => other.lesson !== lesson);
    const last = later.findLast((other) => other.advice.text === advice.text || contradicts(other.advice, advice));
    return last && last.advice.text !== advice.text ? { older: advice.text, newer: last.advice.text } : [];
  });
}

function sortOldestFirst(lessons: Lesson[]): Lesson[] {
  return lessons.toSorted((a, b) => a.date.localeCompare(b.date) || a.path.localeCompare(b.path));
}

export function formatSection(heading: string, items: string[]): string {
  const distinct = [...new Map(items.map((item) => [keepLettersAndDigits(item) || item, item])).values()];
  return distinct.length > 0 ? `## ${heading}\n\n${distinct.map(formatListItem).join('\n')}` : '';
}

function formatListItem(markdown: string): string {
  const [lead = '', ...details] = markdown.split('\n');
  return [`- ${formatItemText(lead, lead.length)}`, ...details.map((line) => line && `  ${line}`)].join('\n');
}
