import { fixedTerms, type Position, positionOf } from '../memory/position';
import { relationOf } from '../memory/relation';
import { coverage, shared } from '../text/terms';
import type { Lesson } from './lesson';
import { itemsOf } from './markdown';
import type { Skill } from './skill';

/** Marks a line whose conflict has been settled by keeping both sides. */
export const EXCEPTION = ' Exception';
/** What stands under these tells of the past, and gives no advice. */
export const HISTORY_HEADINGS = { failures: 'What went wrong', references: 'References', replaced: 'No longer holds' };

const SAME_SUBJECT = 0.4;
const LIGHT_VERBS = 'run wrap put add write inside within prefer avoid stop';

/** A skill with the text of each file under its references/, by name. */
export interface SkillInFull extends Skill {
  references: Record<string, string>;
}

export interface Conflict {
  lesson: Lesson;
  skill: SkillInFull;
  takeaway: string;
  /** The skill's line that the takeaway goes against. */
  statement: string;
}

export interface Advice {
  text: string;
  positions: Position[];
}

export function adviceOf(text: string): Advice {
  const sentences = text.replaceAll('**', '').split(/(?<=[.!;:])\s+|\s+[—–]\s+/);
  return { text, positions: sentences.map((part) => positionOf({ kind: 'constraint', text: part, confidence: 1 })) };
}

export function adviceIn({ body, references }: SkillInFull): Advice[] {
  const past = Object.values(HISTORY_HEADINGS).map((heading) => heading.toLowerCase());
  return [body, ...Object.values(references)]
    .flatMap(itemsOf)
    .filter(({ headings, text }) => !text.includes(EXCEPTION) && !headings.some((heading) => past.includes(heading)))
    .map(({ text }) => adviceOf(text));
}

export function contradicts(newer: Advice, older: Advice): boolean {
  return newer.positions.some((one) => older.positions.some((other) => areOpposed(one, other)));
}

function areOpposed(newer: Position, older: Position): boolean {
  if (shared(newer.terms, older.terms).length === 0) return false;
  const relation = relationOf(newer, older, false);
  if (relation === 'updates' || (relation === 'opposes' && newer.negative === older.negative)) return true;
  if (newer.negative === older.negative) return false;
  if ([newer, older].some(({ sentence }) => sentence.hasWord('without unless until except'))) return false;
  const [ban, advice] = newer.negative ? [newer, older] : [older, newer];
  if (relation === 'opposes' && ban.opposes.some(({ whole, names }) => whole && names.length > 0)) return true;
  // Each having a word of its own ("unit tests", "integration tests") means two cases, and no conflict.
  const [banned = [], advised = []] = [ban, advice].map(({ terms }) =>
    terms.filter((term) => !fixedTerms(LIGHT_VERBS).includes(term)),
  );
  const [least, most] = [coverage(banned, advised), coverage(advised, banned)].sort();
  return most === 1 && (least ?? 0) >= SAME_SUBJECT && (relation === 'opposes' || banned.length > 1);
}

export function conflictsBetween(lessons: Lesson[], skills: SkillInFull[]): Conflict[] {
  if (lessons.length === 0) return [];
  const held = skills.map((skill) => ({ skill, statements: adviceIn(skill) }));
  return lessons.flatMap((lesson) =>
    lesson.takeaways
      .map(adviceOf)
      .flatMap((takeaway) =>
        held.flatMap(({ skill, statements }) =>
          statements
            .filter((statement) => contradicts(takeaway, statement))
            .map(({ text }) => ({ lesson, skill, takeaway: takeaway.text, statement: text })),
        ),
      ),
  );
}
