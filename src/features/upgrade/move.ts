import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { isLink, listFileNames } from '../../lib/files/files';
import type { Database } from '../../store/database';
import { isOnNetwork } from '../../store/journal';
import { withExclusiveLock } from '../../store/sole-use';
import {
  checkUntracked,
  intendedFolder,
  MOVE_NOTICE_FILE,
  type Place,
  placeAt,
  plainFolder,
} from '../../workspace/locate';
import { refreshRuntime } from '../../workspace/runtime';
import { mergeStore } from './merge';

const FORGE_FILE = /^(?:forge\.db|state\.json|(?:waiting|claims|private|moved|\.gitignore)$)/;
const DATABASE_FILE = /^forge\.db(?:-wal|-shm|-journal)?$/;

/** Moves an untracked `.forge/` into git's directory. It can be killed at any point, and the next call finishes it. */
export function moveMemory(place: Place): Place {
  const [from, to] = [plainFolder(place.root), intendedFolder(place.root)];
  try {
    if (place.folder === to && checkUntracked(place.root)) return place;
    // First, because hooks that run an older Forge would find no memory afterwards, and say nothing.
    refreshRuntime();
    if (place.folder === to) mergeLeftovers(from, place);
    else moveFolder(from, to);
  } catch {
    // Another process has moved it, or it cannot move now. `forge doctor` reports a folder that stays.
  }
  return placeAt(place.root, place.checkout);
}

export function moveFolder(from: string, to: string): void {
  writeFileSync(join(from, MOVE_NOTICE_FILE), '');
  chmodSync(from, 0o700);
  if (isLink(from)) {
    // The user keeps the memory elsewhere, and a relative link would break on the way.
    symlinkSync(realpathSync(from), to, 'junction');
    rmSync(from);
    return;
  }
  try {
    // A rename is atomic, and a session that has the database open goes on writing to the same files.
    renameSync(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    copyToOtherDisk(from, to);
    return;
  }
  restoreForeignFiles(to, from);
}

/** Other tools call their folder `.forge` too. Their files stay ignored by git, as they were. */
function restoreForeignFiles(memory: string, origin: string): void {
  const foreign = listFileNames(memory).filter((name) => !FORGE_FILE.test(name));
  if (foreign.length === 0) return;
  mkdirSync(origin, { recursive: true, mode: 0o700 });
  for (const name of listFileNames(memory).filter((other) => other === '.gitignore' || foreign.includes(other)))
    renameSync(join(memory, name), join(origin, name));
}

function copyToOtherDisk(from: string, to: string): void {
  const staging = `${to}.moving`;
  takeDatabase(from, (db) => {
    rmSync(staging, { recursive: true, force: true });
    mkdirSync(staging, { mode: 0o700 });
    for (const name of listFileNames(from).filter((other) => FORGE_FILE.test(other) && !DATABASE_FILE.test(other)))
      cpSync(join(from, name), join(staging, name), { recursive: true });
    db.run('VACUUM INTO ?', join(staging, 'forge.db'));
    if (!isOnNetwork(to))
      withExclusiveLock(join(staging, 'forge.db'), (copy) => copy.exec('PRAGMA journal_mode = WAL'));
    renameSync(staging, to);
  });
  emptyOldFolder(from, to);
}

/** An older Forge that was running during the move, or that ran after it, may have written to `.forge/` again. */
function mergeLeftovers(from: string, place: Place): void {
  // A move that was killed may have left a link to the memory itself.
  if (realpathSync(from) === realpathSync(place.folder)) {
    if (isLink(from)) rmSync(from);
    return;
  }
  if (existsSync(join(from, 'forge.db'))) {
    takeDatabase(from, (db) => {
      mergeStore(db, place);
    });
  }
  emptyOldFolder(from, place.folder);
}

/** Runs `copy` on the folder's database and then deletes it, so that no other process can write to it in between. */
function takeDatabase(folder: string, copy: (db: Database) => void): void {
  // Windows deletes no file that is open, here or in another process, so there the lock is neither possible nor needed.
  const deletesOpenFiles = process.platform !== 'win32';
  withExclusiveLock(join(folder, 'forge.db'), (db) => {
    copy(db);
    if (deletesOpenFiles) removeDatabase(folder);
  });
  if (!deletesOpenFiles) removeDatabase(folder);
}

function removeDatabase(folder: string): void {
  for (const name of listFileNames(folder).filter((other) => DATABASE_FILE.test(other))) rmSync(join(folder, name));
}

/** Moves the waiting turns, the `private` marker and the copies of damaged databases, and removes the rest of Forge's files. */
function emptyOldFolder(from: string, to: string): void {
  const turns = listFileNames(join(from, 'waiting')).map((name) => join('waiting', name));
  for (const name of [...turns, ...listFileNames(from).filter((other) => /^private$|\.damaged-/.test(other))]) {
    cpSync(join(from, name), join(to, `${name}.part`));
    renameSync(join(to, `${name}.part`), join(to, name));
    rmSync(join(from, name));
  }
  const hasForeignFiles = listFileNames(from).some((name) => !FORGE_FILE.test(name));
  // The .gitignore stays while it still hides another tool's files.
  const isObsolete = (name: string) =>
    /^state\.json|^(?:claims|moved)$/.test(name) || (name === '.gitignore' && !hasForeignFiles);
  for (const name of listFileNames(from).filter(isObsolete)) rmSync(join(from, name), { recursive: true });
  // These fail if a turn has arrived in the meantime, and the next call takes it.
  if (existsSync(join(from, 'waiting'))) rmdirSync(join(from, 'waiting'));
  if (!hasForeignFiles) rmdirSync(from);
}
