import type { TaskState } from '../../facts/facts';
import { type Note, parseNotes } from '../../facts/notes/parse';
import type { Abandoned } from '../../facts/turns/authorship';
import { asObject, asObjects, asText, type JsonObject, parseObject } from '../../lib/text/json';
import type { TurnKind } from '../../store/turn';
import { BLOCKED_OPENING, extractTypedText, isHeadlessClient } from '../authorship';
import { asId, editedPathOf } from '../payload';
import { Branches } from './conversation-tree';
import { MessageQueue } from './message-queue';
import { summaryIn } from './summary';
import { outcomesOf } from './tool-results';

/** What a row can show that matters to the memory. */
export type Finding =
  | { type: 'turn'; kind: TurnKind; text: string }
  /** A prompt that looked typed to the hook, but that a machine wrote. */
  | { type: 'machine-prompt'; text: string }
  /** A hook refused a prompt. The text is empty if the client left it out. */
  | { type: 'blocked'; text: string }
  | { type: 'manual-compaction' }
  /** The prompt that comes next goes on from an earlier point. */
  | ({ type: 'rewind' } & Abandoned)
  /** Older clients show a mid-turn message only as it leaves their queue. */
  | { type: 'dequeued'; text: string }
  /** From any message of the agent's, also one that a tool call follows, or from a summary. */
  | { type: 'notes'; notes: Note[]; author: 'agent' | 'summariser' }
  | { type: 'edit'; path: string }
  | { type: 'todo'; key: string; subject?: string; state?: TaskState }
  | { type: 'todo-list'; items: { subject: string; state: TaskState }[] };

export type TranscriptEntry = Finding & { rowId: string; promptId: string | null; at: string; isHeadless?: true };

/** For a reader that starts mid-file: the last reader's `tip`, and the lines that it and those before it read. */
interface Resumption {
  tip: string | null;
  earlierLines: () => Iterable<string>;
}

/** `other`: a row of a type that holds no conversation, or that is unknown. */
export type RowSort = 'conversation' | 'sidechain' | 'other' | 'unreadable';

const CONVERSATION_ROWS: unknown[] = ['user', 'assistant', 'attachment', 'queue-operation'];

/** Turns transcript lines, fed in order, into entries. */
export class TranscriptReader {
  private entries: TranscriptEntry[] = [];
  /** Text is a final reply only if no tool call follows it. */
  private reply: (TranscriptEntry & { type: 'turn'; messageId: unknown }) | undefined;
  /** An edit counts unless its result is an error. */
  private readonly edits = new Map<unknown, TranscriptEntry>();
  private readonly queue = new MessageQueue();
  /** The latest row that has a time, which a row with none takes. */
  private dated: JsonObject = {};
  private branches: Branches;
  private isHeadless = false;
  /** The branch that the latest row names. */
  branch: string | null = null;

  constructor(
    /** The prompt that is running: replies and mid-turn messages do not name it. */
    public promptId: string | null,
    private readonly now: string,
    private resumption?: Resumption,
  ) {
    this.branches = new Branches(resumption?.tip ?? null);
  }

  /** `place` identifies a row that has no id of its own. */
  feed(line: string, place: string): RowSort {
    const row = parseObject(line);
    if (!row) return 'unreadable';
    if (row.isSidechain === true) return 'sidechain';
    const abandoned = this.followBranch(row);
    const notices = row.type === 'system' ? noticesIn(row) : undefined;
    if (!notices && !CONVERSATION_ROWS.includes(row.type)) return 'other';
    if (isPromptRow(row)) this.isHeadless = isHeadlessClient(asText(row.entrypoint), row.promptSource);
    if (row.timestamp) this.dated = row;
    this.branch = row.gitBranch === 'HEAD' ? null : (asId(row.gitBranch) ?? this.branch);
    if (row.type === 'user') this.promptId = asId(row.promptId) ?? this.promptId;
    const stamp = (index: number | string) => ({
      rowId: `${asId(row.uuid) ?? place}${index ? `#${index}` : ''}`,
      promptId: this.promptId,
      at: timeOf(this.dated) ?? this.now,
      ...(this.isHeadless && { isHeadless: true as const }),
    });
    if (row.type === 'assistant') this.readAssistant(row, stamp);
    else {
      if (row.type === 'user') this.settle(row);
      if (abandoned) this.entries.push({ type: 'rewind', ...abandoned, ...stamp('rewind') });
      const findings = row.type === 'queue-operation' ? this.queue.follow(row) : (notices ?? findingsOf(row));
      for (const [index, finding] of findings.entries()) this.entries.push({ ...finding, ...stamp(index) });
    }
    return 'conversation';
  }

  /** Between turns nothing is pending, so reading can stop here and go on later. */
  get atRest(): boolean {
    return this.reply === undefined && this.edits.size === 0;
  }

  get tip(): string | null {
    return this.branches.tip;
  }

  get size(): number {
    return this.entries.length;
  }

  /** What no later row can change. */
  takeSettled(): TranscriptEntry[] {
    return this.entries.splice(0);
  }

  take(): TranscriptEntry[] {
    this.finishReply();
    const entries = [...this.takeSettled(), ...this.edits.values()];
    this.edits.clear();
    return entries;
  }

  private followBranch(row: JsonObject): Abandoned | undefined {
    const isPrompt = isPromptRow(row);
    const mayGoBack = isPrompt && !this.branches.continuesWith(row);
    // Only now is the rest of the tree worth reading.
    if (mayGoBack && this.resumption) {
      const whole = new Branches(null);
      for (const line of this.resumption.earlierLines()) {
        const earlier = parseObject(line);
        if (earlier && earlier.isSidechain !== true) whole.add(earlier, isPromptRow(earlier));
      }
      whole.append(this.branches);
      [this.branches, this.resumption] = [whole, undefined];
    }
    const abandoned = mayGoBack && !this.branches.continuesWith(row) ? this.branches.abandonedBy(row) : undefined;
    this.branches.add(row, isPrompt);
    return abandoned;
  }

  private readAssistant(
    row: JsonObject,
    stamp: (index: number | string) => Omit<TranscriptEntry, keyof Finding>,
  ): void {
    const message = asObject(row.message);
    if (!message || message.model === '<synthetic>' || row.isApiErrorMessage === true) return;
    for (const [index, block] of blocksOf(message.content).entries()) {
      const text = block.type === 'text' ? asText(block.text) : undefined;
      const notes = parseNotes(text ?? '');
      if (notes.length > 0) this.entries.push({ type: 'notes', notes, author: 'agent', ...stamp(`notes${index}`) });
      const path = editedPathOf(block.name, block.input);
      if (path) this.edits.set(block.id, { type: 'edit', path, ...stamp(0) });
      if (block.type === 'tool_use' || message.stop_reason === 'tool_use') this.reply = undefined;
      else if (text && this.reply && message.id && this.reply.messageId === message.id) this.reply.text += `\n${text}`;
      else if (text) {
        this.finishReply();
        this.reply = { type: 'turn', kind: 'reply', text, messageId: message.id, ...stamp(0) };
      }
    }
  }

  private settle(row: JsonObject): void {
    this.finishReply();
    for (const block of blocksOf(asObject(row.message)?.content)) {
      const edit = this.edits.get(block.tool_use_id);
      if (edit && block.is_error !== true) this.entries.push(edit);
      this.edits.delete(block.tool_use_id);
    }
  }

  private finishReply(): void {
    if (!this.reply) return;
    const { messageId: _, ...entry } = this.reply;
    this.entries.push(entry);
    this.reply = undefined;
  }
}

/** A row with which the user starts a turn. */
function isPromptRow(row: JsonObject): boolean {
  if (row.type !== 'user' || row.isCompactSummary === true) return false;
  const blocks = blocksOf(asObject(row.message)?.content);
  return !blocks.some(({ type }) => type === 'tool_result') && promptIn(blocks, row)[0]?.type === 'turn';
}

/** A system row is the only sign of a prompt that a hook blocked. */
function noticesIn(row: JsonObject): Finding[] | undefined {
  if (asObject(row.compactMetadata)?.trigger === 'manual') return [{ type: 'manual-compaction' }];
  const notice = asText(row.content);
  if (!notice?.startsWith(BLOCKED_OPENING)) return undefined;
  const [, prompt = ''] = /\n\nOriginal prompt: (.*)/s.exec(notice) ?? [];
  return [{ type: 'blocked', text: extractTypedText(prompt) ?? '' }];
}

function findingsOf(row: JsonObject): Finding[] {
  if (row.type === 'user') {
    const blocks = blocksOf(asObject(row.message)?.content);
    if (row.isCompactSummary === true) {
      const text = summaryIn(blocks.flatMap((block) => asText(block.text) ?? []).join('\n'));
      const notes = parseNotes(text);
      const noted: Finding[] = notes.length > 0 ? [{ type: 'notes', notes, author: 'summariser' }] : [];
      return text ? [{ type: 'turn', kind: 'summary', text }, ...noted] : [];
    }
    const results = blocks.filter((block) => block.type === 'tool_result');
    const plan = asText(row.planContent);
    if (plan) return [{ type: 'turn', kind: 'plan', text: plan }];
    return [...(results.length ? outcomesOf(row, results) : []), ...promptIn(blocks, row)];
  }
  const attachment = row.type === 'attachment' ? asObject(row.attachment) : undefined;
  if (attachment?.type === 'queued_command') return promptIn(blocksOf(attachment.prompt), attachment);
  return [];
}

function promptIn(blocks: JsonObject[], marks: JsonObject): Finding[] {
  const text = blocks
    .flatMap((block) => (block.type === 'text' && extractTypedText(asText(block.text) ?? '')) || [])
    .join('\n');
  if (!text) return [];
  const byMachine =
    marks.isMeta === true ||
    marks.promptSource === 'system' ||
    (asObject(marks.origin)?.kind ?? 'human') !== 'human' ||
    (marks.commandMode ?? 'prompt') !== 'prompt';
  return [byMachine ? { type: 'machine-prompt', text } : { type: 'turn', kind: 'prompt', text }];
}

function blocksOf(content: unknown): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);
}

export function timeOf(row: JsonObject): string | undefined {
  const time = Date.parse(asText(row.timestamp) ?? '');
  // Times are compared as text, which holds only for four-digit years.
  return time > 0 && time < Date.UTC(9000, 0) ? new Date(time).toISOString() : undefined;
}
