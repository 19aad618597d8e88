import { asObject, asObjects, type JsonObject, parseObject } from '../../lib/text/json';
import { readElement } from '../authorship';
import { asId } from '../payload';
import { findNotes, SettledEntries } from '../reading';
import {
  type Finding,
  type ResumePoint,
  type RowKind,
  readTimestamp,
  type TranscriptEntry,
  type TranscriptReader,
} from '../transcript';
import { holdsBrief, isByModel, isHeader, type Role, readInput, readText, rewind, trackMessage } from './rows';
import { readToolCall } from './tool-calls';

// The client puts this in the model's mouth after each summary.
const SUMMARY_RECEIPT = 'Got it. Thanks for the additional context!';
const SCREEN_MESSAGES: unknown[] = ['info', 'warning', 'error'];

type HeadlessTest = (sessionId: string, prompt: string) => boolean;

/**
 * A message is written again, under the same id, whenever it changes. A compaction or a restored conversation copies
 * earlier messages under new ids, and a copied prompt differs from a new one only in that no model answers it.
 */
export class GeminiTranscriptReader extends SettledEntries implements TranscriptReader {
  readonly promptId = null;
  readonly branch = null;
  /** The message that carried the latest brief. */
  tip: string | null;
  /** A message in the user's name that may be a prompt, a copy, a summary or the client's own. */
  private unanswered: JsonObject | undefined;
  /** Text is a final reply only if no tool call is added to its message. */
  private reply: TranscriptEntry | undefined;
  private messages = new Map<string, Role>();
  private readonly seenRowIds = new Set<string>();
  private previousRow: JsonObject | undefined;
  /** From the header, until the first prompt, which alone can be a script's. */
  private sessionId: string | undefined;

  constructor(
    private at: string,
    private readonly isHeadless: HeadlessTest,
    private resumePoint?: ResumePoint,
  ) {
    super();
    this.tip = resumePoint?.tip ?? null;
  }

  feed(line: string, fallbackId: string): RowKind {
    const row = parseObject(line);
    if (!row) return 'unreadable';
    const kind = this.readRow(row, fallbackId);
    if (kind === 'unknown') return kind;
    if (row.type === 'user' && holdsBrief(line)) this.tip = asId(row.id) ?? null;
    this.previousRow = row;
    return kind;
  }

  get atRest(): boolean {
    return !this.reply && !this.unanswered;
  }

  take(): TranscriptEntry[] {
    this.finishReply();
    return this.takeSettled();
  }

  private readRow(row: JsonObject, fallbackId: string): RowKind {
    const [id, patch] = [asId(row.id), asObject(row.$patch)];
    if (isHeader(row)) this.sessionId = asId(row.sessionId);
    if (isHeader(row) || row.$set || SCREEN_MESSAGES.includes(row.type)) return 'other';
    if (!patch && !row.$rewindTo && !(id && isMessage(row))) return 'unknown';
    if (this.reply?.rowId !== id) this.finishReply();
    if (patch) this.readPatch(patch, fallbackId);
    else if (row.$rewindTo) this.readRewind(row.$rewindTo, fallbackId);
    else if (id) this.readMessage(row, id);
    return 'conversation';
  }

  private readMessage(row: JsonObject, id: string): void {
    trackMessage(this.messages, row);
    const { unanswered } = this;
    this.unanswered = undefined;
    if (row.type === 'user') {
      if (row.displayContent) this.addInput(row);
      else this.unanswered = row;
    } else if (isByModel(row)) {
      if (unanswered) this.addInput(unanswered);
      this.readAnswer(row, id);
    } else if (unanswered && readText(row.content) === SUMMARY_RECEIPT) this.addSummary(unanswered);
  }

  private addInput(row: JsonObject): void {
    for (const finding of readInput(row)) {
      const { sessionId } = this;
      const isHeadless = finding.type === 'turn' && sessionId && this.isHeadless(sessionId, finding.text);
      if (finding.type === 'turn') this.sessionId = undefined;
      const entry = this.makeEntry(finding, row, finding.type === 'turn' ? '' : '#sent');
      this.add(isHeadless ? { ...entry, isHeadless } : entry);
    }
  }

  private addSummary(row: JsonObject): void {
    this.add(this.makeEntry({ type: 'brief-due' }, row, '#brief'));
    // A compaction writes the receipt at once. A row between the two shows that this is a copy.
    if (this.previousRow !== row) return;
    const whole = readText(row.content);
    const text = readElement(whole, 'state_snapshot') ?? whole;
    if (text) this.add(this.makeEntry({ type: 'turn', kind: 'summary', text }, row));
    this.addNotes(text, 'summariser', row);
  }

  private readAnswer(row: JsonObject, id: string): void {
    const [text, calls] = [readText(row.content), asObjects(row.toolCalls)];
    this.addNotes(text, 'agent', row);
    const isFinal = text.trim() !== '' && calls.length === 0;
    this.reply = isFinal ? this.makeEntry({ type: 'turn', kind: 'reply', text }, row) : undefined;
    for (const [position, call] of calls.entries()) {
      const findings = call.status === 'success' ? readToolCall(call) : [];
      for (const [index, finding] of findings.entries())
        this.add(this.makeEntry(finding, { id, timestamp: call.timestamp ?? row.timestamp }, `#${position}.${index}`));
    }
  }

  private addNotes(text: string, author: 'agent' | 'summariser', row: JsonObject): void {
    for (const notes of findNotes(text, author)) this.add(this.makeEntry(notes, row, '#notes'));
  }

  /** The brief is due again if its message is removed, or is cut down as old tool output is. */
  private readPatch(patch: JsonObject, id: string): void {
    this.unanswered = undefined;
    const update = asObjects(patch.updates).find((message) => message.id === this.tip && message.content);
    const isRemoved = Array.isArray(patch.removeIds) && patch.removeIds.includes(this.tip);
    if (isRemoved || (update && !holdsBrief(JSON.stringify(update.content)))) this.loseBrief(id);
  }

  private readRewind(firstId: unknown, id: string): void {
    this.unanswered = undefined;
    this.loadEarlierMessages();
    const { wasInterrupted, ...abandoned } = rewind(this.messages, firstId);
    // The agent had set to work on an interrupted prompt, so that one stands.
    if (!wasInterrupted) this.add(this.makeEntry({ type: 'rewind', ...abandoned }, { id }));
    if (this.tip && abandoned.rowIds.includes(this.tip)) this.loseBrief(id);
  }

  private loadEarlierMessages(): void {
    if (!this.resumePoint) return;
    const earlier = new Map<string, Role>();
    for (const line of this.resumePoint.earlierLines()) {
      const row = parseObject(line) ?? {};
      if (row.$rewindTo) rewind(earlier, row.$rewindTo);
      else trackMessage(earlier, row);
    }
    [this.messages, this.resumePoint] = [new Map([...earlier, ...this.messages]), undefined];
  }

  private loseBrief(id: string): void {
    this.tip = null;
    this.add(this.makeEntry({ type: 'brief-due' }, { id }, '#brief'));
  }

  private makeEntry(finding: Finding, { id, timestamp }: JsonObject, suffix = ''): TranscriptEntry {
    this.at = readTimestamp({ timestamp }) ?? this.at;
    return { ...finding, rowId: `${asId(id)}${suffix}`, promptId: null, at: this.at };
  }

  private add(entry: TranscriptEntry): void {
    if (!this.seenRowIds.has(entry.rowId)) this.entries.push(entry);
    this.seenRowIds.add(entry.rowId);
  }

  private finishReply(): void {
    if (this.reply) this.add(this.reply);
    this.reply = undefined;
  }
}

function isMessage({ type, content }: JsonObject): boolean {
  return (type === 'user' || type === 'gemini') && (typeof content === 'string' || Array.isArray(content));
}
