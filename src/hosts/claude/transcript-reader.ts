import type { Abandoned } from '../../facts/turns/authorship';
import { asObject, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { BLOCKED_OPENING, extractTypedText, isHeadlessClient } from '../authorship';
import { asId, readEditedPath } from '../payload';
import { asBlocks, findNotes, SettledEntries } from '../reading';
import {
  type Finding,
  type ResumePoint,
  type RowKind,
  readTimestamp,
  type TranscriptEntry,
  type TranscriptReader,
} from '../transcript';
import { ConversationTree } from './conversation-tree';
import { MessageQueue } from './message-queue';
import { extractSummary } from './summary';
import { readCommandOutcome, readToolResults } from './tool-results';

const CONVERSATION_ROWS: unknown[] = ['user', 'assistant', 'attachment', 'queue-operation'];
const SHELL_TOOLS: unknown[] = ['Bash', 'PowerShell'];

export class ClaudeTranscriptReader extends SettledEntries implements TranscriptReader {
  /** Text is a final reply only if no tool call follows it. */
  private reply: (TranscriptEntry & { type: 'turn'; messageId: unknown }) | undefined;
  /** Edits and commands that wait for their tool result, by the call's id. An edit that fails is dropped. */
  private readonly pendingCalls = new Map<unknown, TranscriptEntry>();
  private readonly queue = new MessageQueue();
  /** The latest row that has a timestamp. A row without one gets its time. */
  private lastDatedRow: JsonObject = {};
  private tree: ConversationTree;
  private isHeadless = false;
  branch: string | null = null;

  constructor(
    /** Kept from row to row, because replies and mid-turn messages do not name their prompt. */
    public promptId: string | null,
    private readonly now: string,
    private resumePoint?: ResumePoint,
  ) {
    super();
    this.tree = new ConversationTree(resumePoint?.tip ?? null);
  }

  feed(line: string, fallbackId: string): RowKind {
    const row = parseObject(line);
    if (!row) return 'unreadable';
    if (row.isSidechain === true) return 'sidechain';
    const abandoned = this.addToTree(row);
    if (hasUnknownShape(row)) return 'unknown';
    const systemFindings = row.type === 'system' ? readSystemRow(row) : undefined;
    if (!systemFindings && !CONVERSATION_ROWS.includes(row.type)) return 'other';
    if (isPromptRow(row)) this.isHeadless = isHeadlessClient(asText(row.entrypoint), row.promptSource);
    if (row.timestamp) this.lastDatedRow = row;
    this.branch = row.gitBranch === 'HEAD' ? null : (asId(row.gitBranch) ?? this.branch);
    if (row.type === 'user') this.promptId = asId(row.promptId) ?? this.promptId;
    const makeIds = (index: number | string) => ({
      rowId: `${asId(row.uuid) ?? fallbackId}${index ? `#${index}` : ''}`,
      promptId: this.promptId,
      at: readTimestamp(this.lastDatedRow) ?? this.now,
      ...(this.isHeadless && { isHeadless: true as const }),
    });
    if (row.type === 'assistant') this.readAssistant(row, makeIds);
    else {
      if (row.type === 'user') this.settlePending(row);
      if (abandoned) this.entries.push({ type: 'rewind', ...abandoned, ...makeIds('rewind') });
      const findings =
        row.type === 'queue-operation' ? this.queue.applyOperation(row) : (systemFindings ?? readInputRow(row));
      for (const [index, finding] of findings.entries()) this.entries.push({ ...finding, ...makeIds(index) });
    }
    return 'conversation';
  }

  get atRest(): boolean {
    return this.reply === undefined && this.pendingCalls.size === 0;
  }

  get tip(): string | null {
    return this.tree.tip;
  }

  take(): TranscriptEntry[] {
    this.finishReply();
    const edits = [...this.pendingCalls.values()].filter(({ type }) => type === 'edit');
    const entries = [...this.takeSettled(), ...edits];
    this.pendingCalls.clear();
    return entries;
  }

  private addToTree(row: JsonObject): Abandoned | undefined {
    const isPrompt = isPromptRow(row);
    const mayBeRewind = isPrompt && !this.tree.continuesWith(row);
    // The earlier part of the file is read only when a prompt may be a rewind.
    if (mayBeRewind && this.resumePoint) {
      const whole = new ConversationTree(null);
      for (const line of this.resumePoint.earlierLines()) {
        const earlier = parseObject(line);
        if (earlier && earlier.isSidechain !== true) whole.add(earlier, isPromptRow(earlier));
      }
      whole.append(this.tree);
      [this.tree, this.resumePoint] = [whole, undefined];
    }
    const abandoned = mayBeRewind && !this.tree.continuesWith(row) ? this.tree.findAbandoned(row) : undefined;
    this.tree.add(row, isPrompt);
    return abandoned;
  }

  private readAssistant(
    row: JsonObject,
    makeIds: (index: number | string) => Omit<TranscriptEntry, keyof Finding>,
  ): void {
    const message = asObject(row.message);
    if (!message || message.model === '<synthetic>' || row.isApiErrorMessage === true) return;
    for (const [index, block] of asBlocks(message.content).entries()) {
      const text = block.type === 'text' ? asText(block.text) : undefined;
      for (const notes of findNotes(text, 'agent')) this.entries.push({ ...notes, ...makeIds(`notes${index}`) });
      const path = readEditedPath(block.name, block.input);
      if (path) this.pendingCalls.set(block.id, { type: 'edit', path, ...makeIds(0) });
      const command = SHELL_TOOLS.includes(block.name) ? asText(asObject(block.input)?.command) : undefined;
      if (command) this.pendingCalls.set(block.id, { type: 'command', command, succeeded: false, ...makeIds(0) });
      if (block.type === 'tool_use' || message.stop_reason === 'tool_use') this.reply = undefined;
      else if (text && this.reply && message.id && this.reply.messageId === message.id) this.reply.text += `\n${text}`;
      else if (text) {
        this.finishReply();
        this.reply = { type: 'turn', kind: 'reply', text, messageId: message.id, ...makeIds(0) };
      }
    }
  }

  private settlePending(row: JsonObject): void {
    this.finishReply();
    for (const block of asBlocks(asObject(row.message)?.content)) {
      const call = this.pendingCalls.get(block.tool_use_id);
      if (call?.type === 'command') {
        const succeeded = readCommandOutcome(block, row);
        if (succeeded !== undefined) this.entries.push({ ...call, succeeded });
      } else if (call && block.is_error !== true) this.entries.push(call);
      this.pendingCalls.delete(block.tool_use_id);
    }
  }

  private finishReply(): void {
    if (!this.reply) return;
    const { messageId: _, ...entry } = this.reply;
    this.entries.push(entry);
    this.reply = undefined;
  }
}

/** The client often adds types of bookkeeping rows, so a new type counts only if it holds a message. */
function hasUnknownShape({ type, message, planContent }: JsonObject): boolean {
  if (type === 'user' || type === 'assistant') return !asObject(message) && !planContent;
  // The client's copy of a message that it sent to the model. What was said has rows of its own.
  if (type === 'api-request-blob') return false;
  return typeof type !== 'string' || (asObject(message) !== undefined && !CONVERSATION_ROWS.includes(type));
}

/** Whether the user starts a turn with this row. */
function isPromptRow(row: JsonObject): boolean {
  if (row.type !== 'user' || row.isCompactSummary === true) return false;
  const blocks = asBlocks(asObject(row.message)?.content);
  return !blocks.some(({ type }) => type === 'tool_result') && readPrompt(blocks, row)[0]?.type === 'turn';
}

/** A system row is the only sign of a prompt that a hook blocked. */
function readSystemRow(row: JsonObject): Finding[] | undefined {
  if (asObject(row.compactMetadata)?.trigger === 'manual') return [{ type: 'manual-compaction' }];
  const notice = asText(row.content);
  if (!notice?.startsWith(BLOCKED_OPENING)) return undefined;
  const [, prompt = ''] = /\n\nOriginal prompt: (.*)/s.exec(notice) ?? [];
  return [{ type: 'blocked', text: extractTypedText(prompt) ?? '' }];
}

/** A user row, or the attachment in which a mid-turn message reaches the agent. */
function readInputRow(row: JsonObject): Finding[] {
  if (row.type === 'user') {
    const blocks = asBlocks(asObject(row.message)?.content);
    if (row.isCompactSummary === true) {
      const text = extractSummary(blocks.flatMap((block) => asText(block.text) ?? []).join('\n'));
      return text ? [{ type: 'turn', kind: 'summary', text }, ...findNotes(text, 'summariser')] : [];
    }
    const results = blocks.filter((block) => block.type === 'tool_result');
    const plan = asText(row.planContent);
    if (plan) return [{ type: 'turn', kind: 'plan', text: plan }];
    return [...(results.length ? readToolResults(row, results) : []), ...readPrompt(blocks, row)];
  }
  const attachment = row.type === 'attachment' ? asObject(row.attachment) : undefined;
  if (attachment?.type === 'queued_command') return readPrompt(asBlocks(attachment.prompt), attachment);
  return [];
}

function readPrompt(blocks: JsonObject[], metadata: JsonObject): Finding[] {
  const text = blocks
    .flatMap((block) => (block.type === 'text' && extractTypedText(asText(block.text) ?? '')) || [])
    .join('\n');
  if (!text) return [];
  const isByMachine =
    metadata.isMeta === true ||
    metadata.promptSource === 'system' ||
    (asObject(metadata.origin)?.kind ?? 'human') !== 'human' ||
    (metadata.commandMode ?? 'prompt') !== 'prompt';
  return [isByMachine ? { type: 'machine-prompt', text } : { type: 'turn', kind: 'prompt', text }];
}
