// Finds duplicates and conflicts between the facts of two stores. It reads only pairs of `added` events, which never
// change, so every store comes to the same result in whatever order the logs arrive.
import { fingerprint, shortId } from '../../lib/text/hash';
import { keepLettersAndDigits } from '../../lib/text/terms';
import { weighIndexKeys } from '../compare/lookup-keys';
import { parsePosition } from '../compare/position';
import { findRelation, isRelationTrusted } from '../compare/relation';
import { compareScopes } from '../compare/scope';
import { type Amendment, FILE_CHANGE, MERGE_CHANGE, type MemoryEvent } from '../events';
import { compareEvents } from './order';

export type Addition = Extract<MemoryEvent, { type: 'added' }>;

/** Two additions are compared only if they share a key. Facts from the agent or from a shared file have none. */
export function listComparisonKeys({ statement, source, change }: Addition): string[] {
  if (source.speaker !== 'user' || change.startsWith(FILE_CHANGE)) return [];
  const weights = Object.entries(weighIndexKeys(statement));
  return weights.flatMap(([key, weight]) => (weight >= 0.25 ? key : []));
}

/** The events that link two additions which say the same, or the tension between two which conflict. */
export function planMergeEvents(one: Addition, other: Addition): MemoryEvent[] {
  const [older, newer] = compareAdditions(one, other) < 0 ? [one, other] : [other, one];
  const pair = `${older.change} ${older.statement.text}\n${newer.change} ${newer.statement.text}`;
  const stamp = { change: MERGE_CHANGE + fingerprint(pair), at: newer.at };
  const [before, after] = [parsePosition(older.statement), parsePosition(newer.statement)];
  const isSameText = keepLettersAndDigits(older.statement.text) === keepLettersAndDigits(newer.statement.text);

  // A narrower fact is an exception to a wider one, not a rival.
  if (compareScopes(older.statement, newer.statement) !== 'same') return [];
  if (!isSameText && !isRelationTrusted(after, before)) return [];

  const relations = [findRelation(after, before, false), findRelation(before, after, false)];
  if (before.kind === after.kind && relations.every((relation) => relation === 'repeats'))
    return [
      { type: 'merged', subject: older.subject, ...stamp, with: newer.subject },
      { type: 'merged', subject: newer.subject, ...stamp, with: older.subject },
    ];
  if (!relations.some((relation) => relation === 'opposes' || relation === 'updates' || relation === 'rivals'))
    return [];
  const facts: [string, string] = [older.subject, newer.subject];
  return [{ type: 'raised', subject: shortId(pair), ...stamp, facts, severity: 'significant' }];
}

function compareAdditions(a: Addition, b: Addition): number {
  return compareEvents(a, b) || (a.subject < b.subject ? -1 : 1);
}

/**
 * Splits linked subjects into the groups that are one fact each, with the fact's id first. Every member must be
 * linked with every other, so a fact that one store dropped and later stated again stays separate.
 */
export function groupMergedSubjects(events: MemoryEvent[]): string[][] {
  const links = new Set(events.flatMap((event) => (event.type === 'merged' ? `${event.subject} ${event.with}` : [])));
  const additions = events.filter((event) => event.type === 'added').sort(compareAdditions);
  const groups: string[][] = [];
  for (const id of new Set(additions.map(({ subject }) => subject))) {
    const group = groups.find((members) => members.every((member) => links.has(`${member} ${id}`)));
    if (group) group.push(id);
    else groups.push([id]);
  }
  return groups;
}

/** Joins a group's events into the history of the fact `id`: its addition first, and other additions as repeats. */
export function combineHistories(id: string, events: MemoryEvent[]): MemoryEvent[] {
  const sorted = events.filter(({ type }) => type !== 'merged').sort(compareEvents);
  const additions = sorted.filter((event) => event.type === 'added');
  const isFromFile = ({ change }: MemoryEvent) => change.startsWith(FILE_CHANGE);
  const own = additions.filter(({ subject }) => subject === id);
  // Every clone adds a shared fact from its file. The author's own addition is preferred, since it has the source.
  const first = own.find((event) => !isFromFile(event)) ?? own[0];
  if (!first) return sorted;
  const copies = additions.filter((event) => event !== first && isFromFile(event)).map(({ change }) => change);
  // A fact whose first turn was withdrawn is added anew from a repeat, which is then no second mention.
  const isSourceOfFirst = (event: MemoryEvent) =>
    event.type === 'repeated' && event.change === first.change && sorted.indexOf(event) < sorted.indexOf(first);
  const later = sorted
    .filter((event) => event !== first && !copies.includes(event.change) && !isSourceOfFirst(event))
    .map((event) => ({ ...(event.type === 'added' ? toRepeat(event, first) : event), subject: id }));
  return [first, ...later];
}

/** Turns a second addition into a repeat, which supplies the fields that the first addition lacks. */
function toRepeat({ statement, ...event }: Addition, first: Addition): MemoryEvent {
  const isLeftOut = (name: string) => [undefined, 'normal'].includes(Reflect.get(first.statement, name));
  const amendment: Amendment = Object.fromEntries(Object.entries(statement).filter(([name]) => isLeftOut(name)));
  return { ...event, type: 'repeated', quote: statement.quote, amendment, elsewhere: true };
}
