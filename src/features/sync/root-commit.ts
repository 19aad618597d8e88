import { Refusal } from '../../lib/errors';
import { TRUNK_NAMES } from '../../lib/text/trunk-names';
import type { Place } from '../../workspace/locate';
import { readGitLines } from './git';

// The main line comes first, because the branch that is checked out may have a root of its own, as gh-pages does.
const STARTS = [
  'refs/remotes/origin/HEAD',
  ...TRUNK_NAMES.flatMap((name) => [`refs/remotes/origin/${name}`, `refs/heads/${name}`]),
  'HEAD',
];

/** The commit by which clones find each other. The root of a history that was merged in may be another project's. */
export async function findRootCommit({ checkout }: Place): Promise<string> {
  const [isShallow] = await readGitLines(checkout, 'rev-parse', '--is-shallow-repository');
  if (isShallow === undefined)
    throw new Refusal(
      'sync needs the project to be a git repository, since clones find each other by its first commit',
      'Run `git init` and commit, or move the memory with `forge export` and `forge import`.',
    );
  if (isShallow === 'true')
    throw new Refusal(
      'this clone is shallow, so it lacks the first commit, by which clones find each other',
      'Run `git fetch --unshallow`, then try again.',
    );
  for (const start of STARTS) {
    const query = ['--no-replace-objects', 'rev-list', '--first-parent', '--max-parents=0', start, '--'];
    const [root] = await readGitLines(checkout, ...query);
    if (root) return root;
  }
  throw new Refusal(
    'this repository has no commit yet, and clones find each other by the first',
    'Commit, then try again.',
  );
}
