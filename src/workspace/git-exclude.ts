import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { execaSync } from 'execa';
import { Refusal } from '../lib/errors';
import { readIfPresent, writeAtomically } from '../lib/files/files';
import { findRepository, type Place } from './locate';
import type { Step } from './step';

/** A settings file's path from the top of its checkout, which starts with `.claude/` or `.codex/`. */
const nameInCheckout = (file: string) =>
  /\.(?:claude|codex)\/(?!.*\/\.(?:claude|codex)\/).*/.exec(file.replaceAll(sep, '/'))?.[0] ?? file;
const formatExcludeEntry = (file: string) => `\n# Added by forge init\n**/${nameInCheckout(file)}\n`;

function runGitCheck(file: string, ...args: string[]): boolean {
  const options = { cwd: file.slice(0, -nameInCheckout(file).length), reject: false };
  return execaSync('git', [...args, '--', nameInCheckout(file)], options).exitCode === 0;
}

export function isTracked(file: string): boolean {
  return existsSync(file) && runGitCheck(file, 'ls-files', '--error-unmatch');
}

export function refuseIfTracked(file: string): void {
  if (!isTracked(file)) return;
  throw new Refusal(
    `git tracks ${nameInCheckout(file)}, so --local has nowhere to write`,
    `Run \`git rm --cached ${nameInCheckout(file)}\` first, or leave out --local.`,
  );
}

function readExcludeFile(place: Place): { path: string; text: string } | undefined {
  const repository = findRepository(place.checkout);
  const path = repository && join(repository.commonGitFolder, 'info', 'exclude');
  return path ? { path, text: readIfPresent(path) ?? '' } : undefined;
}

/** Adds files to `.git/info/exclude`, which unlike `.gitignore` is never tracked. */
export function planGitExclusion(place: Place, files: string[]): Step[] {
  const list = readExcludeFile(place);
  const exposed = files.filter(
    (file) => list && !list.text.includes(formatExcludeEntry(file)) && !runGitCheck(file, 'check-ignore', '-q'),
  );
  if (!list || exposed.length === 0) return [];
  const run = () => {
    mkdirSync(dirname(list.path), { recursive: true });
    // An earlier step may have added to it since this one was planned.
    writeAtomically(list.path, (readIfPresent(list.path) ?? '') + exposed.map(formatExcludeEntry).join(''));
  };
  const note = `keeps ${exposed.map((file) => basename(file)).join(' and ')} out of git`;
  return [{ path: list.path, action: 'update', note, run }];
}

export function planGitExclusionRemoval(place: Place, files: string[]): Step[] {
  const list = readExcludeFile(place);
  const left = files.reduce((text, file) => text.replace(formatExcludeEntry(file), ''), list?.text ?? '');
  if (!list || left === list.text) return [];
  return [{ path: list.path, action: 'update', note: 'entry taken out', run: () => writeAtomically(list.path, left) }];
}
