import { realpathSync } from 'node:fs';
import { countActiveFacts, lessonFacts } from '../../facts/tables/facts';
import { daysSince, formatDay, formatLocalTime, today } from '../../lib/text/display';
import { fingerprint } from '../../lib/text/hash';
import { readSetting, saveSetting } from '../../store/meta';
import type { Project } from '../../workspace/open';
import type { Lesson } from './formats/lesson';
import { listLessonFiles, MIN_AGE_DAYS } from './lesson-files';

const ENOUGH_LESSONS = 3;
// A session's start must not wait for a large folder to be read.
const MAX_FILES = 40;

interface Watch {
  /** The day and the lessons of the last look, and of the last notice. */
  looked: string;
  told: string;
  /** The lessons that the last pass placed or left, which are no news: facts by id, and files by their path's fingerprint. */
  passedOver: string[];
}

/** One line for the user when enough new lessons are ready: once a day, or when more have become so. */
export function buildDistillNotice(project: Project): string | undefined {
  const { db, checkout } = project;
  const files = listLessonFiles(checkout);
  const looked = fingerprint([today(), countActiveFacts(db, 'lesson'), ...files].join());
  const watch = readSetting<Watch>(db, 'distill');
  if (watch.looked === looked) return undefined;

  const passedOver = new Set(watch.passedOver);
  const paths = files.filter((path) => !passedOver.has(fingerprint(path)));
  const facts = lessonFacts(db).filter(
    ({ id, source }) => !passedOver.has(id) && daysSince(formatDay(formatLocalTime(source.at))) >= MIN_AGE_DAYS,
  );
  const fresh = new Set(facts.map(({ id }) => id));
  if (paths.length > 0 && paths.length + fresh.size >= ENOUGH_LESSONS) {
    const { surveyFiles, splitByReadiness } = require('./survey.cjs') as typeof import('./survey');
    const found = surveyFiles(realpathSync(checkout), paths.slice(-MAX_FILES));
    for (const { factId } of found.lessons) fresh.delete(factId ?? '');
    for (const { path } of splitByReadiness(found, MIN_AGE_DAYS).ready) fresh.add(path);
  }
  const told = fingerprint([today(), ...fresh].join());
  saveSetting(db, 'distill', { ...watch, looked, told });
  if (fresh.size < ENOUGH_LESSONS || told === watch.told) return undefined;
  return `${fresh.size}${paths.length > MAX_FILES ? ' or more' : ''} lessons are ready to become skills: run \`forge distill\`.`;
}

export function saveSeenLessons({ db }: Project, lessons: Lesson[]): void {
  const passedOver = lessons.flatMap(({ path, factId }) => [fingerprint(path), factId ?? []].flat());
  saveSetting(db, 'distill', { passedOver } satisfies Partial<Watch>);
}
