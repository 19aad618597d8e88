import { makePhrasePattern } from '../../../lib/text/terms';
import type { Lesson } from '../formats/lesson';
import { parseItems } from '../formats/markdown';
import type { Skill } from '../formats/skill';
import { type Advice, contradicts, parseAdvice } from './contradiction';

/** The sections under these headings describe the past, so their items are not read as advice. */
export const HISTORY_HEADINGS = { failures: 'What went wrong', references: 'References', replaced: 'No longer holds' };

const HISTORY = Object.values(HISTORY_HEADINGS).map((heading) => heading.toLowerCase());
/** Matches an item that `--resolve narrow` has already given an exception. */
const HAS_EXCEPTION = / Exception(?:, for work like "|: )/;

export interface Conflict {
  lesson: Lesson;
  skill: Skill;
  /** The lesson's sentence, and the skill's sentence that it contradicts. */
  takeaway: string;
  statement: string;
}

/** All the conflicts between one lesson and one skill. */
export type Dispute = [Conflict, ...Conflict[]];

/** Every choice changes the skill or cites its source lessons, so the skill must be one that Forge wrote. */
export function canResolve([{ skill }]: Dispute): boolean {
  return skill.authorship !== 'foreign';
}

export function listSkillAdvice({ body, references }: Skill): Advice[] {
  const items = [body, ...references].flatMap((markdown) => parseItems(markdown));
  const leads = items.filter(({ section }) => !HISTORY.includes(section)).map(({ lead }) => lead);
  return [...new Set(leads)].filter((lead) => !HAS_EXCEPTION.test(lead)).flatMap(parseAdvice);
}

export function findConflicts(lessons: Lesson[], skills: Skill[]): Conflict[] {
  if (lessons.length === 0) return [];
  const skillAdvice = skills.flatMap((skill) => listSkillAdvice(skill).map((advice) => ({ skill, advice })));
  return lessons.flatMap((lesson) => {
    const takeaways = lesson.takeaways.flatMap(parseAdvice);
    return skillAdvice.flatMap(({ skill, advice }) => {
      const against = takeaways.find((takeaway) => contradicts(takeaway, advice));
      return against ? { lesson, skill, takeaway: against.text, statement: advice.text } : [];
    });
  });
}

export function appendException(statement: string, takeaway: string, mission: string): string {
  const stop = /[.!?]\**$/.test(statement) ? '' : '.';
  return `${statement}${stop} Exception${mission ? `, for work like "${mission}"` : ''}: ${takeaway}`;
}

/** Replaces a sentence of advice, once in each section, and drops emptied items. History sections and quotations stay. */
export function replaceSentence(markdown: string, oldText: string, newText: string): string {
  const end = /\w$/.test(oldText) ? '(?![ \\t]*\\w)' : '';
  const sentence = new RegExp(`(?<!^>.*|[A-Za-z][ \\t]*)${makePhrasePattern(oldText).source}${end}`, 'gm');
  const sections = markdown.split(/(?=^#{1,6} )/m).map((section) => {
    const isHistory = HISTORY.includes(/^#+ (.*)/.exec(section)?.[1]?.trim().toLowerCase() ?? '');
    let hasNewText = section.includes(newText) && !oldText.includes(newText);
    if (isHistory || (hasNewText && newText.includes(oldText))) return section;
    const replaced = section.replace(sentence, () => {
      const text = hasNewText ? '' : newText;
      hasNewText = true;
      return text;
    });
    return replaced === section
      ? section
      : replaced.replace(/^[ \t]*(?:[-*+]|\d+[.)])[ \t]*(?:\[[ x]\])?[ \t]*\r?\n/gm, '');
  });
  return sections.join('');
}
