// Undo for the web page. It names its change, because the latest one may by now be a running session's.

import { describeEventType, type MemoryEvent, OBSERVATIONS } from '../../facts/events';
import { eventsOfChange, historyOf } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import type { Project } from '../../workspace/open';
import type { Undoable } from '../browse/shapes';
import { commitChange } from './change';

/** The last of these changes that has not been undone or purged. */
export function findLastUndoable(project: Project, changes: string[]): Undoable | undefined {
  for (const change of changes.toReversed()) {
    const [event] = listEventsInEffect(project, change);
    if (!event) continue;
    const text = factById(project.db, event.subject)?.text ?? `Tension ${event.subject}`;
    return { change, event: describeEventType(event), text: toOneLine(text) };
  }
  return undefined;
}

/** The texts of the facts that a change restored. */
export function listRestoredTexts({ db }: Project, change: string): string[] {
  const restored = eventsOfChange(db, change).filter(({ type }) => type === 'restored');
  return restored.map(({ subject }) => toOneLine(factById(db, subject)?.text ?? subject));
}

/** Takes back this change and no other. Refuses if a later one may rest on it. */
export function undoChange(project: Project, change: string): void {
  commitChange(project, () => {
    const events = listEventsInEffect(project, change);
    if (events.length === 0) throw new Refusal('that change no longer counts', 'It was undone or purged elsewhere.');
    for (const { subject } of events) {
      // A later repeat does not block the undo, unless it amended the fact.
      const latest = historyOf(project.db, subject).findLast((event) =>
        event.type === 'repeated' ? event.amendment : !OBSERVATIONS.includes(event.type),
      );
      if (latest && latest.change !== change)
        throw new Refusal(
          `${subject} has been ${describeEventType(latest)} elsewhere since, so nothing was undone`,
          'Look at its history, and change it directly.',
        );
    }
    return [{ type: 'undone', subject: change }];
  });
}

function listEventsInEffect({ db }: Project, change: string): MemoryEvent[] {
  return historyOf(db, change).length > 0 ? [] : eventsOfChange(db, change);
}
