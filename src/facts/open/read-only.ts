import { chmodSync, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '../../store/database';
import { Fault } from '../../store/faults';
import { FORMAT_VERSION } from '../../store/schema';
import { openDatabase, upgradeFormat } from './database';

/**
 * Opens a store that cannot be written, for reading in today's format. Every write fails as read-only.
 * SQLite itself cannot do this: it needs to create the files of the write-ahead log even to read.
 */
export function openReadOnly(file: string): Database {
  const folder = makeTemporaryFolder();
  const db = folder ? openCopy(file, folder) : openSnapshot(file);
  db.exec('PRAGMA query_only = ON');
  return db;
}

function makeTemporaryFolder(): string | undefined {
  try {
    return mkdtempSync(join((require('node:os') as typeof import('node:os')).tmpdir(), 'forge-read-'));
  } catch {
    return undefined; // Some sandboxes allow no write at all.
  }
}

function openCopy(file: string, folder: string): Database {
  const copy = join(folder, 'forge.db');
  const removeCopy = () => rmSync(folder, { recursive: true, force: true });
  try {
    for (const suffix of ['', '-wal', '-journal'].filter((candidate) => existsSync(file + candidate))) {
      copyFileSync(file + suffix, copy + suffix);
      chmodSync(copy + suffix, 0o600);
    }
    return openDatabase(copy, 0);
  } finally {
    // Open files stay readable without their names, so even a kill leaves no copy. Windows cannot remove them yet.
    if (process.platform === 'win32') process.once('exit', removeCopy);
    else removeCopy();
  }
}

function openSnapshot(file: string): Database {
  // A snapshot would lack the newest turns, which are in the log.
  if (existsSync(`${file}-wal`)) throw new Fault('read-only');
  const db = new Database(file, 0, 'snapshot');
  if (db.count('PRAGMA user_version') !== FORMAT_VERSION) upgradeFormat(db);
  return db;
}
