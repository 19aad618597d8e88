// Sharing for the web page, whose undo also puts the files back as they were.

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { historyOf } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { resetSharing } from '../../facts/tables/sharing';
import { Refusal } from '../../lib/errors';
import { writeAtomically } from '../../lib/files/files';
import type { Project } from '../../workspace/open';
import { listOffersForIds, shareFacts } from './share';

/** A fact's file before and after it was shared. Undefined stands for no file. */
export interface FileChange {
  factId: string;
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** Leaves out the facts that cannot be shared, unless that is all of them: then it says why. */
export function shareRevertibly(project: Project, ids: string[]): { changes: string[]; files: FileChange[] } {
  const shareable = ids.filter((id) => {
    const fact = factById(project.db, id);
    return fact?.status === 'active' && fact.source.speaker === 'user' && !fact.personal;
  });
  const offers = listOffersForIds(project, shareable.length > 0 ? shareable : ids).filter(
    ({ action }) => action !== 'keep',
  );
  const files = offers.flatMap(({ fact, path }) =>
    [...new Set([path, fact.sharedIn ?? path])].map((one) => ({
      factId: fact.id,
      path: one,
      before: readText(project, one),
    })),
  );
  if (offers.length > 0) shareFacts(project, offers);
  const changes = offers.flatMap(({ fact, action }) =>
    action === 'remove' ? [] : (historyOf(project.db, fact.id).findLast(({ type }) => type === 'shared')?.change ?? []),
  );
  return { changes, files: files.map((file) => ({ ...file, after: readText(project, file.path) })) };
}

/** Runs `undoEvents`, and puts the files back. Refuses if one of them has been changed since. */
export function revertShare(project: Project, files: FileChange[], undoEvents: () => void): void {
  const changed = files.find(({ path, after }) => readText(project, path) !== after);
  if (changed)
    throw new Refusal(`${changed.path} has changed since, so nothing was undone`, 'Edit or delete the files directly.');
  undoEvents();
  for (const { factId, path, before } of files) {
    const file = join(project.checkout, path);
    if (before === undefined) rmSync(file, { force: true });
    // A fact that was purged meanwhile must not get its file back.
    else if (factById(project.db, factId)) writeAtomically(file, before);
  }
  project.db.write(() => resetSharing(project.db));
}

function readText({ checkout }: Project, path: string): string | undefined {
  const file = join(checkout, path);
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}
