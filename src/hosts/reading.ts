// What the hosts' transcript readers have in common.
import { parseNotes } from '../facts/notes/parse';
import type { Finding, TranscriptEntry } from './transcript';

/** The part of a `TranscriptReader` that holds the entries which no later row can change. */
export abstract class SettledEntries {
  protected readonly entries: TranscriptEntry[] = [];

  get size(): number {
    return this.entries.length;
  }

  takeSettled(): TranscriptEntry[] {
    return this.entries.splice(0);
  }
}

/** One finding with all the notes in a message, or none. */
export function findNotes(text: string | undefined, author: 'agent' | 'summariser'): Finding[] {
  const notes = parseNotes(text ?? '');
  return notes.length > 0 ? [{ type: 'notes', notes, author }] : [];
}
