// Turns the options of `remember` and `edit` into a fact's scope.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { cutLimitPhrases } from '../../facts/extract/limit-phrases';
import { normalisePath, toScope } from '../../facts/extract/limits';
import type { Scope } from '../../facts/facts';
import { Refusal } from '../../lib/errors';
import { pathWithin } from '../../lib/files/files';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { makeBranchTest } from '../../workspace/branches';
import { branchAt, type Place } from '../../workspace/locate';

/** False takes a limit away, and an option that is left out changes nothing. */
export interface ScopeOptions {
  path?: string | false;
  /** True stands for the branch that is checked out. */
  branch?: string | boolean;
  personal?: boolean;
}

/** `current` with the options applied. A relative path is looked for from `cwd`, and then from the checkout's root. */
export function applyScopeOptions(place: Place, current: Scope, options: ScopeOptions, cwd = place.checkout): Scope {
  const { path, branch, personal = current.personal } = options;
  const appliesTo = {
    ...current.appliesTo,
    ...(path !== undefined && { path: path === false ? undefined : requirePath(place, path, cwd) }),
    ...(branch !== undefined && { branch: branch === false ? undefined : requireBranch(place, branch) }),
  };
  return { appliesTo, personal };
}

/** The scope that a fact's own words give it. A limit that no scope can express stays in its text. */
export function readScopeFromWords({ checkout }: Place, text: string): Scope {
  const branch = branchAt(checkout);
  const limits = { text, ...cutLimitPhrases(text, branch) };
  return toScope(limits, branch) ?? toScope({ ...limits, branch: undefined }, branch) ?? {};
}

/** Undefined for the checkout's root, which is no limit. */
function requirePath({ checkout, root }: Place, given: string, cwd: string): string | undefined {
  const written = given
    .trim()
    .replaceAll('\\', '/')
    .replace(/\/\*{1,2}$/, '');
  const named = `"${shorten(toOneLine(given), 80)}"`;
  const found = [cwd, checkout].map((folder) => resolve(folder, written)).find(existsSync);
  if (!found || !written)
    throw new Refusal(
      `this project has no folder or file ${named}`,
      "Give one that exists, from the repository's root.",
    );
  const inside = pathWithin([checkout, root], found);
  if (inside === undefined)
    throw new Refusal(`${named} is outside this project`, 'Give a path inside it, or --global for all your projects.');
  return normalisePath(inside);
}

function requireBranch({ checkout }: Place, given: string | true): string {
  const current = branchAt(checkout);
  if (given === true) {
    if (current) return current;
    throw new Refusal('no branch is checked out here', 'Check one out, or give its name to --branch.');
  }
  const name = given.trim().replace(/^refs\/heads\//, '');
  if (name === current || (!name.includes('..') && makeBranchTest(checkout)(name))) return name;
  throw new Refusal(
    `this repository has no branch "${shorten(toOneLine(given), 80)}"`,
    '`git branch` shows the names. --branch with no name means the one that is checked out.',
  );
}
