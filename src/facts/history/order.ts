// Orders events and turns in a way that survives a wrong system clock.
import { addMillisecond } from '../../store/clock';
import type { MemoryEvent } from '../events';

// Words that are older than this were read afterwards, from a transcript or the waiting folder.
const JUST_NOW_MS = 60_000;

/** Whether stored words are newer than those said `at`. A time in the future is not newer than words said just now. */
export function isSaidAfter(storedAt: string, at: string): boolean {
  if (storedAt <= at) return false;
  const now = Date.now();
  return Date.parse(storedAt) <= now || Date.parse(at) < now - JUST_NOW_MS;
}

type Timed = Pick<MemoryEvent, 'clock' | 'at' | 'change'>;

/** The order that every store agrees on. It ties only within one change, whose events keep their order in any log. */
export function compareEvents(a: Timed, b: Timed): number {
  const [left, right] = [makeSortKey(a), makeSortKey(b)];
  return left < right ? -1 : Number(left > right);
}

function makeSortKey({ clock, at, change }: Timed): string {
  return `${clock ?? at} ${at} ${change}`;
}

/** Gives an event a `clock` if its own time would sort it before `last`, the latest one known of its subject. */
export function placeAfter<Event extends Timed>(event: Event, last: Timed | undefined): Event {
  if (!last || compareEvents(event, last) >= 0) return event;
  return { ...event, clock: addMillisecond(last.clock ?? last.at) };
}

/** Formats 1 and 2 ordered events by row alone. Pass their events through the result, in order, to keep that order. */
export function createLogOrderKeeper(): (event: MemoryEvent) => MemoryEvent {
  const latest = new Map<string, Timed>();
  return (event) => {
    const placed = placeAfter(event, latest.get(event.subject));
    latest.set(event.subject, { clock: placed.clock, at: placed.at, change: placed.change });
    return placed;
  };
}
