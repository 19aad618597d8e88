import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '../../facts/open/database';
import { renameOver } from '../../lib/files/files';
import { projectName, saveProjectName } from '../../store/meta';
import { countTurns } from '../../store/turns';
import { nameInMemory, type Place } from '../../workspace/locate';
import { DAMAGED_PREFIX, databaseFile, repairFile } from '../../workspace/open';
import { readState } from '../../workspace/state';
import { salvageInto } from './salvage';

const WAL_SUFFIXES = ['-wal', '-shm'];

/** Keeps a copy of the damaged database, and puts a sound one in its place. Until the last step nothing is lost. */
export function replaceDamagedDatabase(place: Place): { keptAs: string; turns: number } {
  const file = databaseFile(place);
  const keptAs = DAMAGED_PREFIX + new Date().toISOString().replace(/\D/g, '');
  // SQLite may write to a file that it opens, so it gets a second copy.
  const workingCopy = `${join(place.folder, DAMAGED_PREFIX)}reading`;
  const fresh = repairFile(place);
  removeDatabase(fresh);
  // Created first, because hooks queue their turns for as long as this file exists.
  const db = openDatabase(fresh, 0);
  let turns: number;
  try {
    removeDatabase(workingCopy);
    for (const suffix of ['', '-wal'].filter((candidate) => existsSync(file + candidate))) {
      for (const copy of [join(place.folder, keptAs), workingCopy]) copyFileSync(file + suffix, copy + suffix);
    }
    salvageInto(db, workingCopy);
    const name = projectName(db) ?? readState(place)?.name;
    if (name) saveProjectName(db, name);
    turns = countTurns(db);
  } finally {
    db.close();
    removeDatabase(workingCopy);
  }
  for (const suffix of WAL_SUFFIXES) rmSync(file + suffix, { force: true });
  renameOver(fresh, file);
  return { keptAs: nameInMemory(place, keptAs), turns };
}

function removeDatabase(file: string): void {
  for (const suffix of ['', ...WAL_SUFFIXES]) rmSync(file + suffix, { force: true });
}
