import { join } from 'node:path';
import { DOCUMENT, filesUnder, pathWithin } from '../../lib/files/files';

export const LESSONS_FOLDER = 'project-memory/lesson-learned';
/** A lesson may turn out to be wrong, so it waits this many days. */
export const MIN_AGE_DAYS = 7;

/** Their paths from the checkout's root, oldest folder first. */
export function lessonFilesIn(checkout: string): string[] {
  return filesUnder(join(checkout, LESSONS_FOLDER), DOCUMENT).flatMap((file) => pathWithin([checkout], file) ?? []);
}
