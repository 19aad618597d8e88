import { stripControls, toOneLine } from '../../lib/text/controls';
import { takeStart } from '../../lib/text/display';
import { precompile } from '../../lib/text/patterns';
import { type NoteLabel, parseLabel } from './label';
import { listOwnLines } from './own-lines';

/** One line that an agent wrote for the memory. It becomes a fact only after the check. */
export interface Note extends NoteLabel {
  text: string;
}

const MAX_LINE_CHARACTERS = 5000;
// Models vary the form: a bullet or a number, bold, capitals, an emoji, and square or full-width brackets.
const NOTE_LINE =
  /^(?: {0,8}(?:[-*+•]|\d{1,2}[.)]|#{1,6}) | {0,3})(?:[^\w\s"'`“‘「>|]{1,4} ?)?[*_]{0,3}noted[*_]{0,3} ?[(（[【]((?:[^()（）]|\([^()]{1,40}\)){3,200}?)[)）\]】][*_]{0,3} ?(?:[:：]|[-–—] )(.+)$/i;
// A note may follow a sentence of the agent's own on one line.
const SENTENCE_BEFORE = /^ {0,3}\w[^"“`>:：]{0,300}?[.!。] (?=[*_]{0,3}Noted ?[(（])/;

/** The notes in a message of the agent's. A line in a code block or a quotation is somebody else's text. */
export function parseNotes(message: string): Note[] {
  if (!/noted/i.test(message)) return [];
  return listOwnLines(message).flatMap((line) => parseNote(line) ?? []);
}

export function parseNote(written: string): Note | undefined {
  const line = stripControls(written).replaceAll('\u00a0', ' ').replace(SENTENCE_BEFORE, '');
  if (!/noted/i.test(line)) return undefined;
  const [, label = '', rest = ''] = precompile(NOTE_LINE).exec(takeStart(line, MAX_LINE_CHARACTERS).trimEnd()) ?? [];
  const parsed = parseLabel(label);
  const [, marks] = /^[^:：]*?([*_]+)noted/i.exec(line) ?? [];
  const isOpen = marks !== undefined && !/[*_] ?[:：]/.test(line);
  // No space follows a full-width colon, so there the marks that close the label touch the text.
  const closesAtColon = isOpen && rest.startsWith(marks);
  const text = removeEmphasis(toOneLine(closesAtColon ? rest.slice(marks.length) : rest), isOpen && !closesAtColon);
  return parsed && text ? { ...parsed, text } : undefined;
}

/** `isOpen`: emphasis began before "Noted", so it ends either right after the colon or at the end of the line. */
function removeEmphasis(text: string, isOpen: boolean): string {
  const closesEarly = /^[*_]{1,3}(?:\s|$)/.test(text);
  const bare = closesEarly ? text.replace(/^[*_]+/, '') : isOpen ? text.replace(/[*_]{1,3}$/, '') : text;
  return bare.trim().replace(/^(\*{1,2})([^*]+)\1$/, '$2');
}

/** The message without its note lines, which must not be mistaken for a proposal to the user. */
export function removeNotes(message: string): string {
  if (!/noted/i.test(message)) return message;
  return message
    .split('\n')
    .filter((line) => !parseNote(line))
    .join('\n')
    .trim();
}
