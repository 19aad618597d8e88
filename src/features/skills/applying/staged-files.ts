import { chmodSync, lstatSync, mkdirSync, readFileSync, readlinkSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { listFileNames, TEMPORARY_FILE, writeAtomically } from '../../../lib/files/files';
import { requireInside, resolveLinks } from '../../../lib/files/links';
import type { FileChange, FileState } from './pass-table';

/** Changes to a checkout's files, collected so that all are checked before the first is made. */
export class StagedFiles {
  private readonly planned = new Map<string, FileChange>();

  /** How many steps have changed something. */
  count = 0;

  /** `checkout` is a real path. */
  constructor(private readonly checkout: string) {}

  /** In the order in which to make them. */
  get changes(): FileChange[] {
    return [...this.planned.values()].filter(({ before, after }) => !isSameState(before, after));
  }

  stateOf(file: string): FileState {
    const planned = this.planned.get(file);
    return planned ? planned.after : readFileState(file);
  }

  read(file: string): Buffer | undefined {
    const state = this.stateOf(file);
    return state?.type === 'file' ? Buffer.from(state.bytes, 'latin1') : undefined;
  }

  /** Refuses a file that a link would put outside `within`. */
  write(within: string, file: string, content: string | Buffer, newMode?: number): void {
    requireInside(within, file);
    const real = resolveLinks(file);
    const old = this.stateOf(real);
    this.makeFolder(dirname(real));
    this.set(real, {
      type: 'file',
      bytes: Buffer.from(content).toString('latin1'),
      mode: old?.type === 'file' ? old.mode : newMode,
    });
  }

  link(path: string, folder: string): void {
    this.set(path, { type: 'link', to: relative(dirname(path), folder) });
  }

  /** A link is removed, and never followed. */
  remove(path: string): void {
    for (const entry of this.entriesIn(path)) this.remove(entry);
    this.set(path, undefined);
  }

  entriesIn(folder: string): string[] {
    if (this.stateOf(folder)?.type !== 'folder') return [];
    const planned = [...this.planned.keys()].filter((path) => dirname(path) === folder);
    return [...new Set([...listFileNames(folder).map((name) => join(folder, name)), ...planned])].filter((path) =>
      this.stateOf(path),
    );
  }

  private makeFolder(folder: string): void {
    if (this.stateOf(folder)) return;
    this.makeFolder(dirname(folder));
    this.set(folder, { type: 'folder' });
  }

  private set(path: string, after: FileState): void {
    const before = this.planned.has(path) ? this.planned.get(path)?.before : readFileState(path);
    if (!isSameState(this.stateOf(path), after)) this.count++;
    // A folder is made before what is in it, and removed after.
    this.planned.delete(path);
    this.planned.set(path, { path: relative(this.checkout, path), before, after });
  }
}

export function readFileState(path: string): FileState {
  const stats = statsOf(path);
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return { type: 'link', to: readlinkSync(path) };
  if (stats.isDirectory()) return { type: 'folder' };
  return { type: 'file', bytes: stats.isFile() ? readFileSync(path, 'latin1') : '', mode: stats.mode };
}

function statsOf(path: string) {
  try {
    return lstatSync(path);
  } catch {
    return undefined; // It is missing, or a file stands where one of its folders should.
  }
}

export function isSameState(one: FileState, other: FileState): boolean {
  const content = (state: FileState) => (state?.type === 'file' ? state.bytes : state?.type === 'link' ? state.to : '');
  return one?.type === other?.type && content(one) === content(other);
}

/** A folder that has gained files of somebody else's stays. */
export function writeFileState(path: string, state: FileState): void {
  const [folder, now] = [dirname(path), readFileState(path)];
  for (const name of listFileNames(folder)) {
    if (name !== basename(path) && name.replace(TEMPORARY_FILE, '') === basename(path)) rmSync(join(folder, name));
  }
  if (isSameState(now, state)) return;
  if (state?.type === 'file') {
    writeAtomically(path, Buffer.from(state.bytes, 'latin1'));
    if (state.mode !== undefined) chmodSync(path, state.mode);
  } else if (state?.type === 'folder') mkdirSync(path);
  // Windows lets anybody make a junction, and only some users a link.
  else if (state?.type === 'link') symlinkSync(state.to, path, 'junction');
  else if (now?.type !== 'folder') rmSync(path);
  else if (listFileNames(path).length === 0) rmdirSync(path);
}
