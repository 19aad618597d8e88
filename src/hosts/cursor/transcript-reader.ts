// Cursor's rows have no ids and no results of tools, and only a prompt has a time.

import { fingerprint } from '../../lib/text/hash';
import { asObject, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { extractTypedText, readElement } from '../authorship';
import { asBlocks, findNotes, SettledEntries } from '../reading';
import { type Finding, type RowKind, readTimestamp, type TranscriptEntry, type TranscriptReader } from '../transcript';

const EDIT_TOOLS: unknown[] = ['Write', 'StrReplace', 'Edit', 'MultiEdit', 'Delete', 'EditNotebook'];
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm;
// As in "Tuesday, Sep 15, 2026, 3:04 PM (UTC+5:30)".
const PROMPT_TIME = /([A-Z][a-z]+ \d\d?, \d{4}),? (\d\d?:\d\d(?:\s[AP]M)?) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)/;
const REST_OF_MINUTE_MS = 59_999;

export class CursorTranscriptReader extends SettledEntries implements TranscriptReader {
  /** Text is a final reply only if no tool call follows it. */
  private reply: TranscriptEntry | undefined;
  readonly promptId = null;
  readonly branch = null;

  constructor(
    private at: string,
    /** A hash of the session and its prompts so far. Ids made from it hold when Cursor writes the file anew. */
    public tip: string | null,
  ) {
    super();
  }

  feed(line: string, fallbackId: string): RowKind {
    const row = parseObject(line);
    if (!row) return 'unreadable';
    if (row.type === 'turn_ended') {
      this.finishReply();
      return 'other';
    }
    if (!asObject(row.message) || (row.role !== 'user' && row.role !== 'assistant')) return 'unknown';
    this.tip ??= fallbackId.replace(/@\d+$/, '');
    if (row.role === 'user') this.readUser(row);
    else for (const block of readBlocks(row)) this.readAssistantBlock(block);
    return 'conversation';
  }

  get atRest(): boolean {
    return this.reply === undefined;
  }

  take(): TranscriptEntry[] {
    this.finishReply();
    return this.takeSettled();
  }

  private readUser(row: JsonObject): void {
    this.finishReply();
    // What is outside the tags is Cursor's own: rules, open files, a summary.
    const query = /<user_query>(.*)<\/user_query>/s.exec(readText(row))?.[1];
    const text = extractTypedText(query ?? '');
    if (!text) return;
    this.tip = fingerprint(`${this.tip}\n${text}`);
    this.at = readPromptTime(row) ?? this.at;
    // Nothing shows whether a script sent it. In a person's session the prompt hook has stored it already.
    this.entries.push({ ...this.makeEntry({ type: 'turn', kind: 'prompt', text }), isHeadless: true });
  }

  private readAssistantBlock(block: JsonObject): void {
    if (block.type === 'tool_use') {
      this.reply = undefined;
      for (const path of readEditedPaths(block)) this.entries.push(this.makeEntry({ type: 'edit', path }));
    }
    // Cursor leaves this mark in the place of the model's thinking.
    const text =
      block.type === 'text' &&
      asText(block.text)
        ?.replace(/\[REDACTED\]\s*$/, '')
        .trim();
    if (!text) return;
    for (const notes of findNotes(text, 'agent')) this.entries.push(this.makeEntry(notes));
    this.reply = this.makeEntry({ type: 'turn', kind: 'reply', text });
  }

  private makeEntry(finding: Finding): TranscriptEntry {
    return { ...finding, rowId: fingerprint(`${this.tip}\n${JSON.stringify(finding)}`), promptId: null, at: this.at };
  }

  private finishReply(): void {
    if (this.reply) this.entries.push(this.reply);
    this.reply = undefined;
  }
}

/** The end of the minute that the row names, so that it is never before the hook that ran for the prompt. */
export function readPromptTime(row: JsonObject): string | undefined {
  const stamp = readElement(readText(row).split('<user_query>')[0] ?? '', 'timestamp') ?? '';
  const [, day, time, sign = '+', hours = '0', minutes = '00'] = PROMPT_TIME.exec(stamp.slice(0, 100)) ?? [];
  const start = day && readTimestamp({ timestamp: `${day} ${time} GMT${sign}${hours.padStart(2, '0')}${minutes}` });
  return start ? new Date(Math.min(Date.parse(start) + REST_OF_MINUTE_MS, Date.now())).toISOString() : undefined;
}

function readBlocks(row: JsonObject): JsonObject[] {
  return asBlocks(asObject(row.message)?.content);
}

function readText(row: JsonObject): string {
  return readBlocks(row)
    .flatMap(({ text }) => asText(text) ?? [])
    .join('\n');
}

function readEditedPaths({ name, input }: JsonObject): string[] {
  if (name === 'ApplyPatch') return [...(asText(input) ?? '').matchAll(PATCHED_FILE)].map(([, path = '']) => path);
  const { path, file_path, target_notebook } = asObject(input) ?? {};
  const edited = EDIT_TOOLS.includes(name) ? asText(path ?? file_path ?? target_notebook) : undefined;
  return edited ? [edited] : [];
}
