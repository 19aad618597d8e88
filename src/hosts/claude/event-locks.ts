import { lstatSync, mkdirSync, readdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfPresent } from '../../lib/files/files';
import { fingerprint } from '../../lib/text/hash';
import type { Place } from '../../workspace/locate';
import type { Host } from '../host';

// The hooks' timeout: no twin comes later.
const LIFE_MS = 10_000;
// The ids come first in a payload.
const TELLING_CHARACTERS = 2000;

/** The first hook to come does the work. False if the other host's hook has taken this event. In doubt true: twice is better than never. */
export function claimEvent(place: Place, host: Host, payload: string): boolean {
  const claim = claimPath(place, payload);
  sweep(dirname(claim));
  try {
    writeFileSync(claim, host, { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    const exists = (error as NodeJS.ErrnoException).code === 'EEXIST';
    // A claim of this host's own is from an earlier event that looked the same.
    if (exists && (readIfPresent(claim) ?? host) === host) return true;
    // It is used up, or a full disk has left it empty.
    drop(claim);
    return !exists;
  }
}

export function isClaimedBy(place: Place, host: Host, payload: string): boolean {
  return readIfPresent(claimPath(place, payload)) === host;
}

function claimPath(place: Place, payload: string): string {
  const event = [process.env.CLAUDE_PID, payload.length, payload.slice(0, TELLING_CHARACTERS)].join('\n');
  return join(place.folder, 'claims', fingerprint(event));
}

function drop(claim: string): void {
  try {
    unlinkSync(claim);
  } catch {
    // It is gone, or lapses by itself.
  }
}

function sweep(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const claim of readdirSync(folder).map((name) => join(folder, name))) {
      if (Math.abs(Date.now() - lstatSync(claim).mtimeMs) > LIFE_MS) drop(claim);
    }
  } catch {
    // Another hook is sweeping too, or nothing can be written.
  }
}
