import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from './locate';

/** The git repository through which `forge sync` reads and writes. */
export function syncMirrorFolder(place: Place): string {
  return join(place.folder, 'sync.git');
}

/** The mirror holds copies of the user's words, so it goes whenever some are erased. The next sync makes a new one. */
export function removeSyncMirror(place: Place): void {
  rmSync(syncMirrorFolder(place), { recursive: true, force: true, maxRetries: 3 });
}
