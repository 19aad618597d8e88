import { type Document, parseDocument, stringify, visit } from 'yaml';
import { Unreadable } from './unreadable';

const FENCED = /^\s*---[ \t]*\r?\n((?:.*\r?\n)*?)---(?=[ \t]*(?:\r?\n|$))/;
const CONFLICT_MARKER = /^(?:<{7}|>{7})(?: |\r?$)/m;

export interface Markdown {
  /** Keys are in lower case, and every value is text, a list or a map. */
  fields: Record<string, unknown>;
  /** Everything after the closing `---`, untrimmed. */
  body: string;
}

export function splitFrontMatter(text: string): { yaml: string; body: string } {
  if (text.includes('\0')) throw new Unreadable('it is not text; save it as UTF-8');
  const marker = CONFLICT_MARKER.exec(text);
  if (marker) throw new Unreadable(`line ${lineNumberAt(text, marker.index)} is a conflict marker`);
  const fenced = FENCED.exec(text);
  if (!fenced) throw new Unreadable('it does not start with front matter between two --- lines');
  return { yaml: fenced[1] ?? '', body: text.slice(fenced[0].length) };
}

export function parseMarkdown(text: string): Markdown {
  const source = text.replace(/\r\n?/g, '\n');
  const { yaml, body } = splitFrontMatter(source);
  const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'silent' });
  const [error] = document.errors;
  const offset = error?.pos[0] ?? findValueCutByComment(document);
  if (offset !== undefined) {
    const line = lineNumberAt(source, source.indexOf('---')) + lineNumberAt(yaml, offset);
    const problem = error ? 'is not valid YAML' : 'has a # that starts a YAML comment';
    const cure =
      error?.code === 'TAB_AS_INDENT' ? 'indent with spaces' : 'write name: "value", with the quotation marks';
    throw new Unreadable(`line ${line} ${problem}; ${cure}`);
  }
  const fields = toPlainValue(document) ?? {};
  if (typeof fields !== 'object' || Array.isArray(fields))
    throw new Unreadable('its front matter is not a list of "name: value" lines');
  const entries = Object.entries(fields as object).map(([name, value]) => [name.toLowerCase(), value]);
  return { fields: Object.fromEntries(entries), body };
}

/** YAML reads `reason: see #12` as "see", which would lose words silently. A real comment has a space after its #. */
function findValueCutByComment(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Scalar(_, { type, comment, range }) {
      if (type === 'PLAIN' && /^\w/.test(comment ?? '')) offset ??= range?.[0];
    },
  });
  return offset;
}

function lineNumberAt(text: string, index: number): number {
  return text.slice(0, index).split('\n').length;
}

function toPlainValue(document: Document): unknown {
  try {
    return document.toJS();
  } catch {
    throw new Unreadable('a value that starts with * needs quotation marks');
  }
}

export function formatMarkdown(fields: object, body: string): string {
  return `---\n${stringify(fields, { lineWidth: 0 })}---${body}`;
}

/** A field's text. An empty value counts as unset. */
export function readTextField(value: unknown): string | undefined {
  return (typeof value === 'string' && !/^(?:~|null)$/.test(value) && value.trim()) || undefined;
}

/** A list, whether it was written as one or as text with commas. */
export function readListField(value: unknown): string[] {
  const items = Array.isArray(value) ? value : (readTextField(value)?.split(/[,;]/) ?? []);
  return items.flatMap((item) => readTextField(item) ?? []);
}

/** The day of a field's ISO date or time, if it is set. `file` is the whole text, so that an error can name the line. */
export function readIsoDate(fields: Record<string, unknown>, name: string, file: string): string | undefined {
  const value = readTextField(fields[name]);
  if (!value) return undefined;
  const day = /^\d{4}-\d\d-\d\d(?=$|[T ]\d\d:\d\d)/.exec(value)?.[0];
  if (day && new Date(day).toJSON()?.startsWith(day)) return day;
  const line = file.split(/\r\n?|\n/).findIndex((text) => new RegExp(`^\\W*${name}\\W*:`, 'i').test(text)) + 1;
  throw new Unreadable(`its ${name} on line ${line || 2} is not a date; write it as YYYY-MM-DD`);
}
