// The format of a shared fact's file. It is bundled apart, as dist/fact-file.cjs, because the YAML parser is slow to load.

import { pickScope } from '../../facts/compare/scope';
import { normalisePath } from '../../facts/extract/limits';
import {
  type AppliesTo,
  CATEGORIES,
  COMMITMENTS,
  KINDS,
  type Kind,
  MAX_ENTERED_CHARACTERS,
  PRIORITIES,
  SCOPES,
  STRENGTHS,
  TASK_STATES,
} from '../../facts/facts';
import { redact } from '../../lib/secrets/redact';
import { toOneLine } from '../../lib/text/controls';
import { decodeText } from '../../lib/text/decode';
import { shorten } from '../../lib/text/display';
import { formatMarkdown, parseMarkdown, readIsoDate, readListField, readTextField } from '../../lib/text/front-matter';
import { WHOLE_ID } from '../../lib/text/hash';
import { asObject } from '../../lib/text/json';
import { describeReadError, Unreadable } from '../../lib/text/unreadable';
import { type Content, digestContent, pickSharedContent, type SharedFact } from './shared-fact';

const MAX_NAME_CHARACTERS = 60;
const MAX_SCOPE_CHARACTERS = 500;
const KIND_ALIASES: Record<string, Kind> = { rule: 'constraint', question: 'exploration', todo: 'task' };

export function formatFactFile({ id, author, date, content: { kind, text, appliesTo, ...own } }: SharedFact): string {
  // A backslash keeps the text from being read as a heading, a comment or a conflict marker.
  const body = text.replace(/^[-*#>\\<]|<(?=!--)/g, '\\$&');
  const reason = own.reason && text.includes(own.reason) ? undefined : own.reason;
  return formatMarkdown({ id, kind, author, date, ...appliesTo, ...own, reason }, `\n\n${body}\n`);
}

export function parseFactFile(bytes: Uint8Array): SharedFact | { problem: string } {
  try {
    const file = decodeText(bytes);
    const { fields, body } = parseMarkdown(file);
    const id = readTextField(fields.id)?.toLowerCase();
    const author = readRedactedText(fields.author, MAX_NAME_CHARACTERS);
    const content = parseContent(fields, parseBody(body), file);
    return { id, author, date: readIsoDate(fields, 'date', file), content };
  } catch (error) {
    return { problem: describeReadError(error) };
  }
}

/** The digest that this content has after it is written and read back, which fills in defaults. */
export function digestAsSaved(content: Content): string {
  const read = parseFactFile(Buffer.from(formatFactFile({ content: pickSharedContent(content) })));
  return digestContent('content' in read ? read.content : content);
}

function readRedactedText(value: unknown, limit = MAX_ENTERED_CHARACTERS): string | undefined {
  return shorten(toOneLine(redact(readTextField(value) ?? '')), limit) || undefined;
}

function parseBody(body: string): string {
  const prose = body
    .replace(/(?<!\\)<!--[\s\S]*?-->/g, '')
    // The text becomes one line, so a heading or list item gets punctuation before what follows it.
    .replace(
      /^ *(?:#{1,6}|[-*]) +.*[^\s.:;,!?](?= *\n\s*\S)/gm,
      (line) => `${line}${line.trimStart().startsWith('#') ? ':' : ';'}`,
    )
    .replace(/^ *(?:#{1,6}|>|[-*]) +/gm, '');
  const text = toOneLine(redact(prose)).replace(/^\\([-*#>\\<])|\\(<)(?=!--)/g, '$1$2');
  if (!text) throw new Unreadable('it has no text below the front matter');
  if (text.length > MAX_ENTERED_CHARACTERS)
    throw new Unreadable(`its text is over ${MAX_ENTERED_CHARACTERS} characters`);
  return text;
}

/** The path and the branch may also stand under `appliesTo`, as they do in `--json`. */
function parseAppliesTo(fields: Record<string, unknown>): AppliesTo | undefined {
  const given = { ...asObject(fields.appliesto), ...fields };
  const [written, branch] = ['path', 'branch'].map((name) => {
    if (typeof given[name] === 'object' && given[name] !== null)
      throw new Unreadable(`its ${name} is a list, and a fact can have only one`);
    return readRedactedText(given[name], MAX_SCOPE_CHARACTERS);
  });
  const path = written && normalisePath(written);
  if (written && !path && !/^[./*]+$/.test(written.replaceAll('..', '?')))
    throw new Unreadable('its path is not inside the repository');
  return pickScope({ appliesTo: { path, branch } }).appliesTo;
}

function parseContent(fields: Record<string, unknown>, text: string, file: string): Content {
  const readChoice = <Value extends string>(name: string, values: readonly Value[]): Value | undefined => {
    const given = readTextField(fields[name]);
    const value = values.find((candidate) => candidate === given?.toLowerCase().replace(/[ -]/, '_'));
    if (given && !value)
      throw new Unreadable(`its ${name} is "${shorten(toOneLine(given), 30)}", not one of ${values.join(', ')}`);
    return value;
  };
  const readList = (name: string) => {
    const items = readListField(fields[name]).flatMap((item) => readRedactedText(item) ?? []);
    return items.length > 0 ? items : undefined;
  };
  const alias = readTextField(fields.kind)?.toLowerCase() ?? '';
  const kind = Object.hasOwn(KIND_ALIASES, alias) ? KIND_ALIASES[alias] : readChoice('kind', KINDS);
  if (!kind) throw new Unreadable(`it needs a kind: one of ${KINDS.join(', ')}`);
  const readIds = (name: string) => {
    const named = readList(name.toLowerCase())?.map((id) => id.toLowerCase());
    if (named?.some((id) => !WHOLE_ID.test(id))) throw new Unreadable(`its ${name} is not a list of facts' ids`);
    return named;
  };
  const reason = readRedactedText(fields.reason);
  const links = { overrides: readIds('overrides'), keptOver: readIds('keptOver'), keptBeside: readIds('keptBeside') };
  const common = { kind, text, reason, appliesTo: parseAppliesTo(fields), ...links };
  const readCategory = () => readChoice('category', CATEGORIES);
  if (kind === 'decision') {
    const commitment = readChoice('commitment', COMMITMENTS) ?? 'leaning';
    return { ...common, commitment, category: readCategory(), alternatives: readList('alternatives') };
  }
  if (kind === 'constraint')
    return { ...common, strength: readChoice('strength', STRENGTHS) ?? 'hard', category: readCategory() };
  if (kind === 'rejection') {
    const scope = readChoice('scope', SCOPES) ?? 'categorical';
    return { ...common, scope, condition: readRedactedText(fields.condition) };
  }
  if (kind === 'task') {
    const due = readIsoDate(fields, 'due', file);
    const priority = readChoice('priority', PRIORITIES) ?? 'normal';
    return { ...common, state: readChoice('state', TASK_STATES) ?? 'pending', priority, due };
  }
  return kind === 'exploration' ? { ...common, options: readList('options') } : common;
}
