import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openReadOnly } from '../facts/open-read-only';
import { checkUnansweredPrompts } from '../features/capture/catch-up';
import { takeInWaiting } from '../features/capture/intake';
import { takeInShared } from '../features/sharing/take-in';
import { loadUpgrade, requirePlace } from '../features/upgrade/enter';
import { asFault, Fault } from '../lib/errors';
import type { Database } from '../store/database';
import { projectName } from '../store/meta';
import { openDatabase } from '../store/schema';
import { recordError } from './health';
import { nameInMemory, type Place } from './locate';

const COMMAND_LOCK_WAIT_MS = 5000;

export interface Project extends Place {
  db: Database;
}

export function databaseFile(place: Place): string {
  return join(place.folder, 'forge.db');
}

/** Where a repair builds the new database. While it exists, a turn written to the old one would be lost. */
export function repairFile(place: Place): string {
  return join(place.folder, 'forge.db.repair');
}

function openStore(place: Place, lockWaitMs: number): Database {
  if (existsSync(repairFile(place))) throw new Fault('damaged');
  // SQLite takes an empty file for a new database, which would hide the loss.
  if (statSync(databaseFile(place), { throwIfNoEntry: false })?.size === 0) {
    recordError(
      place,
      { message: `${nameInMemory(place, 'forge.db')} was empty, and was started afresh` },
      new Date().toISOString(),
      false,
    );
  }
  try {
    // Hooks that run an older Forge could not read the store afterwards.
    const db = openDatabase(databaseFile(place), lockWaitMs, () => loadUpgrade().refreshRuntime());
    db.onSkippedError = (message) => recordError(place, { message }, new Date().toISOString(), false);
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

/** For a command: the project around `cwd`, with every earlier capture and shared file taken in, until `work` is done. */
export function withProject<Result>(
  cwd: string,
  onStillWaiting: (fault: Fault) => void,
  work: (project: Project) => Result,
): Result {
  const place = requirePlace(cwd);
  const project = { ...place, db: openStore(place, COMMAND_LOCK_WAIT_MS) };
  const close = () => project.db.close();
  let result: Result | undefined;
  try {
    bringUpToDate(project, onStillWaiting);
    result = work(project);
    return result instanceof Promise ? (result.finally(close) as Result) : result;
  } finally {
    if (!(result instanceof Promise)) close();
  }
}

/** Every read in `work` sees the same state, whatever hooks write meanwhile. */
export function atOneMoment<Result>({ db }: Project, work: () => Result): Result {
  return db.read(work);
}

function bringUpToDate(project: Project, onStillWaiting: (fault: Fault) => void): void {
  try {
    takeInWaiting(project);
  } catch (error) {
    onStillWaiting(asFault(error));
  }
  try {
    takeInShared(project);
    checkUnansweredPrompts(project);
  } catch (error) {
    // A store that cannot be written can often still be read.
    if (asFault(error).kind === 'unknown') throw error;
  }
}

export function nameOf(project: Project): string {
  return projectName(project.db) ?? basename(project.root);
}
