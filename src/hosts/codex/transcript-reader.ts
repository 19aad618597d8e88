import { fingerprint } from '../../lib/text/hash';
import { asText, type JsonObject, parseObject } from '../../lib/text/json';
import { findNotes, SettledEntries } from '../reading';
import {
  type Finding,
  type ResumePoint,
  type RowKind,
  readTimestamp,
  type TranscriptEntry,
  type TranscriptReader,
} from '../transcript';
import { asAbandoned, findRevertedTurns, type PastTurn } from './abandoned-turns';
import { findApprovedPlan } from './plans';
import { type Row, readRow, readTypedText } from './rows';
import { asSessionHeader, type SessionHeader } from './session-header';
import { ToolCalls } from './tool-calls';

// A UUID of version 7 starts with its time, so such ids sort by age.
const TIMED_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-7/;

/** Rows have no ids, so an entry's is `<the turn's key>#<a hash of the entry>`, which is the same in every copy. */
export class CodexTranscriptReader extends SettledEntries implements TranscriptReader {
  private header: SessionHeader | undefined;
  private readonly calls = new ToolCalls();
  /** A message is a final reply only if no tool call follows it. */
  private reply: TranscriptEntry | undefined;
  /** The turn's id. In a file from before turns had ids, a hash of the thread's prompts so far. */
  private turnKey: string;
  /** A turn that ends like this had its prompt blocked by a hook. */
  private isTurnEmpty: boolean;
  private isPlanProposed: boolean;
  private plan: string | undefined;
  private turns: PastTurn[] = [];

  constructor(
    public promptId: string | null,
    private at: string,
    private resumePoint?: ResumePoint,
    private readonly path?: string,
  ) {
    super();
    const saved = parseObject(resumePoint?.tip ?? '');
    this.turnKey = asText(saved?.turnKey) ?? '';
    this.isTurnEmpty = saved?.isTurnEmpty === true;
    this.isPlanProposed = saved?.isPlanProposed === true;
    const [firstLine = ''] = resumePoint?.earlierLines() ?? [];
    this.header = asSessionHeader(parseObject(firstLine));
  }

  feed(line: string): RowKind {
    const fields = parseObject(line);
    if (!fields) return 'unreadable';
    this.at = readTimestamp(fields) ?? this.at;
    this.readHeader(fields);
    if (this.header?.isSubagent) return 'sidechain';
    const row = readRow(fields);
    if (row.is === 'other') return 'other';
    this.apply(row);
    this.isTurnEmpty = row.is === 'turn-start';
    return row.is === 'unknown' ? 'unknown' : 'conversation';
  }

  get atRest(): boolean {
    return this.reply === undefined && !this.calls.isWaiting;
  }

  get tip(): string {
    const { turnKey, isTurnEmpty, isPlanProposed } = this;
    return JSON.stringify({ turnKey, isTurnEmpty, isPlanProposed });
  }

  get branch(): string | null {
    return this.header?.branch ?? null;
  }

  take(): TranscriptEntry[] {
    this.finishReply();
    return this.takeSettled();
  }

  /** A legacy fork has its parent's header after its own. */
  private readHeader(fields: JsonObject): void {
    const header = asSessionHeader(fields);
    if (!header) return;
    this.turnKey = header.threadId ?? this.at;
    if (this.header) return;
    this.header = header;
    this.addFork();
    if (this.path && typeof fields.ordinal === 'number') this.addRewind(findRevertedTurns(this.path, fields.ordinal));
  }

  private apply(row: Row): void {
    if (row.is === 'message' || row.is === 'call') this.markAnswered();
    switch (row.is) {
      case 'turn-start':
        this.finishReply();
        if (row.turnId) this.promptId = this.turnKey = row.turnId;
        break;
      case 'turn-end':
        if (row.reply) this.holdReply(row.reply);
        else if (this.isTurnEmpty && !row.wasAborted) this.add({ type: 'blocked', text: '' });
        this.finishReply();
        this.calls.endTurn();
        break;
      case 'prompt':
        this.readPrompt(row.text, row.turnId);
        break;
      case 'message':
        this.finishReply();
        this.addNotes(row.text, 'agent');
        if (row.isFinal && row.text.trim()) this.holdReply(row.text);
        break;
      case 'plan':
        [this.plan, this.isPlanProposed] = [row.text, true];
        break;
      case 'summary':
        this.finishReply();
        if (row.text) this.add({ type: 'turn', kind: 'summary', text: row.text });
        this.addNotes(row.text, 'summariser');
        break;
      case 'call':
        this.reply = undefined;
        this.add(...this.calls.readCall(row.item, !this.header?.isPaginated));
        break;
      case 'output':
        // Two questions of one turn may get the same answer.
        for (const [index, finding] of this.calls.readOutput(row.item).entries())
          this.entries.push(...this.makeEntries([finding], [row.item.call_id, index]));
        break;
      case 'work':
        this.add(...row.findings);
        break;
      case 'rollback':
        this.finishReply();
        this.recallEarlierRows();
        this.addRewind(this.turns.splice(Math.max(0, this.turns.length - row.turns)));
    }
  }

  private readPrompt(prompt: string, turnId: string | undefined): void {
    this.finishReply();
    this.promptId = turnId ?? this.promptId;
    this.turnKey = this.promptId ?? fingerprint(`${this.turnKey} ${prompt}`);
    if (this.turns.at(-1)?.key !== this.turnKey) this.turns.push({ key: this.turnKey, wasAnswered: false });
    const plan = findApprovedPlan(prompt, () => {
      if (this.isPlanProposed && !this.plan) this.recallEarlierRows();
      return this.isPlanProposed ? this.plan : undefined;
    });
    this.isPlanProposed = false;
    const text = readTypedText(prompt);
    if (text) this.add({ type: 'turn', kind: 'prompt', text });
    if (plan) this.add({ type: 'turn', kind: 'plan', text: plan });
    // An import has no session to link until it has stored a turn.
    if (!this.resumePoint) this.addFork();
  }

  /** The part of the file before the resume point is read only for a rollback or the approval of a plan. */
  private recallEarlierRows(): void {
    if (!this.resumePoint) return;
    const earlier = new CodexTranscriptReader(null, this.at);
    for (const line of this.resumePoint.earlierLines()) earlier.feed(line);
    const later = this.turns.filter(({ key }) => key !== earlier.turns.at(-1)?.key);
    this.turns = [...earlier.turns, ...later];
    this.plan ??= earlier.plan;
    this.resumePoint = undefined;
  }

  private markAnswered(): void {
    const turn = this.turns.at(-1);
    if (turn) turn.wasAnswered = true;
  }

  private holdReply(text: string): void {
    [this.reply] = this.makeEntries([{ type: 'turn', kind: 'reply', text }]);
  }

  private finishReply(): void {
    if (this.reply) this.entries.push(this.reply);
    this.reply = undefined;
  }

  private addNotes(text: string, author: 'agent' | 'summariser'): void {
    for (const notes of findNotes(text, author)) this.add(notes);
  }

  private addFork(): void {
    if (this.header?.parentId) this.add({ type: 'fork', parentId: this.header.parentId });
  }

  private addRewind(turns: PastTurn[]): void {
    if (turns.length > 0) this.add({ type: 'rewind', ...asAbandoned(turns) });
  }

  private add(...findings: Finding[]): void {
    this.entries.push(...this.makeEntries(findings));
  }

  private makeEntries(findings: Finding[], place?: unknown[]): TranscriptEntry[] {
    if (this.isCopiedTurn()) return [];
    return findings.map((finding) => ({
      ...finding,
      rowId: `${this.turnKey}#${fingerprint(JSON.stringify([finding, place]))}`,
      promptId: this.promptId,
      at: this.at,
      ...(this.header?.isHeadless && { isHeadless: true }),
    }));
  }

  /** A legacy fork starts with its parent's turns, dated anew. They are read from the parent's file, with their true times. */
  private isCopiedTurn(): boolean {
    const { parentId, threadId = '' } = this.header ?? {};
    const turnId = this.promptId ?? '';
    return parentId !== undefined && TIMED_ID.test(threadId) && TIMED_ID.test(turnId) && turnId < threadId;
  }
}
