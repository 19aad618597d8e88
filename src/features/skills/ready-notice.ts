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

/** Stored in the `distill` setting. */
interface NoticeState {
  /** Fingerprints of the day and the lessons, as of the last check and of the last notice. */
  looked: string;
  told: string;
  /** The lessons that the last pass saw, which do not count as new: facts' ids, and fingerprints of files' paths. */
  passedOver: string[];
}

/** Tells the user that enough new lessons are ready: at most once a day, unless more have become ready. */
export function buildDistillNotice(project: Project): string | undefined {
  const { db, checkout } = project;
  const files = listLessonFiles(checkout);
  const looked = fingerprint([today(), countActiveFacts(db, 'lesson'), ...files].join());
  const state = readSetting<NoticeState>(db, 'distill');
  if (state.looked === looked) return undefined;

  const passedOver = new Set(state.passedOver);
  const paths = files.filter((path) => !passedOver.has(fingerprint(path)));
  const facts = lessonFacts(db).filter(
    ({ id, source }) => !passedOver.has(id) && daysSince(formatDay(formatLocalTime(source.at))) >= MIN_AGE_DAYS,
  );
  const newLessons = new Set(facts.map(({ id }) => id));
  if (paths.length > 0 && paths.length + newLessons.size >= ENOUGH_LESSONS) {
    const { surveyFiles, splitByReadiness } = require('./survey.cjs') as typeof import('./survey');
    const found = surveyFiles(realpathSync(checkout), paths.slice(-MAX_FILES));
    for (const { factId } of found.lessons) newLessons.delete(factId ?? '');
    for (const { path } of splitByReadiness(found, MIN_AGE_DAYS).ready) newLessons.add(path);
  }
  const told = fingerprint([today(), ...newLessons].join());
  saveSetting(db, 'distill', { ...state, looked, told });
  if (newLessons.size < ENOUGH_LESSONS || told === state.told) return undefined;
  return `${newLessons.size}${paths.length > MAX_FILES ? ' or more' : ''} lessons are ready to become skills: run \`forge distill\`.`;
}

export function saveSeenLessons({ db }: Project, lessons: Lesson[]): void {
  const passedOver = lessons.flatMap(({ path, factId }) => [fingerprint(path), factId ?? []].flat());
  saveSetting(db, 'distill', { passedOver } satisfies Partial<NoticeState>);
}
