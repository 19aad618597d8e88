// Undo for the web page. It names its changes, because the latest one may by now be a running session's.
// One action may have made changes both in the project and among the global facts.

import { describeEventType, type MemoryEvent, OBSERVATIONS } from '../../facts/events';
import { globalPlace } from '../../facts/global';
import { stampChange } from '../../facts/ids';
import { readOtherStore } from '../../facts/other-store';
import { appendEvents, eventsOfChange, historyOf, isTakenBack } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import type { Database } from '../../store/database';
import { databaseFile, type Project } from '../../workspace/open';
import type { Undoable } from '../browse/shapes';
import { withGlobalMemory } from './global';

/** What the changes did. Undefined once they have been undone or purged. */
export function describeChanges({ db }: Project, changes: string[]): Omit<Undoable, 'change'> | undefined {
  const read = (store: Database) => {
    const events = listEventsInEffect(store, changes);
    return { events, text: factById(store, events[0]?.subject ?? '')?.text };
  };
  const stores = [read(db), readGlobal(read) ?? { events: [], text: undefined }];
  const events = stores.flatMap((store) => store.events);
  // A fact that moved between the stores is superseded in the one that it left.
  const event = events.find(({ type }) => type === 'edited') ?? events[0];
  if (!event) return undefined;
  const count = new Set(events.filter(({ type }) => type === event.type).map(({ subject }) => subject)).size;
  const text = count > 1 ? `${count} facts` : (stores.find((store) => store.text)?.text ?? `Tension ${event.subject}`);
  return { event: describeEventType(event), text: toOneLine(text) };
}

/** Takes back these changes and no other. Refuses if a later one may rest on them. */
export function undoChanges({ db }: Project, changes: string[]): void {
  const isGlobal = readGlobal((global) => listEventsInEffect(global, changes).length > 0);
  db.write(() => {
    if (!isGlobal && listEventsInEffect(db, changes).length === 0)
      throw new Refusal('that change no longer counts', 'It was undone or purged elsewhere.');
    takeBack(db, changes);
    if (isGlobal) withGlobalMemory(undefined, (global) => global.db.write(() => takeBack(global.db, changes)));
  });
}

function takeBack(db: Database, changes: string[]): void {
  const events = listEventsInEffect(db, changes);
  for (const { subject } of events) {
    // A later repeat does not block the undo, unless it amended the fact.
    const latest = historyOf(db, subject).findLast((event) =>
      event.type === 'repeated' ? event.amendment : !OBSERVATIONS.includes(event.type),
    );
    if (latest && !changes.includes(latest.change))
      throw new Refusal(
        `${subject} has been ${describeEventType(latest)} elsewhere since, so nothing was undone`,
        'Look at its history, and change it directly.',
      );
  }
  const { change, at } = stampChange();
  const subjects = [...new Set(events.map((event) => event.change))];
  appendEvents(
    db,
    change,
    at,
    subjects.map((subject) => ({ type: 'undone', subject })),
  );
}

function listEventsInEffect(db: Database, changes: string[]): MemoryEvent[] {
  return changes.flatMap((change) => (isTakenBack(db, change) ? [] : eventsOfChange(db, change)));
}

function readGlobal<Result>(read: (db: Database) => Result): Result | undefined {
  return readOtherStore(databaseFile(globalPlace()), read);
}
