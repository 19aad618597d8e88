// Codex keeps a thread in sessions/YYYY/MM/DD/rollout-<time>-<thread>.jsonl, and moves it to archived_sessions/.
// Going back to an earlier turn starts another file for the thread, whose name ends in _<its own id>.
import { basename, dirname, join, resolve } from 'node:path';
import { findFiles, listFileNames } from '../../lib/files/files';
import { homeFolder } from '../../workspace/locate';

const FOLDER_NAMES = ['sessions', 'archived_sessions'];
const FILE_NAME = /^rollout-.*-([0-9a-f-]{36})(?:_([0-9a-f-]{36}))?\.jsonl$/;
const RECENT_DAYS = 7;

export function codexHome(): string {
  return resolve(process.env.CODEX_HOME || join(homeFolder(), '.codex'));
}

export function listSessionFolders(): string[] {
  return FOLDER_NAMES.map((name) => join(codexHome(), name));
}

/** The thread's latest file. A hook calls this, so it looks only at the last few days on which Codex was used. */
export function findRecentFile(threadId: string): string | undefined {
  const listLast = (folder: string) =>
    listFileNames(folder)
      .slice(-RECENT_DAYS)
      .map((name) => join(folder, name));
  const months = listLast(join(codexHome(), 'sessions')).flatMap(listLast).slice(-2);
  const days = months.flatMap(listLast).slice(-RECENT_DAYS);
  const files = days.flatMap((day) => listFileNames(day).map((name) => join(day, name)));
  return files.findLast((file) => FILE_NAME.exec(basename(file))?.[1] === threadId);
}

/** The files that the same thread had before this one. They may have been copied together to any folder. */
export function listEarlierFiles(path: string): string[] {
  const [, threadId, ownId] = FILE_NAME.exec(basename(path)) ?? [];
  if (!ownId) return [];
  const folder = dirname(path);
  const isInDayFolder = /\d{4}[\\/]\d\d[\\/]\d\d$/.test(folder);
  const files = findFiles(isInDayFolder ? join(folder, '../../..') : folder, FILE_NAME);
  return files.filter((file) => {
    const [, thread, id = ''] = FILE_NAME.exec(basename(file)) ?? [];
    // Ids start with their time. The time in a name is local, and has only whole seconds.
    return thread === threadId && id < ownId;
  });
}
