import { fingerprint } from '../../lib/text/hash';
import { asObject, asObjects, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { asId } from '../payload';
import { findNotes, SettledEntries } from '../reading';
import { type Finding, LATEST_TIME, type RowKind, type TranscriptEntry, type TranscriptReader } from '../transcript';
import { listTemplateOpenings } from './commands';
import { isHeadlessSession, readPrompt } from './prompt';
import { readToolCall } from './tools';

// How far back an /undo is followed.
const REMEMBERED_TURNS = 40;

interface RecentTurn {
  rowId: string;
  /** When its message was created. */
  time: number;
  promptId: string | null;
  isReply: boolean;
}

/** Reads the lines of `readLines` in database.ts. A message may come again, with more parts. */
export class OpenCodeTranscriptReader extends SettledEntries implements TranscriptReader {
  readonly atRest = true;
  readonly branch = null;
  private recent: RecentTurn[];
  private isHeadless = false;
  private templateOpenings: string[] = [];

  constructor(
    private readonly now: string,
    tip: string | null | undefined,
  ) {
    super();
    this.recent = asObjects(parseObject(tip ?? '')?.recent) as unknown as RecentTurn[];
  }

  feed(line: string): RowKind {
    const row = parseObject(line) ?? {};
    if (Array.isArray(row.messageTimes)) {
      this.isHeadless = isHeadlessSession(row.permission);
      this.templateOpenings = listTemplateOpenings(asText(row.cwd));
      this.findUndoneTurns(new Set(row.messageTimes));
      return 'conversation';
    }
    const [info, time, parts] = [asObject(row.info), asTime(row.time), asObjects(row.parts)];
    if (!info || !time) return 'unreadable';
    if (info.role === 'assistant') this.readAssistant(info, time, parts);
    else if (info.role !== 'user') return 'unknown';
    else if (!row.isCopy) this.readUser(asId(row.id) ?? null, time, parts);
    return 'conversation';
  }

  get tip(): string {
    return JSON.stringify({ recent: this.recent });
  }

  get promptId(): string | null {
    return this.findPromptAt(LATEST_TIME);
  }

  take(): TranscriptEntry[] {
    return this.takeSettled();
  }

  /** With the first prompt after an /undo, OpenCode deletes the undone messages. */
  private findUndoneTurns(messageTimes: Set<unknown>): void {
    const undone = this.recent.filter(({ time }) => !messageTimes.has(time));
    if (!undone[0]) return;
    this.recent = this.recent.filter((turn) => !undone.includes(turn));
    const abandoned = { rowIds: undone.map(({ rowId }) => rowId), wasAnswered: undone.some(({ isReply }) => isReply) };
    const rowId = `undo-${fingerprint(abandoned.rowIds.join())}`;
    this.entries.push({ type: 'rewind', ...abandoned, rowId, promptId: null, at: this.now });
  }

  private readUser(id: string | null, time: number, parts: JsonObject[]): void {
    const text = readPrompt(parts, this.isHeadless);
    if (text && !this.templateOpenings.some((opening) => text.startsWith(opening)))
      this.add([{ type: 'turn', kind: 'prompt', text }], time, time, id);
    if (parts.some(({ type, auto }) => type === 'compaction' && auto === false))
      this.add([{ type: 'manual-compaction' }], time, time, this.findPromptAt(time));
  }

  private readAssistant(info: JsonObject, time: number, parts: JsonObject[]): void {
    const promptId = this.findPromptAt(time);
    const completedAt = asTime(asObject(info.time)?.completed);
    const isSummary = info.summary === true;
    if (isSummary && (info.error || !completedAt)) return;
    const texts: string[] = [];
    for (const part of parts) {
      const endedAt = asTime(asObject(part.time ?? asObject(part.state)?.time)?.end) ?? completedAt;
      if (!endedAt) continue;
      if (part.type === 'tool') this.add(readToolCall(part), time, endedAt, promptId);
      const text = part.type === 'text' && !part.synthetic && asText(part.text);
      if (!text) continue;
      texts.push(text);
      this.add(findNotes(text, isSummary ? 'summariser' : 'agent'), time, endedAt, promptId);
    }
    const text = texts.join('\n').trim();
    // Some providers say "stop" after a tool call too.
    const isFinal =
      !info.error && !parts.some(({ type, metadata }) => type === 'tool' && !asObject(metadata)?.providerExecuted);
    if (text && completedAt && isFinal)
      this.add([{ type: 'turn', kind: isSummary ? 'summary' : 'reply', text }], time, completedAt, promptId);
  }

  /** A message's `parentID` will not do: after a compaction it names a message that OpenCode made up. */
  private findPromptAt(time: number): string | null {
    return this.recent.findLast((turn) => turn.time <= time)?.promptId ?? null;
  }

  private add(findings: Finding[], time: number, happenedAt: number, promptId: string | null): void {
    for (const [index, finding] of findings.entries()) {
      // A fork's copies of its parent's messages have new ids, but the same times. The id reveals no words.
      const size = JSON.stringify(finding).length;
      const rowId = `opencode-${fingerprint(`${time} ${happenedAt} ${finding.type} ${index} ${size}`)}`;
      const at = new Date(happenedAt).toISOString();
      this.entries.push({ ...finding, rowId, promptId, at, ...(this.isHeadless && { isHeadless: true }) });
      if (finding.type !== 'turn' || this.recent.some((turn) => turn.rowId === rowId)) continue;
      const turn = { rowId, time, promptId, isReply: finding.kind === 'reply' };
      this.recent = [...this.recent, turn].sort((a, b) => a.time - b.time).slice(-REMEMBERED_TURNS);
    }
  }
}

function asTime(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 && value < LATEST_TIME ? value : undefined;
}
