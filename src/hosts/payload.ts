import { type Note, parseNotes } from '../facts/notes/parse';
import { asObject, asText, type JsonObject, parseObject } from '../lib/text/json';
import { contentOf, extractTypedText, isHeadlessClient } from './authorship';

const MAX_ID_LENGTH = 200;

export interface HookPayload {
  event: string | undefined;
  sessionId: string | undefined;
  promptId: string | null;
  transcriptPath: string | undefined;
  cwd: string | undefined;
  inSubagent: boolean;
  /** Why a session starts: startup, resume, clear, compact or fork. */
  source: string | undefined;
  /** The prompt, final reply or summary that the event carries, unless a machine wrote the prompt. */
  speech: { kind: 'prompt' | 'reply' | 'summary'; text: string } | undefined;
  /** The notes in that reply or summary. */
  notes: Note[];
  /** A program is driving the client, as under `claude -p`. */
  isHeadless: boolean;
  /** For a session that is resumed or forked: how long ago the agent last replied. */
  secondsSinceReply: number | undefined;
  /** The user has sent /compact, for which no prompt hook runs. */
  isManualCompaction: boolean;
  /** What a tool is about to do. */
  command: string | undefined;
  editedPath: string | undefined;
}

export function parsePayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  return fields && payloadOf(fields);
}

export function payloadOf(fields: JsonObject): HookPayload {
  const toolInput = asObject(fields.tool_input);
  const inSubagent = asText(fields.agent_id) !== undefined;
  return {
    event: asText(fields.hook_event_name),
    sessionId: asId(fields.session_id),
    promptId: asId(fields.prompt_id) ?? null,
    transcriptPath: asText(fields.transcript_path),
    cwd: asText(fields.cwd),
    inSubagent,
    source: asText(fields.source),
    speech: inSubagent ? undefined : speechOf(fields),
    // A summariser may put its notes outside the <summary> tags.
    notes: inSubagent
      ? []
      : parseNotes(withoutSummaryTags(asText(fields.compact_summary)) ?? asText(fields.last_assistant_message) ?? ''),
    isHeadless: isHeadlessClient(process.env.CLAUDE_CODE_ENTRYPOINT, fields.source),
    secondsSinceReply:
      typeof fields.seconds_since_last_response === 'number' ? fields.seconds_since_last_response : undefined,
    isManualCompaction: !inSubagent && fields.trigger === 'manual',
    command: asText(toolInput?.command),
    editedPath: editedPathOf(fields.tool_name, toolInput),
  };
}

export function asId(value: unknown): string | undefined {
  return asText(value)?.slice(0, MAX_ID_LENGTH);
}

export function editedPathOf(toolName: unknown, input: unknown): string | undefined {
  if (!EDIT_TOOLS.some((name) => name === toolName)) return undefined;
  return asText(asObject(input)?.file_path) ?? asText(asObject(input)?.notebook_path);
}

export const EDIT_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];

function withoutSummaryTags(summary: string | undefined): string | undefined {
  return summary?.replace(/<\/?summary>/g, '\n');
}

function speechOf(fields: Record<string, unknown>): HookPayload['speech'] {
  const prompt = asText(fields.prompt);
  if (prompt) {
    const byPerson = ['user', 'sdk'].includes(asText(fields.source) ?? 'user');
    const text = byPerson ? extractTypedText(prompt) : undefined;
    return text ? { kind: 'prompt', text } : undefined;
  }
  const summary = asText(fields.compact_summary);
  if (summary) return { kind: 'summary', text: contentOf(summary, 'summary') ?? summary };
  const reply = asText(fields.last_assistant_message);
  return reply ? { kind: 'reply', text: reply } : undefined;
}
