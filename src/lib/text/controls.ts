// biome-ignore-all lint/suspicious/noControlCharactersInRegex: finding control characters is this file's job
import { stripVTControlCharacters } from 'node:util';

const CONTROL = /[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Removes escape sequences, control characters and marks that change the direction of text. */
export function stripControls(text: string): string {
  return hasControls(text) ? stripVTControlCharacters(text).replace(CONTROL, '') : text;
}

export function hasControls(text: string): boolean {
  return text.search(CONTROL) >= 0;
}

/** Makes text safe to print inside a line: it cannot start a heading, move a cursor or reorder the text around it. */
export function toOneLine(text: string): string {
  // A quick path for plain ASCII, since a brief has hundreds of lines.
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return stripControls(text)
    .replace(/[\s\x85]+/g, ' ')
    .trim();
}

/** JSON that is safe in a terminal: `JSON.stringify` leaves C1 controls and direction marks as they are. */
export function toTerminalSafeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escapeInJson);
}

/** The same JSON in ASCII, which is the same in every code page. */
export function toAsciiJson(json: string): string {
  return json.replace(/[\x80-\uffff]/g, escapeInJson);
}

function escapeInJson(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
