import { copyFileSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '../../facts/open/database';
import { projectName, saveProjectName } from '../../store/meta';
import { countTurns } from '../../store/turns';
import { nameInMemory, type Place } from '../../workspace/locate';
import { databaseFile, repairFile } from '../../workspace/open';
import { readState } from '../../workspace/state';
import { salvageInto } from './salvage';

export const DAMAGED_PREFIX = 'forge.db.damaged-';

const COMPANIONS = ['-wal', '-shm'];

/** Keeps a copy of the damaged database, and puts a sound one in its place. Until the last step nothing is lost. */
export function replaceDamagedDatabase(place: Place): { keptAs: string; turns: number } {
  const file = databaseFile(place);
  const keptAs = DAMAGED_PREFIX + new Date().toISOString().replace(/\D/g, '');
  // SQLite may write to a file that it opens, so it gets a second copy.
  const reading = `${join(place.folder, DAMAGED_PREFIX)}reading`;
  const fresh = repairFile(place);
  removeDatabase(fresh);
  // First, since hooks put their turns aside from the moment that it exists.
  const db = openDatabase(fresh, 0);
  let turns: number;
  try {
    removeDatabase(reading);
    for (const suffix of ['', '-wal'].filter((candidate) => existsSync(file + candidate))) {
      for (const copy of [join(place.folder, keptAs), reading]) copyFileSync(file + suffix, copy + suffix);
    }
    salvageInto(db, reading);
    const name = projectName(db) ?? readState(place)?.name;
    if (name) saveProjectName(db, name);
    turns = countTurns(db);
  } finally {
    db.close();
    removeDatabase(reading);
  }
  for (const suffix of COMPANIONS) rmSync(file + suffix, { force: true });
  renameSync(fresh, file);
  return { keptAs: nameInMemory(place, keptAs), turns };
}

function removeDatabase(file: string): void {
  for (const suffix of ['', ...COMPANIONS]) rmSync(file + suffix, { force: true });
}
