import { lstatSync, mkdirSync, readdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfPresent } from '../../lib/files/files';
import { fingerprint } from '../../lib/text/hash';
import type { Place } from '../../workspace/locate';

// Locks expire after the 10 s hook timeout; by then the duplicate hook has finished.
const LOCK_LIFE_MS = 10_000;
// The ids come first in a payload, so its start is enough to tell events apart.
const KEY_CHARACTERS = 2000;

/** A process id, where both hooks are init's. */
type Owner = 'claude' | 'plugin' | number;

/** False if the other owner's hook locked this event first. True on any error: twice is better than never. */
export function lockEvent(place: Place, owner: Owner, eventKey: string): boolean {
  const lock = lockPath(place, eventKey);
  removeExpiredLocks(dirname(lock));
  try {
    writeFileSync(lock, `${owner}`, { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    const exists = (error as NodeJS.ErrnoException).code === 'EEXIST';
    // A lock of the same owner is from an earlier event that looked the same.
    if (exists && (readIfPresent(lock) ?? `${owner}`) === `${owner}`) return true;
    // Both hooks have now seen the lock, or a full disk has left it empty.
    removeLock(lock);
    return !exists;
  }
}

export function isLockedBy(place: Place, owner: Owner, eventKey: string): boolean {
  return readIfPresent(lockPath(place, eventKey)) === owner;
}

function lockPath(place: Place, eventKey: string): string {
  const event = [process.env.CLAUDE_PID, eventKey.length, eventKey.slice(0, KEY_CHARACTERS)].join('\n');
  return join(place.folder, 'claims', fingerprint(event));
}

function removeLock(lock: string): void {
  try {
    unlinkSync(lock);
  } catch {
    // It is gone, or will expire.
  }
}

function removeExpiredLocks(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const lock of readdirSync(folder).map((name) => join(folder, name))) {
      if (Math.abs(Date.now() - lstatSync(lock).mtimeMs) > LOCK_LIFE_MS) removeLock(lock);
    }
  } catch {
    // Another hook is removing them too, or nothing can be written.
  }
}
