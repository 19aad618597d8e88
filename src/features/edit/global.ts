// Changes to the facts that hold in all the user's projects. Only the user's own commands may call these.

import { existsSync, mkdirSync } from 'node:fs';
import { pickScope } from '../../facts/compare/scope';
import type { Draft } from '../../facts/events';
import type { Fact, Scope } from '../../facts/facts';
import { normaliseId } from '../../facts/find';
import { globalFactById, globalPlace } from '../../facts/global';
import { stampChange } from '../../facts/ids';
import { openStore } from '../../facts/open/store';
import { appendEvents, eventsOfChange, isTakenBack, latestChange } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { Refusal } from '../../lib/errors';
import { readSetting, saveSetting } from '../../store/meta';
import { databaseFile, type Project } from '../../workspace/open';
import { type Change, summariseChange } from './change';

export const EVERYWHERE: Scope = { appliesTo: { everywhere: true }, personal: true };

const LOCK_WAIT_MS = 5000;
/** The global changes that were made from a project, which are those that `forge undo` takes back there. */
const OWN_CHANGES_SETTING = 'global changes';
const MAX_OWN_CHANGES = 100;

export function hasGlobalMemory(): boolean {
  return existsSync(databaseFile(globalPlace()));
}

/** Creates the store if there is none. The caller closes it. */
export function openGlobalMemory(): Project {
  const place = globalPlace();
  mkdirSync(place.folder, { recursive: true, mode: 0o700 });
  return { ...place, db: openStore(place, LOCK_WAIT_MS) };
}

/** Runs `work` on the global facts. If that changes them, `forge undo` in `project` can take it back. */
export function withGlobalMemory<Result>(project: Project | undefined, work: (global: Project) => Result): Result {
  const global = openGlobalMemory();
  try {
    const before = latestChange(global.db);
    const result = work(global);
    const change = latestChange(global.db);
    if (project && change && change !== before)
      saveSetting(project.db, OWN_CHANGES_SETTING, {
        keys: [...listOwnChanges(project), change].slice(-MAX_OWN_CHANGES),
      });
    return result;
  } finally {
    global.db.close();
  }
}

function listOwnChanges({ db }: Project): string[] {
  return readSetting<{ keys: string[] }>(db, OWN_CHANGES_SETTING).keys ?? [];
}

/** A fact keeps its id when it moves, so both stores may know it. It is where it holds, or where it last changed. */
export function isGlobalId({ db }: Project, id: string): boolean {
  const own = factById(db, normaliseId(id));
  const global = own?.status === 'active' ? undefined : globalFactById(normaliseId(id));
  return global !== undefined && (!own || global.status === 'active' || global.updatedAt > own.updatedAt);
}

/** Runs `work` on the store that has the fact: the project's, or the global one. */
export function withOwnerOf<Result>(project: Project, id: string, work: (owner: Project) => Result): Result {
  return isGlobalId(project, id) ? withGlobalMemory(project, work) : work(project);
}

/** Makes one change to the project's facts among `ids`, and then one to the global ones. */
export function changeInEachStore(
  project: Project,
  ids: string[],
  change: (owner: Project, ids: string[]) => Change,
): Change[] {
  const global = ids.filter((id) => isGlobalId(project, id));
  if (global.length === 0) return [change(project, ids)];
  const own = ids.filter((id) => !global.includes(id));
  const here = own.length > 0 ? [change(project, own)] : [];
  return [...here, withGlobalMemory(project, (owner) => change(owner, global))];
}

/** The latest global change that was made from this project and still counts. */
export function findOwnGlobalChange(project: Project): { change: string; at: string } | undefined {
  const keys = listOwnChanges(project);
  if (keys.length === 0 || !hasGlobalMemory()) return undefined;
  return withGlobalMemory(undefined, ({ db }) =>
    keys.flatMap((key) => (isTakenBack(db, key) ? [] : eventsOfChange(db, key).slice(0, 1))).at(-1),
  );
}

export function refuseTask(kind: Fact['kind']): void {
  if (kind === 'task') throw new Refusal('a task belongs to one project', 'Leave out --global.');
}

/** Moves a fact between a project and the global facts, as one change in both. It is added first, so it is never lost. */
export function moveFact(from: Project, to: Project, fact: Fact, scope: Scope, edit: Draft[]): Change {
  if (fact.sharedIn)
    throw new Refusal(`${fact.id} is shared with this project's team`, 'State it anew with `forge remember --global`.');
  const { id: subject, status, source, mentions, updatedAt, supersededBy, edited, guess, ...own } = fact;
  const { appliesTo, personal, overrides, ...content } = own;
  const statement = { ...content, confidence: 1, origin: 'entered' as const, ...pickScope(scope) };
  const { quote, ...amendment } = { ...statement, ...scope };
  const { change, at } = stampChange();
  const arrival: Draft[] = factById(to.db, subject)
    ? [
        { type: 'restored', subject, byUser: true },
        { type: 'edited', subject, resets: 'kind', amendment },
      ]
    : [{ type: 'added', subject, statement, source: { ...source, speaker: 'user' } }];
  to.db.write(() => appendEvents(to.db, change, at, [...arrival, ...edit]));
  from.db.write(() => appendEvents(from.db, change, at, [{ type: 'superseded', subject }]));
  return { ...summariseChange(to, [{ type: 'edited', subject, amendment: {} }], []), id: change };
}
