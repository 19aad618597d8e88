// What git knows of a repository's branches. Its files are read directly, unless the repository uses reftable.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../lib/files/files';
import { askGit, findRepository } from './git';

const LOGGED_RENAME = /(\d+)(?: [+-]\d{4}|\})\t[Bb]ranch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)/g;

export interface Rename {
  from: string;
  to: string;
  /** Git keeps it to the second, and this is the end of that second. */
  at: string;
}

/** Returns a test of whether a branch exists now. */
export function makeBranchTest(checkout: string): (branch: string) => boolean {
  const gitFolder = findRepository(checkout)?.commonGitFolder;
  if (!gitFolder) return () => false;
  let listed: string | undefined;
  const listRefs = () =>
    usesReftable(gitFolder) ? askGit(checkout, 'show-ref', '--heads') : readIfPresent(join(gitFolder, 'packed-refs'));
  return (branch) => {
    const file = join(gitFolder, 'refs', 'heads', branch);
    if (existsSync(file) && statSync(file).isFile()) return true;
    listed ??= `${listRefs() ?? ''}\n`;
    return listed.includes(` refs/heads/${branch}\n`);
  };
}

/** The renames in the logs of all branches, oldest first. A log that has not changed since `sinceMs` may be left out. */
export function listRenames(checkout: string, sinceMs: number): Rename[] {
  const gitFolder = findRepository(checkout)?.commonGitFolder;
  if (!gitFolder) return [];
  const logs = usesReftable(gitFolder)
    ? askGit(checkout, 'log', '--walk-reflogs', '--branches', '--date=unix', '--format=%gd%x09%gs')
        ?.split('\n')
        .reverse()
    : readChangedFiles(join(gitFolder, 'logs', 'refs', 'heads'), sinceMs);
  return [...(logs ?? []).join('\n').matchAll(LOGGED_RENAME)]
    .map(([, seconds, from = '', to = '']) => ({ from, to, at: new Date(Number(seconds) * 1000 + 999).toISOString() }))
    .filter(({ from, to }) => from !== to)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

function readChangedFiles(folder: string, sinceMs: number): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile() && stats.ctimeMs >= sinceMs ? (readIfPresent(join(folder, name)) ?? []) : [];
  });
}

function usesReftable(gitFolder: string): boolean {
  return existsSync(join(gitFolder, 'reftable'));
}
