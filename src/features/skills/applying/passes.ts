// Files have no transactions. So a pass is recorded before its first write, and whoever finds half of one takes it back.
import { dirname, join, relative } from 'node:path';
import { Refusal } from '../../../lib/errors';
import { requireInside, resolveLinks } from '../../../lib/files/links';
import type { Project } from '../../../workspace/open';
import { beginPass, deletePass, type FileChange, listPasses, type Pass, setPassComplete } from './pass-table';
import { isSameState, readFileState, writeFileState } from './staged-files';

function nameOfCheckout({ root, checkout }: Project): string {
  return relative(resolveLinks(root), resolveLinks(checkout));
}

export function writePass(project: Project, changes: FileChange[]): void {
  const { db, checkout } = project;
  if (changes.length === 0) return;
  const seq = db.write(() => beginPass(db, nameOfCheckout(project), changes));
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
    db.write(() => takeBack(project, { seq, changes: hasBegun ? changes : [] }));
    throw error;
  }
}

/** True if there was a pass, or an undo, that had been stopped half-way. */
export function rollBackInterruptedPasses(project: Project): boolean {
  const { db } = project;
  return db.write(() => {
    const stopped = listPasses(db, nameOfCheckout(project)).filter(({ isWhole }) => !isWhole);
    for (const pass of stopped) takeBack(project, pass);
    return stopped.length > 0;
  });
}

/** Returns the changes that it took back. */
export function undoPass(project: Project): FileChange[] {
  const { db, checkout } = project;
  const pass = db.write(() => {
    const [latest] = listPasses(db, nameOfCheckout(project));
    if (!latest) throw new Refusal('there is no pass to undo', 'Only a pass made in this checkout can be undone.');
    const altered = latest.changes.find(({ path, before, after }) => {
      const now = readFileState(join(checkout, path));
      return !isSameState(now, after) && !isSameState(now, before);
    });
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

/** A file that somebody has changed since is theirs now, and stays. */
function takeBack({ db, checkout }: Project, { seq, changes }: Omit<Pass, 'isWhole'>): void {
  for (const { path, before, after } of changes.toReversed()) {
    const file = join(checkout, path);
    const now = readFileState(file);
    if (!isSameState(now, after) && !isSameState(now, before)) continue;
    requireInside(checkout, dirname(file));
    writeFileState(file, before);
  }
  deletePass(db, seq);
}
