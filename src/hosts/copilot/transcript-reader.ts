import { asObject, asObjects, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { extractTypedText } from '../authorship';
import { asId } from '../payload';
import { findNotes, SettledEntries } from '../reading';
import { type Finding, type RowKind, readTimestamp, type TranscriptEntry, type TranscriptReader } from '../transcript';

const SHELL_TOOLS: unknown[] = ['bash', 'powershell'];
// Only the system prompt shows that a script is driving the client.
const HEADLESS_NOTICE = 'You are running in non-interactive mode';
const ROWS_WITH_TEXT: unknown[] = ['user.message', 'assistant.message'];

export class CopilotTranscriptReader extends SettledEntries implements TranscriptReader {
  /** The latest prompt's entries. They wait for the system prompt, which may follow them. */
  private held: TranscriptEntry[] = [];
  /** Shell commands that wait for their result, by the call's id. */
  private readonly commands = new Map<unknown, string>();
  private isHeadless = false;
  /** Hooks get no id for a prompt, so its entries have none either. */
  readonly promptId = null;
  readonly tip = null;
  branch: string | null = null;

  constructor(private at: string) {
    super();
  }

  feed(line: string, fallbackId: string): RowKind {
    const row = parseObject(line);
    if (!row) return 'unreadable';
    const [type, data] = [asText(row.type), asObject(row.data)];
    if (!type || !data || (ROWS_WITH_TEXT.includes(type) && typeof data.content !== 'string')) return 'unknown';
    if (row.agentId || data.parentToolCallId) return 'sidechain';
    this.at = readTimestamp(row) ?? this.at;
    this.branch = asId((type === 'session.context_changed' ? data : asObject(data.context))?.branch) ?? this.branch;
    if (type === 'system.message') this.isHeadless ||= asText(data.content)?.includes(HEADLESS_NOTICE) === true;
    const findings = this.readRow(type, data);
    if (!findings) return 'other';
    this.releasePrompt();
    const rowId = asId(row.id) ?? fallbackId;
    const list = type === 'user.message' ? this.held : this.entries;
    for (const [index, finding] of findings.entries())
      list.push({ ...finding, rowId: `${rowId}#${index}`, promptId: null, at: this.at });
    return 'conversation';
  }

  get atRest(): boolean {
    return this.held.length === 0 && this.commands.size === 0;
  }

  take(): TranscriptEntry[] {
    this.releasePrompt();
    return this.takeSettled();
  }

  private releasePrompt(): void {
    for (const entry of this.held.splice(0))
      this.entries.push(this.isHeadless ? { ...entry, isHeadless: true } : entry);
  }

  /** Undefined for a row that holds no conversation. */
  private readRow(type: string, data: JsonObject): Finding[] | undefined {
    switch (type) {
      case 'user.message':
        return readPrompt(data);
      case 'assistant.message':
        return readMessage(asText(data.content), asObjects(data.toolRequests).length === 0);
      case 'session.task_complete':
        return readMessage(asText(data.summary), true);
      case 'human_response.recorded':
        return data.actor === 'human_response' ? readHumanResponse(asObject(data.response) ?? {}) : [];
      case 'session.compaction_complete':
        return readCompaction(data);
      case 'tool.execution_start': {
        const command = SHELL_TOOLS.includes(data.toolName) && asText(asObject(data.arguments)?.command);
        if (command) this.commands.set(data.toolCallId, command);
        return [];
      }
      case 'tool.execution_complete':
        return this.readToolResult(data);
      default:
        return undefined;
    }
  }

  private readToolResult({ toolCallId, success, shellExecution, fileEdits }: JsonObject): Finding[] {
    const command = this.commands.get(toolCallId);
    this.commands.delete(toolCallId);
    // A command that was refused, or that goes on in the background, has no exit code.
    const exitCode = asObject(shellExecution)?.exitCode;
    if (command && typeof exitCode === 'number') return [{ type: 'command', command, succeeded: exitCode === 0 }];
    const paths = success === true ? asObjects(fileEdits).flatMap(({ path }) => asText(path) ?? []) : [];
    return paths.map((path) => ({ type: 'edit', path }));
  }
}

/** In plan mode Copilot puts a mark before what the user typed. */
export function stripPlanMark(prompt: string): string {
  return prompt.replace(/^\[\[PLAN\]\]\s*/, '');
}

function readPrompt({ content, transformedContent, source, isAutopilotContinuation }: JsonObject): Finding[] {
  const text = extractTypedText(stripPlanMark(asText(content) ?? ''));
  if (!text) return [];
  if (isAutopilotContinuation === true || (source ?? 'user') !== 'user') return [{ type: 'machine-prompt', text }];
  // For a slash command the hook got Copilot's own wording, which it could not tell from the user's.
  const sent = asText(transformedContent)?.replace(/^<current_datetime>.*/, '');
  const wording = text.startsWith('/') && sent ? extractTypedText(stripPlanMark(sent.trim())) : undefined;
  const withdrawal: Finding[] = wording && wording !== text ? [{ type: 'machine-prompt', text: wording }] : [];
  return [...withdrawal, { type: 'turn', kind: 'prompt', text }];
}

function readMessage(text: string | undefined, isFinal: boolean): Finding[] {
  const reply: Finding[] = text?.trim() && isFinal ? [{ type: 'turn', kind: 'reply', text }] : [];
  return [...findNotes(text, 'agent'), ...reply];
}

function readCompaction({ success, summaryContent, trigger }: JsonObject): Finding[] {
  if (success !== true) return [];
  const text = asText(summaryContent);
  return [
    ...(trigger === 'manual' ? [{ type: 'manual-compaction' } as const] : []),
    ...(text ? [{ type: 'turn', kind: 'summary', text } as const] : []),
    ...findNotes(text, 'summariser'),
    { type: 'brief-due' },
  ];
}

/** The user's answer to the agent's question, or their verdict on its plan. */
function readHumanResponse(response: JsonObject): Finding[] {
  const fields = Object.values(asObject(response.content) ?? {}).flat();
  const answer = asText(response.answer) ?? asText(fields.filter((field) => typeof field !== 'object').join(', '));
  const turns = [
    ['question', answer && (response.question ?? response.message)],
    ['answer', answer],
    ['plan', response.approved === true && response.planContent],
    ['feedback', response.feedback],
  ] as const;
  return turns.flatMap(([kind, value]) => {
    const text = asText(value);
    return text ? { type: 'turn', kind, text } : [];
  });
}
