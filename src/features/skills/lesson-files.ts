import { join } from 'node:path';
import { findFiles, MARKDOWN_DOCUMENT_NAME, pathWithin } from '../../lib/files/files';

export const LESSONS_FOLDER = 'project-memory/lesson-learned';
/** A new lesson may turn out to be wrong, so it is distilled only after this many days. */
export const MIN_AGE_DAYS = 7;

/** Returns paths from the checkout's root, oldest folder first. */
export function listLessonFiles(checkout: string): string[] {
  return findFiles(join(checkout, LESSONS_FOLDER), MARKDOWN_DOCUMENT_NAME).flatMap(
    (file) => pathWithin([checkout], file) ?? [],
  );
}
