import { existsSync, statSync } from 'node:fs';
import type { Database } from '../../store/database';
import { asFault, Fault } from '../../store/faults';
import { saveLastError } from '../../workspace/error-notices';
import { nameInMemory, type Place } from '../../workspace/locate';
import { databaseFile, type Project, repairFile } from '../../workspace/open';
import { openDatabase } from './database';
import { openReadOnly } from './read-only';

export function openStore(place: Place, lockWaitMs: number): Database {
  if (existsSync(repairFile(place))) throw new Fault('damaged');
  const logError = (message: string) => saveLastError(place, { message }, new Date().toISOString(), false);
  // SQLite takes an empty file for a new database, which would hide the loss.
  if (statSync(databaseFile(place), { throwIfNoEntry: false })?.size === 0) {
    logError(`${nameInMemory(place, 'forge.db')} was empty, and was started afresh`);
  }
  try {
    // The hooks' copy of Forge is updated before a migration, because an older one cannot read the new format.
    const db = openDatabase(databaseFile(place), lockWaitMs, refreshHooksRuntime);
    db.onSkippedError = logError;
    return db;
  } catch (error) {
    if (asFault(error).kind !== 'read-only' || !existsSync(databaseFile(place))) throw error;
    return openReadOnly(databaseFile(place));
  }
}

export function withStore<Result>(place: Place, lockWaitMs: number, work: (project: Project) => Result): Result {
  const db = openStore(place, lockWaitMs);
  try {
    return work({ ...place, db });
  } finally {
    db.close();
  }
}

/**
 * For a process that is about to exit. Closing would copy the write-ahead log into the database and wait for the disk
 * twice. What is committed is safe in the log, and the next process to close the store does that work.
 */
export function withStoreLeftOpen<Result>(
  place: Place,
  lockWaitMs: number,
  work: (project: Project) => Result,
): Result {
  return work({ ...place, db: openStore(place, lockWaitMs) });
}

/** The code is in a bundle of its own, which hooks seldom have to load. */
function refreshHooksRuntime(): void {
  (require('./upgrade.cjs') as Pick<typeof import('../../workspace/runtime'), 'refreshRuntime'>).refreshRuntime();
}
