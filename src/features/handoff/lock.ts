import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '../../store/database';
import { handoffsFolder } from './records';

const LOCK_WAIT_MS = 30_000;

/** Runs `work` while no other process of the user's does. SQLite's lock is released even if this one is killed. */
export function withHandoffLock<Result>(work: () => Result): Result {
  mkdirSync(handoffsFolder(), { recursive: true, mode: 0o700 });
  const lock = new Database(join(handoffsFolder(), 'lock'), LOCK_WAIT_MS);
  try {
    return lock.write(work);
  } finally {
    lock.close();
  }
}
