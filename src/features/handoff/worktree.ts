import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { mainCheckout, mentionsLauncher } from '../../hosts/settings/files';
import { findInstalledHosts, LAUNCHES, SETUPS } from '../../hosts/setups';
import { Refusal } from '../../lib/errors';
import { listFileNames } from '../../lib/files/files';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { makeBranchTest } from '../../workspace/branches';
import { askGit, branchAt, findRepository } from '../../workspace/git';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import { buildEnvironment } from './programs';
import type { Handoff } from './records';

type Location = Pick<Handoff, 'branch' | 'base' | 'worktree'>;

interface ListedWorktree {
  path: string;
  branch: string | undefined;
  isHalfMade: boolean;
}

/** Decides where the agent will work, and changes nothing. A new branch starts from `origin`, if that still exists. */
export function planWorktree(place: Place, branch: string, origin: string | undefined): Location {
  const { root, checkout } = place;
  if (!findRepository(root) && !findRepository(checkout))
    throw new Refusal('a hand-off needs a git repository', 'Run `git init`, and make a first commit.');
  if (branch.startsWith('-') || branch === '@' || askGit(checkout, 'check-ref-format', '--branch', branch) !== branch)
    throw new Refusal(`"${shorten(toOneLine(branch), 60)}" is not a branch name`, 'Give one such as fix/login.');
  const head = askGit(checkout, 'rev-parse', '--verify', '--quiet', 'HEAD');
  const base = origin && makeBranchTest(checkout)(origin) ? origin : head && (branchAt(checkout) ?? head);
  if (!base) throw new Refusal('this branch has no commit for a worktree to start from', 'Make a first commit.');
  const existing = findWorktree(place, branch)?.path;
  if (existing && [root, checkout].some((folder) => realpathSync(folder) === existing))
    throw new Refusal(
      `${branch} is checked out in ${existing}, and the agent needs a worktree of its own`,
      'Name another branch, or leave it out for a new one.',
    );
  return { branch, base, worktree: existing ?? chooseFolder(root, branch) };
}

/** Creates the worktree, unless it is there. */
export function createWorktree(place: Place, location: Location, attemptsLeft = 3): void {
  const { branch, base, worktree } = location;
  const existing = findWorktree(place, branch);
  if (existing?.isHalfMade)
    throw new Refusal(
      `git has not finished making the worktree ${existing.path}`,
      'If it is no longer running, remove that with `git worktree remove -f -f`.',
    );
  if (existing?.path === worktree) return;
  const git = (...args: string[]) =>
    execaSync('git', args, { cwd: place.checkout, env: buildEnvironment(), extendEnv: false, reject: false });
  // Git still lists a worktree whose folder was deleted, and would refuse its branch.
  const deleted = listWorktrees(place).find((listed) => listed.branch === branch && !existsSync(listed.path));
  if (deleted) git('worktree', 'remove', deleted.path);
  const isLocal = makeBranchTest(place.checkout);
  // Git makes a local branch of a remote's by itself.
  const isKnown = isLocal(branch) || git('for-each-ref', `refs/remotes/*/${branch}`).stdout !== '';
  const start = isLocal(base) ? `refs/heads/${base}` : base;
  const words = isKnown ? [worktree, branch] : ['--no-track', '-b', branch, worktree, start];
  const { failed, stderr } = git('worktree', 'add', '--quiet', ...words);
  // Git fails if it reads the files of another worktree at the moment when they are being made.
  if (failed && stderr.includes('/commondir') && attemptsLeft > 1) createWorktree(place, location, attemptsLeft - 1);
  else if (failed) throw new Refusal(`git made no worktree: ${shorten(toOneLine(stderr), 300)}`, 'Put that right.');
}

/** Gives the worktree the hooks that it lacks because they are uncommitted, or were installed with `--local`. */
export function installMissingHooks(place: Place, worktree: string): void {
  const target = { ...place, checkout: worktree };
  for (const { name } of findInstalledHosts(place)) {
    const scope = SETUPS[name].installedScope(readState(place));
    if (name === 'plugin' || !scope || (LAUNCHES[name].worktreeArguments && mainCheckout(target) !== worktree))
      continue;
    const steps = SETUPS[name].planInstall(target, { local: scope === 'local', guard: false });
    for (const step of steps)
      if (step.action !== 'keep' && step.path.startsWith(worktree) && !mentionsLauncher(step.path)) step.run();
  }
}

/** Beside the main checkout, where no test runner or watcher of the project finds it. */
function chooseFolder(root: string, branch: string): string {
  const real = realpathSync(root);
  const first = join(dirname(real), `${basename(real)}.worktrees`, branch.replace(/[^\p{L}\p{N}._-]+/gu, '-'));
  let folder = first;
  for (let attempt = 2; listFileNames(folder).length > 0; attempt++) folder = `${first}-${attempt}`;
  return folder;
}

function findWorktree(place: Place, branch: string): ListedWorktree | undefined {
  const found = listWorktrees(place).find((listed) => listed.branch === branch && existsSync(listed.path));
  return found && { ...found, path: realpathSync(found.path) };
}

function listWorktrees({ checkout }: Place): ListedWorktree[] {
  return (askGit(checkout, 'worktree', 'list', '--porcelain') ?? '').split('\n\n').map((block) => ({
    path: /^worktree (.+)/m.exec(block)?.[1] ?? '',
    branch: /^branch refs\/heads\/(.+)/m.exec(block)?.[1],
    isHalfMade: /^locked initializing$/m.test(block),
  }));
}
