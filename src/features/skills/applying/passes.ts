// Files have no transactions. So a pass is recorded before its first write, and whoever finds half of one takes it back.
import { dirname, join, relative } from 'node:path';
import { Refusal } from '../../../lib/errors';
import { requireInside, resolveLinks } from '../../../lib/files/links';
import type { Project } from '../../../workspace/open';
import { isSame, putOnDisk, stateOnDisk } from './staged-files';
import { beginPass, deletePass, type FileChange, markPass, type Pass, passesOf } from './pass-table';

function nameOfCheckout({ root, checkout }: Project): string {
  return relative(resolveLinks(root), resolveLinks(checkout));
}

export function carryOut(project: Project, changes: FileChange[]): void {
  const { db, checkout } = project;
  if (changes.length === 0) return;
  const seq = db.write(() => beginPass(db, nameOfCheckout(project), changes));
  let hasBegun = false;
  try {
    db.write(() => {
      const isStale = changes.some(({ path, before }) => !isSame(stateOnDisk(join(checkout, path)), before));
      if (!markPass(db, seq, true) || isStale)
        throw new Refusal('the files changed while the plan was made, so nothing was written', 'Run it again.');
      hasBegun = true;
      for (const { path, after } of changes) putOnDisk(join(checkout, path), after);
    });
  } catch (error) {
    db.write(() => takeBack(project, { seq, changes: hasBegun ? changes : [] }));
    throw error;
  }
}

/** True if there was a pass, or an undo, that had been stopped half-way. */
export function takeBackStopped(project: Project): boolean {
  const { db } = project;
  return db.write(() => {
    const stopped = passesOf(db, nameOfCheckout(project)).filter(({ isWhole }) => !isWhole);
    for (const pass of stopped) takeBack(project, pass);
    return stopped.length > 0;
  });
}

/** Returns the changes that it took back. */
export function undoPass(project: Project): FileChange[] {
  const { db, checkout } = project;
  const pass = db.write(() => {
    const [latest] = passesOf(db, nameOfCheckout(project));
    if (!latest) throw new Refusal('there is no pass to undo', 'Only a pass made in this checkout can be undone.');
    const altered = latest.changes.find(({ path, before, after }) => {
      const now = stateOnDisk(join(checkout, path));
      return !isSame(now, after) && !isSame(now, before);
    });
    if (altered) {
      throw new Refusal(
        `${altered.path} has changed since the pass, so nothing was undone`,
        'Put it back as the pass left it, or take the pass back with git.',
      );
    }
    markPass(db, latest.seq, false);
    return latest;
  });
  takeBackStopped(project);
  return pass.changes;
}

/** A file that somebody has changed since is theirs now, and stays. */
function takeBack({ db, checkout }: Project, { seq, changes }: Omit<Pass, 'isWhole'>): void {
  for (const { path, before, after } of changes.toReversed()) {
    const file = join(checkout, path);
    const now = stateOnDisk(file);
    if (!isSame(now, after) && !isSame(now, before)) continue;
    requireInside(checkout, dirname(file));
    putOnDisk(file, before);
  }
  deletePass(db, seq);
}
