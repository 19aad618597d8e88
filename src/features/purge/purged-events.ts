// What a purge does to an event that came from, or lies in, another store.
//
// A purge is applied to each event once: by the store that holds the event when it learns of the purge, or else by
// the store that imports it from one that has not learnt of it yet. What a store has kept after that, every other takes
// as it is. If both judged it, each from what it happens to know, they would never agree.

import { listWordings, type MemoryEvent, rewriteWords } from '../../facts/events';
import { isPurged, removePurgedFromEvent } from '../../facts/privacy/purge-markers';
import type { PurgeMarker } from '../../facts/tables/purges';
import { ERASED_MARK } from '../../lib/text/wordings';
import type { Database } from '../../store/database';

/** Names an event in every store that has it. */
export function identifyEvent({ change, subject, type }: MemoryEvent): string {
  return `${change} ${subject} ${type}`;
}

export function holdsPurgedWords(db: Database, event: MemoryEvent, markers: PurgeMarker[]): boolean {
  // Another fact may rest on the same sentence, so a new fact is judged by its text alone.
  const wordings = event.type === 'added' ? [event.statement.text] : listWordings(event);
  return wordings.some((text) => isPurged(db, { kind: 'prompt', text, at: event.at, promptId: null }, markers));
}

/** The event without purged words, or undefined if it is nothing but them. A fact is erased whole, and not here. */
export function stripEvent(
  db: Database,
  event: MemoryEvent,
  markers: PurgeMarker[],
  isOfErasedTurn = false,
): MemoryEvent | undefined {
  const stripped = { ...event };
  if (isOfErasedTurn || holdsPurgedWords(db, event, markers)) {
    if (event.type === 'repeated' || event.type === 'reworded' || event.type === 'edited') return undefined;
    Reflect.deleteProperty(stripped, 'quote');
  }
  return removePurgedFromEvent(db, stripped, markers);
}

/** Whether a purge took more out of one copy of an event than of the other. It orders any two copies the same way in every store. */
export function isMoreErased(copy: MemoryEvent, other: MemoryEvent): boolean {
  if ('quote' in copy !== 'quote' in other) return 'quote' in other;
  const [words, otherWords] = [listKeptWords(copy), listKeptWords(other)];
  if (!words.includes(ERASED_MARK)) return false;
  const difference = words.replaceAll(ERASED_MARK, '').length - otherWords.replaceAll(ERASED_MARK, '').length;
  return difference < 0 || (difference === 0 && words < otherWords);
}

function listKeptWords(event: MemoryEvent): string {
  const words: string[] = [];
  rewriteWords(event, (text) => {
    words.push(text);
    return text;
  });
  return words.join('\n');
}
