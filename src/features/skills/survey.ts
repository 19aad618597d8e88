// Reads a checkout's lessons and skills. It is bundled apart, as dist/survey.cjs, so that a hook loads it only if needed.

import { join } from 'node:path';
import type { Fact } from '../../facts/facts';
import { readDocument } from '../../lib/files/documents';
import { findFiles, pathWithin } from '../../lib/files/files';
import { decodeText } from '../../lib/text/decode';
import { daysSince } from '../../lib/text/display';
import { describeReadError } from '../../lib/text/unreadable';
import { formatLessonFile, type Lesson, parseLesson } from './formats/lesson';
import { parseSkill, type Skill } from './formats/skill';
import { LESSONS_FOLDER, listLessonFiles } from './lesson-files';
import { findSkillTarget, listSkillFolders, type Target } from './target';

export interface Survey {
  /** Has no link in it. */
  checkout: string;
  target: Target;
  lessons: Lesson[];
  /** The lessons that are only in the memory so far: the text of each future file, by its path. */
  unwritten: Map<string, string>;
  skills: (Skill & { folder: string })[];
  unreadable: { path: string; problem: string }[];
}

/** Every lesson and skill of a checkout. Those of `facts` that have no file yet are added as lessons. */
export function surveyCheckout(checkout: string, projectName: string, facts: Fact[]): Survey {
  const paths = listLessonFiles(checkout);
  const survey = surveyFiles(checkout, paths);
  const { lessons, unwritten } = survey;
  const writtenIds = new Set(lessons.map(({ factId }) => factId));
  const taken = new Set(paths);
  for (const fact of facts.filter(({ id }) => !writtenIds.has(id))) {
    const { stem, text } = formatLessonFile(fact, projectName);
    let path = `${LESSONS_FOLDER}/${stem}.md`;
    for (let number = 2; taken.has(path); number++) path = `${LESSONS_FOLDER}/${stem}-${number}.md`;
    try {
      // Parsed from its future file, so that the lesson is the same before and after that is written.
      lessons.push(parseLesson(path, text));
      unwritten.set(path, text);
      taken.add(path);
    } catch {
      // A fact with no words, such as one of punctuation alone, makes no lesson.
    }
  }
  return survey;
}

/** Every skill of a checkout, and the lessons in these files. */
export function surveyFiles(checkout: string, paths: string[]): Survey {
  const unreadable: Survey['unreadable'] = [];
  const parseFile = <Result>(file: string, parse: (path: string, text: string) => Result): Result | undefined => {
    const path = pathWithin([checkout], file) ?? file;
    try {
      return parse(path, decodeText(readDocument(file)));
    } catch (error) {
      unreadable.push({ path, problem: describeReadError(error) });
      return undefined;
    }
  };
  const lessons = paths.flatMap((path) => parseFile(join(checkout, path), parseLesson) ?? []);

  const target = findSkillTarget(checkout);
  const skills = [...listSkillFolders(target)].map(([name, folder]) => {
    const source = parseFile(join(folder, 'SKILL.md'), (_, text) => text);
    const read = source === undefined ? undefined : parseFile(join(folder, 'SKILL.md'), () => parseSkill(name, source));
    const referenceFiles = findFiles(join(folder, 'references'), /\.md$/);
    const references = referenceFiles.map((file) => parseFile(file, (_, text) => text) ?? '');
    // A skill that is unreadable or outside the target counts as foreign, so Forge never changes it.
    // It still holds the lessons that it names, or a typo in it would give them a second skill.
    const skill = read ?? { ...parseSkill(name, '---\n---'), lessons: paths.filter((path) => source?.includes(path)) };
    const authorship = pathWithin([target.root], folder) === undefined ? 'foreign' : skill.authorship;
    return { ...skill, authorship, folder, references };
  });

  return { checkout, target, lessons, unwritten: new Map(), skills, unreadable };
}

/** The lessons that no skill holds yet, divided by their age. */
export function splitByReadiness({ lessons, skills }: Survey, minAge: number): { ready: Lesson[]; young: Lesson[] } {
  const held = new Set(skills.flatMap((skill) => skill.lessons));
  const unused = lessons.filter(({ path }) => !held.has(path));
  const isReady = ({ date }: Lesson) => daysSince(date) >= minAge;
  return { ready: unused.filter(isReady), young: unused.filter((lesson) => !isReady(lesson)) };
}
