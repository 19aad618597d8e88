import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { takeStart } from '../text/display';

const RENAME_TRIES = 20;
const RENAME_PAUSE_MS = 25;

export function readIfPresent(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}

export function listFileNames(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder).sort() : [];
  } catch {
    return [];
  }
}

/** The files at any depth whose names match, sorted. Links to folders are not followed, since they may form a loop. */
export function findFiles(folder: string, name: RegExp): string[] {
  return listFileNames(folder).flatMap((entry) => {
    const path = join(folder, entry);
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return findFiles(path, name);
    return name.test(entry) ? [path] : [];
  });
}

/** A Markdown file that is no README, index or hidden file. */
export const MARKDOWN_DOCUMENT_NAME = /^(?!readme\.|[_.]).*\.md$/i;

/** The name of the file that `writeAtomically` leaves behind if its process is killed. */
export const TEMPORARY_FILE = /\.\d+\.tmp$/;

/** Replaces a file so that no reader sees half of it. The file keeps its mode, and a symlink to it stays a symlink. */
export function writeAtomically(file: string, content: string | Buffer, newFileMode?: number): void {
  const existing = statSync(file, { throwIfNoEntry: false });
  const target = existing ? realpathSync(file) : readLinkTarget(file);
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, content, { mode: newFileMode });
    if (existing) chmodSync(temporary, existing.mode);
    renameOver(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Windows refuses while any program has the target open, as another hook or a virus scanner has for a moment. */
export function renameOver(from: string, to: string): void {
  for (let tries = 1; ; tries++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      const isInUse = ['EPERM', 'EBUSY', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (process.platform !== 'win32' || !isInUse || tries === RENAME_TRIES) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RENAME_PAUSE_MS);
    }
  }
}

export function isLink(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** For a file that does not exist yet: the target if `file` is a symlink, or else `file`. */
function readLinkTarget(file: string): string {
  return isLink(file) ? resolve(dirname(file), readlinkSync(file)) : file;
}

/** Relative to the first folder that holds it, with forward slashes. Undefined for a path outside them all. */
export function pathWithin(folders: string[], path: string): string | undefined {
  const candidates = isAbsolute(path) ? folders.map((folder) => relative(folder, path)) : [path];
  const inside = candidates.find((candidate) => candidate.split(sep)[0] !== '..' && !isAbsolute(candidate));
  return inside && takeStart(inside, 500).replaceAll(sep, '/');
}
