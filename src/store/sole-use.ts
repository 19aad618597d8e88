import { Database } from './database';

const LOCK_WAIT_MS = 200;

/** Runs `work` while no other process has the store open or can open it. Throws if one has. */
export function withExclusiveLock(file: string, work: (db: Database) => void): void {
  const db = new Database(file, LOCK_WAIT_MS);
  try {
    db.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT');
    work(db);
  } finally {
    db.close();
  }
}
