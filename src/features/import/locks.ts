import { FILE_CHANGE, MERGE_CHANGE, type MemoryEvent } from '../../facts/events';
import { compareEvents, placeAfter } from '../../facts/history/order';
import { eventsAbout, eventsOfChange, hasEvents, restoreEvents } from '../../facts/tables/events';
import { fingerprint, shortId } from '../../lib/text/hash';
import type { Database } from '../../store/database';

/**
 * Brings back each locked decision that another store replaced without knowing of the lock, and raises a blocking
 * tension. The events depend only on the lock and the replacement, so every store adds the same ones.
 */
export function upholdLocks(db: Database, among: MemoryEvent[]): void {
  for (const lock of among.filter(({ type }) => type === 'locked')) {
    for (const event of eventsAbout(db, lock.subject)) {
      if (event.type !== 'superseded' || !event.by || !hasEvents(db, event.by) || !ignoresLock(db, event, lock))
        continue;
      const pair = `${lock.change} ${event.change}`;
      const stamp = { change: MERGE_CHANGE + fingerprint(pair), at: lock.at };
      if (eventsOfChange(db, stamp.change).length > 0) continue;
      const later = compareEvents(event, lock) > 0 ? event : lock;
      restoreEvents(db, [
        placeAfter<MemoryEvent>({ type: 'kept', subject: lock.subject, ...stamp, over: event.by }, later),
        { type: 'raised', subject: shortId(pair), ...stamp, facts: [lock.subject, event.by], severity: 'blocking' },
      ]);
    }
  }
}

/** A store that knows of a lock replaces the decision only when the user resolves a tension, or a shared file says so. */
function ignoresLock(db: Database, replacement: MemoryEvent, lock: MemoryEvent): boolean {
  const { change, subject } = replacement;
  if (change.startsWith(FILE_CHANGE) || eventsOfChange(db, change).some(({ type }) => type === 'resolved'))
    return false;
  const reversals = [...eventsAbout(db, change), ...eventsAbout(db, subject).filter(({ type }) => type === 'restored')];
  return !reversals.some((event) => compareEvents(replacement, event) < 0 && compareEvents(event, lock) < 0);
}
