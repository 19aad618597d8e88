import { realpathSync } from 'node:fs';
import { countActiveFacts, lessonFacts } from '../../store/facts';
import { readSetting, saveSetting } from '../../store/meta';
import { DAY_MS, today } from '../../text/display';
import { fingerprint } from '../../text/hash';
import { nameOf, type Project } from '../open';
import { lessonFilesIn, MIN_AGE_DAYS } from './lesson-files';

const ENOUGH_LESSONS = 3;

interface Watch {
  /** The day and the lessons of the last look, and of the last notice. */
  looked?: string;
  told?: string;
  /** The lessons that the last pass left, which are no news. */
  passedOver?: string[];
}

/** One line for the user when enough new lessons are ready: once a day, or when more have become so. */
export function distillNotice(project: Project): string | undefined {
  const { db, checkout } = project;
  const files = lessonFilesIn(checkout);
  const looked = fingerprint([today(), countActiveFacts(db, 'lesson'), ...files].join());
  const watch = readSetting<Watch>(db, 'distill');
  if (watch.looked === looked) return undefined;

  const facts = lessonFacts(db);
  const old = facts.filter(({ source }) => Date.now() - Date.parse(source.at) > (MIN_AGE_DAYS - 1) * DAY_MS);
  let fresh: string[] = [];
  if (files.length + old.length >= ENOUGH_LESSONS) {
    const { survey, select } = require('./survey.cjs') as typeof import('./survey');
    const { ready } = select(survey(realpathSync(checkout), nameOf(project), old), MIN_AGE_DAYS);
    fresh = ready.map(({ path }) => fingerprint(path)).filter((mark) => !watch.passedOver?.includes(mark));
  }
  const told = fingerprint([today(), ...fresh].join());
  saveSetting(db, 'distill', { ...watch, looked, told });
  if (fresh.length < ENOUGH_LESSONS || told === watch.told) return undefined;
  return `${fresh.length} lessons are ready to become skills: run \`forge distill\`.`;
}

export function notePassedOver({ db }: Project, paths: string[]): void {
  saveSetting(db, 'distill', { passedOver: paths.map(fingerprint) } satisfies Watch);
}
