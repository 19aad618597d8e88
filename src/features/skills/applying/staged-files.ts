import fs from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { listFileNames, TEMPORARY_FILE, writeAtomically } from '../../../lib/files/files';
import { requireInside, resolveLinks } from '../../../lib/files/links';
import type { FileChange, FileState } from './pass-table';

/** File changes held in memory, so that all are checked before the first is written. Reads see the staged state. */
export class StagedFiles {
  private readonly planned = new Map<string, FileChange>();

  changeCount = 0;

  /** `checkout` must have no link in it. */
  constructor(private readonly checkout: string) {}

  /** In the order in which they must be written. */
  get changes(): FileChange[] {
    return [...this.planned.values()].filter(({ before, after }) => !isSameState(before, after));
  }

  readState(file: string): FileState {
    const planned = this.planned.get(file);
    return planned ? planned.after : readFileState(file);
  }

  read(file: string): Buffer | undefined {
    const state = this.readState(file);
    return state?.type === 'file' ? Buffer.from(state.bytes, 'latin1') : undefined;
  }

  /** Refuses a file that a link would put outside `within`. */
  write(within: string, file: string, content: string | Buffer, newMode?: number): void {
    requireInside(within, file);
    const real = resolveLinks(file);
    const old = this.readState(real);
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
    for (const entry of this.listEntries(path)) this.remove(entry);
    this.set(path, undefined);
  }

  listEntries(folder: string): string[] {
    if (this.readState(folder)?.type !== 'folder') return [];
    const planned = [...this.planned.keys()].filter((path) => dirname(path) === folder);
    return [...new Set([...listFileNames(folder).map((name) => join(folder, name)), ...planned])].filter((path) =>
      this.readState(path),
    );
  }

  private makeFolder(folder: string): void {
    if (this.readState(folder)) return;
    this.makeFolder(dirname(folder));
    this.set(folder, { type: 'folder' });
  }

  private set(path: string, after: FileState): void {
    const before = this.planned.has(path) ? this.planned.get(path)?.before : readFileState(path);
    if (!isSameState(this.readState(path), after)) this.changeCount++;
    // A folder is made before what is in it, and removed after.
    this.planned.delete(path);
    this.planned.set(path, { path: relative(this.checkout, path), before, after });
  }
}

export function readFileState(path: string): FileState {
  let stats: fs.Stats;
  try {
    stats = fs.lstatSync(path);
  } catch {
    return undefined; // It is missing, or one of its parent folders is a file.
  }
  if (stats.isSymbolicLink()) return { type: 'link', to: fs.readlinkSync(path) };
  if (stats.isDirectory()) return { type: 'folder' };
  return { type: 'file', bytes: stats.isFile() ? fs.readFileSync(path, 'latin1') : '', mode: stats.mode };
}

export function isSameState(one: FileState, other: FileState): boolean {
  const content = (state: FileState) => (state?.type === 'file' ? state.bytes : state?.type === 'link' ? state.to : '');
  return one?.type === other?.type && content(one) === content(other);
}

/** Also deletes temporary files that an interrupted write left. A folder is removed only if it is empty. */
export function writeFileState(path: string, state: FileState): void {
  const [folder, now] = [dirname(path), readFileState(path)];
  for (const name of listFileNames(folder)) {
    if (name !== basename(path) && name.replace(TEMPORARY_FILE, '') === basename(path)) fs.rmSync(join(folder, name));
  }
  if (isSameState(now, state)) return;
  if (state?.type === 'file') {
    writeAtomically(path, Buffer.from(state.bytes, 'latin1'));
    if (state.mode !== undefined) fs.chmodSync(path, state.mode);
  } else if (state?.type === 'folder') fs.mkdirSync(path);
  // On Windows a symbolic link needs a privilege, and a junction does not.
  else if (state?.type === 'link') fs.symlinkSync(state.to, path, 'junction');
  else if (now?.type !== 'folder') fs.rmSync(path);
  else if (listFileNames(path).length === 0) fs.rmdirSync(path);
}
