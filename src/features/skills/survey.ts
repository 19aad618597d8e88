// The entry point of dist/survey.cjs, which a session's start loads only when lessons may have become ready.

import { join } from 'node:path';
import type { Fact } from '../../facts/facts';
import { readDocument } from '../../lib/files/documents';
import { findFiles, pathWithin } from '../../lib/files/files';
import { decodeText } from '../../lib/text/decode';
import { daysSince, formatLocalTime } from '../../lib/text/display';
import { describeReadError } from '../../lib/text/unreadable';
import { formatLessonFile, type Lesson, parseLesson } from './formats/lesson';
import { parseSkill } from './formats/skill';
import { LESSONS_FOLDER, listLessonFiles } from './lesson-files';
import type { SkillWithReferences } from './planning/conflicts';
import { findSkillTarget, listSkillFolders, type Target } from './target';

export interface Survey {
  /** A real path. */
  checkout: string;
  target: Target;
  lessons: Lesson[];
  /** The text of each lesson that is only in the memory so far, by the path that it would get. */
  unwritten: Map<string, string>;
  skills: (SkillWithReferences & { folder: string })[];
  unreadable: { path: string; problem: string }[];
}

/** Every lesson and skill of a checkout. `facts` are the memory's own lessons. */
export function surveyCheckout(checkout: string, projectName: string, facts: Fact[]): Survey {
  const paths = listLessonFiles(checkout);
  const found = surveyFiles(checkout, paths);
  const { lessons, unwritten } = found;
  const written = new Set(lessons.map(({ factId }) => factId));
  const taken = new Set(paths);
  for (const fact of facts.filter(({ id }) => !written.has(id))) {
    const [date = '', time = ''] = formatLocalTime(fact.source.at).split(' ');
    const { stem, text } = formatLessonFile(fact, projectName, date, time);
    let path = `${LESSONS_FOLDER}/${stem}.md`;
    for (let number = 2; taken.has(path); number++) path = `${LESSONS_FOLDER}/${stem}-${number}.md`;
    try {
      // Read as its file will be, so that writing it out changes nothing.
      lessons.push(parseLesson(path, text));
      unwritten.set(path, text);
      taken.add(path);
    } catch {
      // A fact that is only punctuation, say, teaches nothing.
    }
  }
  return found;
}

/** Every skill of a checkout, and the lessons in these files. */
export function surveyFiles(checkout: string, paths: string[]): Survey {
  const unreadable: Survey['unreadable'] = [];
  const attempt = <Result>(file: string, parse: (path: string, text: string) => Result): Result | undefined => {
    const path = pathWithin([checkout], file) ?? file;
    try {
      return parse(path, decodeText(readDocument(file)));
    } catch (error) {
      unreadable.push({ path, problem: describeReadError(error) });
      return undefined;
    }
  };
  const lessons = paths.flatMap((path) => attempt(join(checkout, path), parseLesson) ?? []);

  const target = findSkillTarget(checkout);
  const skills = [...listSkillFolders(target)].map(([name, folder]) => {
    const read = attempt(join(folder, 'SKILL.md'), (_, text) => parseSkill(name, text));
    const references = findFiles(join(folder, 'references'), /\.md$/).map(
      (file) => attempt(file, (_, text) => text) ?? '',
    );
    // What cannot be read, or lies elsewhere, is left alone like anybody else's skill.
    const skill = read ?? parseSkill(name, '---\n---');
    const authorship = pathWithin([target.root], folder) === undefined ? 'foreign' : skill.authorship;
    return { ...skill, authorship, folder, references };
  });

  return { checkout, target, lessons, unwritten: new Map(), skills, unreadable };
}

/** The lessons that no skill holds yet, divided by their age. */
export function splitByReadiness({ lessons, skills }: Survey, minAge: number): { ready: Lesson[]; young: Lesson[] } {
  const held = new Set(skills.flatMap((skill) => skill.lessons));
  const free = lessons.filter(({ path }) => !held.has(path));
  const isReady = ({ date }: Lesson) => daysSince(date) >= minAge;
  return { ready: free.filter(isReady), young: free.filter((lesson) => !isReady(lesson)) };
}
