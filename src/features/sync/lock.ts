import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../lib/errors';
import { Database } from '../../store/database';
import { asFault } from '../../store/faults';
import type { Place } from '../../workspace/locate';

const WAIT_MS = 30_000;
const POLL_MS = 100;

/** Runs one sync at a time. The lock is on an empty database, so the system releases it when a process is killed. */
export async function withSyncLock<Result>(place: Place, work: () => Promise<Result>): Promise<Result> {
  const lock = new Database(join(place.folder, 'sync.lock'), 0);
  try {
    for (let waitedMs = 0; !tryToLock(lock); waitedMs += POLL_MS) {
      if (waitedMs >= WAIT_MS)
        throw new Refusal('another sync of this project is running', 'Try again when it has ended.');
      await sleep(POLL_MS);
    }
    return await work();
  } finally {
    lock.close();
  }
}

function tryToLock(lock: Database): boolean {
  try {
    lock.exec('BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if (asFault(error).kind === 'locked') return false;
    throw error;
  }
}
