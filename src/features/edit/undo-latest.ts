import type { MemoryEvent } from '../../facts/events';
import { stampChange } from '../../facts/ids';
import { appendEvents, eventsOfChange, hasImported, latestChange } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { Refusal } from '../../lib/errors';
import type { Database } from '../../store/database';
import type { Project } from '../../workspace/open';
import { findOwnGlobalChange, withGlobalMemory } from './global';

/** Takes back the latest change: one command, or all that one turn did. Returns what it took back, with each fact's text. */
export function undoLatestChange(project: Project): Undone[] {
  const { db } = project;
  return db.write(() => {
    const target = latestChange(db);
    const global = findOwnGlobalChange(project);
    if (global && global.at >= (eventsOfChange(db, target ?? '')[0]?.at ?? '')) {
      // A fact that moved between the stores is one change in both.
      const here = eventsOfChange(db, global.change).length > 0 ? takeBack(db, global.change) : [];
      return [
        ...withGlobalMemory(undefined, (owner) => owner.db.write(() => takeBack(owner.db, global.change))),
        ...here,
      ];
    }
    if (!target && hasImported(db))
      throw new Refusal(
        'the latest change is an import, and undo cannot take that back',
        '`forge forget <id>` takes out a fact.',
      );
    if (!target) throw new Refusal('there is nothing to undo', '`forge log` shows what has happened.');
    return takeBack(db, target);
  });
}

type Undone = { event: MemoryEvent; text: string | undefined };

function takeBack(db: Database, target: string): Undone[] {
  const undone = eventsOfChange(db, target).map((event) => ({ event, text: factById(db, event.subject)?.text }));
  const { change, at } = stampChange();
  appendEvents(db, change, at, [{ type: 'undone', subject: target }]);
  return undone;
}
