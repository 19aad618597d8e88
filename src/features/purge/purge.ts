import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Fact } from '../../facts/facts';
import { makePurgeMarkers } from '../../facts/privacy/purge-markers';
import { savePurgeMarker, scrubIfOwed } from '../../facts/tables/purges';
import { Refusal } from '../../lib/errors';
import { listFileNames } from '../../lib/files/files';
import { nameInMemory, waitingFolders } from '../../workspace/locate';
import { DAMAGED_PREFIX, type Project } from '../../workspace/open';
import { removeSyncMirror } from '../../workspace/sync-mirror';
import { storeWaitingDeliveries } from '../capture/store-delivery';
import { rollBackInterruptedPasses } from '../skills/applying/passes';
import { erasePlanned } from './erase';
import { findPurgeTarget, type PurgePlan, planPurge } from './plan';

export interface PurgeResult extends PurgePlan {
  /** Facts that an erased one had replaced, and that hold again. */
  restored: Fact[];
  /** Files in the memory's folder that may still hold it. */
  damagedFiles: string[];
  /** False if the file could not be rewritten, or a reader kept the write-ahead log from being emptied. */
  scrubbed: boolean;
}

export class NothingToPurge extends Refusal {}

/** The one exception to the append-only log. It takes ids of facts and turns, or one string. */
export function purgeMemory(project: Project, names: string[], takesOffered = false): PurgeResult {
  const { db } = project;
  storeWaitingDeliveries(project);
  rollBackInterruptedPasses(project);
  // A hook that was killed while writing leaves such a file.
  for (const folder of waitingFolders(project)) {
    for (const name of listFileNames(folder)) if (name.endsWith('.tmp')) rmSync(join(folder, name), { force: true });
  }
  // An interrupted purge has erased its rows, so running it again matches nothing, and must still finish the work.
  const isEarlierFinished = scrubIfOwed(db);
  const erased = db.write(() => {
    const plan = planPurge(project, findPurgeTarget(db, names), takesOffered);
    const { changes, restored } = erasePlanned(project, plan);
    if (changes + plan.files.others.length === 0)
      throw isEarlierFinished ? explainNoMatch(plan) : explainUnfinished(project);
    for (const marker of makePurgeMarkers(plan, new Date().toISOString())) savePurgeMarker(db, marker);
    removeSyncMirror(project);
    return { ...plan, restored };
  });
  const damagedFiles = listFileNames(project.folder).filter((name) => name.startsWith(DAMAGED_PREFIX));
  return {
    ...erased,
    damagedFiles: damagedFiles.map((name) => nameInMemory(project, name)),
    scrubbed: scrubIfOwed(db),
  };
}

/** The message does not repeat the string, which may be a secret. */
function explainNoMatch({ left }: PurgePlan): Refusal {
  const cure =
    left.facts.length + left.turns.length > 0
      ? 'It stands only inside longer words: give the whole word.'
      : '`forge list --all`, `forge log` and `forge search` show the ids.';
  return new NothingToPurge('no fact or turn has that id or holds that string', cure);
}

function explainUnfinished(project: Project): Refusal {
  return new Refusal(
    `nothing is left to erase, but ${nameInMemory(project, 'forge.db')} may still hold bytes that an earlier purge erased`,
    'Free some space, close any program that is reading it, and run this again.',
  );
}
