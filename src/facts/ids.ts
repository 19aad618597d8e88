import { fingerprint, shortId } from '../lib/text/hash';
import type { Database } from '../store/database';
import { hasEvents } from './tables/events';

/** Tries `makeId(0)`, `makeId(1)` and so on, until an id has no events in the log or is the caller's own. */
export function findUnusedId(
  db: Database,
  makeId: (attempt: number) => string,
  isOwn?: (id: string) => boolean,
): string {
  for (let attempt = 0; ; attempt++) {
    const id = makeId(attempt);
    if (!hasEvents(db, id) || isOwn?.(id)) return id;
  }
}

/** Each call of the result gives another unused id, even before the earlier ones are in the log. */
export function createIdMaker(db: Database, seed: string): () => string {
  let count = 0;
  return () => findUnusedId(db, () => shortId(`${seed}\n${count++}`));
}

/** Makes the unique `change` and the time that all the events of one command share. */
export function stampChange(): { change: string; at: string } {
  const at = new Date().toISOString();
  return { change: fingerprint(`${at} ${process.pid} ${process.hrtime.bigint()}`), at };
}
