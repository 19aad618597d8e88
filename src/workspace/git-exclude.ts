import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { execaSync } from 'execa';
import { Refusal } from '../lib/errors';
import { readIfPresent, writeAtomically } from '../lib/files/files';
import { findRepository, type Place } from './locate';
import type { Step } from './step';

/** A file's path from the top of its checkout, which is the one in use or the main one. */
function nameInCheckout({ checkout, root }: Place, file: string): string {
  return relative(file.startsWith(checkout + sep) ? checkout : root, file).replaceAll(sep, '/');
}

function formatExcludeEntry(place: Place, file: string): string {
  return `\n# Added by forge init\n**/${nameInCheckout(place, file)}\n`;
}

function isIgnored(place: Place, file: string): boolean {
  const name = nameInCheckout(place, file);
  return gitSucceeds(file.slice(0, -name.length), 'check-ignore', '-q', '--', name);
}

function gitSucceeds(cwd: string, ...args: string[]): boolean {
  return execaSync('git', args, { cwd, reject: false }).exitCode === 0;
}

export function isTracked(file: string): boolean {
  return existsSync(file) && gitSucceeds(dirname(file), 'ls-files', '--error-unmatch', '--', basename(file));
}

export function refuseIfTracked(file: string): void {
  if (!isTracked(file)) return;
  const name = relative('.', file).replaceAll(sep, '/');
  throw new Refusal(
    `git tracks ${name}, so --local has nowhere to write`,
    `Run \`git rm --cached ${name}\` first, or leave out --local.`,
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
    (file) => list && !list.text.includes(formatExcludeEntry(place, file)) && !isIgnored(place, file),
  );
  if (!list || exposed.length === 0) return [];
  const entries = exposed.map((file) => formatExcludeEntry(place, file)).join('');
  const run = () => {
    mkdirSync(dirname(list.path), { recursive: true });
    // An earlier step may have added to it since this one was planned.
    writeAtomically(list.path, (readIfPresent(list.path) ?? '') + entries);
  };
  const note = `keeps ${exposed.map((file) => basename(file)).join(' and ')} out of git`;
  return [{ path: list.path, action: 'update', note, run }];
}

export function planGitExclusionRemoval(place: Place, files: string[]): Step[] {
  const list = readExcludeFile(place);
  const left = files.reduce((text, file) => text.replace(formatExcludeEntry(place, file), ''), list?.text ?? '');
  if (!list || left === list.text) return [];
  return [{ path: list.path, action: 'update', note: 'entry taken out', run: () => writeAtomically(list.path, left) }];
}
