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

/** Where the memory is kept without git, and where it lies until it has moved into git's directory. */
export function plainFolder(root: string): string {
  return join(root, '.forge');
}

/** Where the memory of a project belongs. */
export function intendedFolder(root: string): string {
  const common = repositoryAt(root)?.commonGitFolder ?? (isGitFolder(root) ? root : undefined);
  return common ? join(common, 'forge') : plainFolder(root);
}

/** The project at `root`, with its memory where it is now, or else where it belongs. */
export function placeAt(root: string, checkout = root): Place {
  return { root, checkout, folder: findMemory(root) ?? intendedFolder(root) };
}

/** The project around a folder. Changes nothing; `findAndUpgradePlace` also moves a memory to where it belongs. */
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

/** Why a `.forge/` at or above this folder, in its checkout, is left alone. */
export function findRefusedMemory(start: string): Refusal | undefined {
  for (const folder of walkUpFrom(start)) {
    const refusal = holdsMemory(plainFolder(folder)) ? checkUntracked(folder) : undefined;
    if (refusal || repositoryAt(folder)) return refusal;
  }
  return undefined;
}

/** A `.forge/` that git tracks may be anyone's, and what is written to it may reach anyone. Undefined if it is safe. */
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

/** The memory's folder, or a file in it, as a message names it. */
export function nameInMemory({ checkout, folder }: Place, file = ''): string {
  return relative(checkout, join(folder, file)).replaceAll(sep, '/');
}

function holdsMemory(folder: string): boolean {
  // ~/.forge has none of these, and neither has another tool's folder of the same name.
  return existsSync(join(folder, 'forge.db')) || existsSync(join(folder, 'state.json'));
}

function findPlainMemory(root: string): string | undefined {
  return holdsMemory(plainFolder(root)) && !checkUntracked(root) ? plainFolder(root) : undefined;
}

function findMemory(root: string): string | undefined {
  const [plain, proper] = [plainFolder(root), intendedFolder(root)];
  // In this order, a memory that another process is moving is seen in at least one of the two.
  const hasPlain = holdsMemory(plain);
  if (proper !== plain && holdsMemory(proper)) return proper;
  return hasPlain && !checkUntracked(root) ? plain : undefined;
}

/** Beside the database, or under FORGE_HOME when the project's folder cannot be written. */
export function waitingFolders(place: Place): string[] {
  return [join(place.folder, 'waiting'), join(forgeHome(), 'waiting', fingerprint(place.root))];
}

/** A file in the memory, from its move until the user has heard of that. */
export const MOVE_NOTICE_FILE = 'moved';
