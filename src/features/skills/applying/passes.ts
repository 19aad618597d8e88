// Files have no transactions. So a pass is saved in the store before its first write, and an interrupted one is rolled back.
import { dirname, join, relative } from 'node:path';
import { Refusal } from '../../../lib/errors';
import { requireInside, resolveLinks } from '../../../lib/files/links';
import type { Project } from '../../../workspace/open';
import { beginPass, deletePass, type FileChange, listPasses, type Pass, setPassComplete } from './pass-table';
import { isSameState, readFileState, writeFileState } from './staged-files';

function findCheckoutKey({ root, checkout }: Project): string {
  return relative(resolveLinks(root), resolveLinks(checkout));
}

export function writePass(project: Project, changes: FileChange[]): void {
  const { db, checkout } = project;
  if (changes.length === 0) return;
  const seq = db.write(() => beginPass(db, findCheckoutKey(project), changes));
  let hasBegun = false;
  try {
    db.write(() => {
      const isStale = changes.some(({ path, before }) => !isSameState(readFileState(join(checkout, path)), before));
      if (!setPassComplete(db, seq, true) || isStale)
        throw new Refusal('the files changed while the plan was made, so nothing was written', 'Run it again.');
      hasBegun = true;
      for (const { path, after } of changes) writeFileState(join(checkout, path), after);
    });
  } catch (error) {
    db.write(() => rollBack(project, { seq, changes: hasBegun ? changes : [] }));
    throw error;
  }
}

/** Returns true if a pass or an undo had been interrupted. */
export function rollBackInterruptedPasses(project: Project): boolean {
  const { db } = project;
  return db.write(() => {
    const interrupted = listPasses(db, findCheckoutKey(project)).filter(({ isComplete }) => !isComplete);
    for (const pass of interrupted) rollBack(project, pass);
    return interrupted.length > 0;
  });
}

/** Undoes the checkout's latest pass, and returns that pass's changes. */
export function undoPass(project: Project): FileChange[] {
  const { db, checkout } = project;
  const pass = db.write(() => {
    const [latest] = listPasses(db, findCheckoutKey(project));
    if (!latest) throw new Refusal('there is no pass to undo', 'Only a pass made in this checkout can be undone.');
    const altered = latest.changes.find((change) => wasChangedSince(checkout, change));
    if (altered) {
      throw new Refusal(
        `${altered.path} has changed since the pass, so nothing was undone`,
        'Put it back as the pass left it, or take the pass back with git.',
      );
    }
    setPassComplete(db, latest.seq, false);
    return latest;
  });
  rollBackInterruptedPasses(project);
  return pass.changes;
}

/** Restores each file, unless somebody has changed it since the pass. */
function rollBack({ db, checkout }: Project, { seq, changes }: Omit<Pass, 'isComplete'>): void {
  for (const change of changes.toReversed()) {
    if (wasChangedSince(checkout, change)) continue;
    const file = join(checkout, change.path);
    requireInside(checkout, dirname(file));
    writeFileState(file, change.before);
  }
  deletePass(db, seq);
}

function wasChangedSince(checkout: string, { path, before, after }: FileChange): boolean {
  const now = readFileState(join(checkout, path));
  return !isSameState(now, after) && !isSameState(now, before);
}
