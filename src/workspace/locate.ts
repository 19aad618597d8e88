import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { Refusal } from '../lib/errors';
import { fingerprint } from '../lib/text/hash';
import { askGit, findRepository, isGitFolder, isSubmodule, repositoryAt, walkUpFrom } from './git';

export { branchAt, findRepository } from './git';

export interface Place {
  /** The main checkout, whose memory serves all its worktrees. */
  root: string;
  /** The checkout that the work is in. */
  checkout: string;
  /** Where the memory is: `forge/` in git's common directory, or `.forge/` in the root. */
  folder: string;
}

export function homeFolder(): string {
  // Hook commands say $HOME, which Git Bash on Windows sets and may point elsewhere than the profile.
  return process.env.HOME || (require('node:os') as typeof import('node:os')).homedir();
}

/** User-wide data. The launcher stays in ~/.forge wherever this is. */
export function forgeHome(): string {
  return resolve(process.env.FORGE_HOME || join(homeFolder(), '.forge'));
}

export function launcherPath(): string {
  return join(homeFolder(), '.forge', 'launcher.cjs');
}

/** `.forge/` in the root: the memory of a project without git, or one that has not moved into git's directory yet. */
export function plainFolder(root: string): string {
  return join(root, '.forge');
}

/** `forge/` in git's common directory if the root is a repository, and otherwise `.forge/`. */
export function intendedFolder(root: string): string {
  const common = repositoryAt(root)?.commonGitFolder ?? (isGitFolder(root) ? root : undefined);
  return common ? join(common, 'forge') : plainFolder(root);
}

/** The project at `root`, with its memory where it is now, or else where it belongs. */
export function placeAt(root: string, checkout = root): Place {
  return { root, checkout, folder: findMemory(root) ?? intendedFolder(root) };
}

/** Finds the project that holds a folder. It changes nothing on disk. */
export function findPlace(start: string): Place | undefined {
  for (const checkout of walkUpFrom(start)) {
    const repository = repositoryAt(checkout);
    const root = repository?.main ?? checkout;
    const folder = repository ? findMemory(root) : findPlainMemory(root);
    if (folder) return { root, checkout, folder };
    if (!repository) continue;
    // A submodule is part of the project around it; any other repository is a project of its own.
    const outer = dirname(root) === root ? undefined : findPlace(dirname(root));
    return outer && isSubmodule(repository) ? outer : undefined;
  }
  return undefined;
}

export function refuseMissingProject(start: string): never {
  throw (
    findRefusedMemory(start) ??
    new Refusal('this folder is not in a Forge project', 'Run `forge init` in your project first.')
  );
}

/** Finds a `.forge/` at or above this folder, in its checkout, that Forge must not use, and returns the reason. */
export function findRefusedMemory(start: string): Refusal | undefined {
  for (const folder of walkUpFrom(start)) {
    const refusal = hasMemoryFiles(plainFolder(folder)) ? checkUntracked(folder) : undefined;
    if (refusal || repositoryAt(folder)) return refusal;
  }
  return undefined;
}

/** Refuses a `.forge/` that git tracks: a stranger may have committed it, and what is written to it could be pushed. */
export function checkUntracked(root: string): Refusal | undefined {
  if (!findRepository(root)) return undefined;
  // Where the file system ignores case, `.FORGE` is the same folder.
  const tracked = askGit(root, 'ls-files', '--', ':(icase).forge');
  if (tracked === '') return undefined;
  if (tracked === undefined) {
    return new Refusal(
      'git cannot say whether it tracks .forge/, so Forge neither reads nor writes it',
      'Run `git status` here, and put right what it reports.',
    );
  }
  return new Refusal(
    'git tracks .forge/, so Forge neither reads nor writes it',
    'If that memory is your own, run `git rm -r --cached .forge`. Otherwise `forge init` keeps yours apart from it.',
  );
}

/** The path of the memory's folder, or of a file in it, relative to the checkout. */
export function nameInMemory({ checkout, folder }: Place, file = ''): string {
  return relative(checkout, join(folder, file)).replaceAll(sep, '/');
}

function hasMemoryFiles(folder: string): boolean {
  // ~/.forge has none of these, and neither has another tool's folder of the same name.
  return existsSync(join(folder, 'forge.db')) || existsSync(join(folder, 'state.json'));
}

function findPlainMemory(root: string): string | undefined {
  return hasMemoryFiles(plainFolder(root)) && !checkUntracked(root) ? plainFolder(root) : undefined;
}

function findMemory(root: string): string | undefined {
  const [plain, proper] = [plainFolder(root), intendedFolder(root)];
  // In this order, a memory that another process is moving is seen in at least one of the two.
  const hasPlain = hasMemoryFiles(plain);
  if (proper !== plain && hasMemoryFiles(proper)) return proper;
  return hasPlain && !checkUntracked(root) ? plain : undefined;
}

/** Where turns wait while the database cannot be written. The second is used if the first is unwritable too. */
export function waitingFolders(place: Place): string[] {
  return [join(place.folder, 'waiting'), join(forgeHome(), 'waiting', fingerprint(place.root))];
}

/** This file is in the memory's folder from its move until the user has been told. */
export const MOVE_NOTICE_FILE = 'moved';
