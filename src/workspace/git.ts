// Reads git's files directly where their format is simple, since starting git slows a hook down.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readIfPresent } from '../lib/files/files';

const GIT_TIMEOUT_MS = 5000;
// Git sets these variables for its own hooks. They would make it answer for another repository or index.
const REDIRECTING_VARIABLE = /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|\w+_PATHSPECS)$/;

export interface Repository {
  checkout: string;
  /** The main checkout, or the common directory if git knows of none, as with a bare repository. */
  main: string;
  gitFolder: string;
  commonGitFolder: string;
}

/** What git prints, or undefined if it fails. Not execa: loading it would take longer than the rest of a hook. */
export function askGit(cwd: string, ...args: string[]): string | undefined {
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTING_VARIABLE.test(name)));
  const { status, stdout } = spawnSync('git', args, { cwd, env, timeout: GIT_TIMEOUT_MS, windowsHide: true });
  return status === 0 ? stdout.toString().replace(/\r?\n$/, '') : undefined;
}

export function findRepository(start: string): Repository | undefined {
  for (const folder of walkUpFrom(start)) {
    const repository = repositoryAt(folder);
    if (repository) return repository;
  }
  return undefined;
}

export function repositoryAt(checkout: string): Repository | undefined {
  const marker = join(checkout, '.git');
  if (!existsSync(marker)) return undefined;
  const pointer = statSync(marker).isFile() ? readIfPresent(marker)?.slice('gitdir:'.length).trim() : undefined;
  const gitFolder = pointer ? resolve(checkout, pointer) : marker;
  if (!existsSync(join(gitFolder, 'HEAD'))) return undefined;
  const common = pointer && readIfPresent(join(gitFolder, 'commondir'))?.trim();
  if (!common) return { checkout, main: checkout, gitFolder, commonGitFolder: gitFolder };
  const commonGitFolder = resolve(gitFolder, common);
  return { checkout, main: findMainCheckout(commonGitFolder), gitFolder, commonGitFolder };
}

function findMainCheckout(commonGitFolder: string): string {
  if (basename(commonGitFolder) === '.git') return dirname(commonGitFolder);
  // A submodule's settings name its checkout.
  const config = join(commonGitFolder, 'config');
  const named =
    /^\s*worktree\s*=/im.test(readIfPresent(config) ?? '') &&
    askGit(commonGitFolder, 'config', '--file', config, 'core.worktree');
  return resolve(commonGitFolder, named || '.');
}

export function isGitFolder(folder: string): boolean {
  return ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(folder, name)));
}

export function isSubmodule({ main }: Repository): boolean {
  return Boolean(askGit(main, 'rev-parse', '--show-superproject-working-tree'));
}

export function branchAt(folder: string): string | null {
  const repository = findRepository(folder);
  if (!repository) return null;
  const plain = /^ref: refs\/heads\/(.+)/.exec(readIfPresent(join(repository.gitFolder, 'HEAD')) ?? '')?.[1];
  if (plain === undefined) return findRebasedBranch(repository.gitFolder);
  // With reftable, HEAD is a placeholder that names this branch.
  if (plain !== '.invalid') return plain.trim();
  return askGit(repository.checkout, 'branch', '--show-current') || null;
}

/** HEAD is detached during a rebase, but the work is still that branch's. */
function findRebasedBranch(gitFolder: string): string | null {
  const [name] = ['rebase-merge', 'rebase-apply'].flatMap(
    (state) => readIfPresent(join(gitFolder, state, 'head-name')) ?? [],
  );
  return /^refs\/heads\/(.+)/.exec(name ?? '')?.[1]?.trim() ?? null;
}

export function* walkUpFrom(start: string): Generator<string> {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}
