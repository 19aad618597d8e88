// What the hosts' transcript readers have in common.
import { statSync } from 'node:fs';
import type { TaskState } from '../facts/facts';
import { parseNotes } from '../facts/notes/parse';
import { readNewLines } from '../lib/files/json-lines';
import { asObjects, asText, type JsonObject, parseObject } from '../lib/text/json';
import type { Finding, TranscriptEntry } from './transcript';

/** By what the clients call the state of an item on the agent's own to-do list. */
export const TASK_STATES = new Map<unknown, TaskState>([
  ['pending', 'pending'],
  ['in_progress', 'in_progress'],
  ['completed', 'done'],
  ['cancelled', 'dropped'],
  ['deleted', 'dropped'],
]);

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

/** The agent's to-do list. Each item has a `status`, and its text under `textField`. */
export function readTodoList(list: unknown, textField: string): Finding {
  const items = asObjects(list).flatMap((item) => {
    const subject = asText(item[textField]);
    return subject ? { subject, state: TASK_STATES.get(item.status) ?? 'pending' } : [];
  });
  return { type: 'todo-list', items };
}

/** The agent's question and the user's answer, or nothing if either is missing. */
export function pairQuestion(question: string | undefined, answer: string | undefined): Finding[] {
  if (!question || !answer) return [];
  return [
    { type: 'turn', kind: 'question', text: question },
    { type: 'turn', kind: 'answer', text: answer },
  ];
}

/** A message's content, which is either text or a list of blocks. */
export function asBlocks(content: unknown): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);
}

/** The rows in a transcript's last `maxBytes`. One that is cut off is an empty object. */
export function readLastRows(path: string, maxBytes: number): JsonObject[] {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return [...readNewLines(path, Math.max(0, size - maxBytes))].map(({ text }) => parseObject(text ?? '') ?? {});
}
