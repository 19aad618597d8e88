import { type Note, parseNotes } from '../facts/notes/parse';
import { asObject, asText, type JsonObject } from '../lib/text/json';
import type { OwedBrief } from '../store/owed-briefs';
import { extractTypedText, isHeadlessClient, readElement } from './authorship';
import type { TranscriptFile, TranscriptFormat } from './transcript';

const MAX_ID_LENGTH = 200;

export const EDIT_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];

/** A hook's input, in the same shape for every host. */
export interface HookPayload {
  /** By Claude Code's name for it. */
  event: string | undefined;
  sessionId: string | undefined;
  promptId: string | null;
  transcript: TranscriptFile | undefined;
  cwd: string | undefined;
  inSubagent: boolean;
  /** The kind of that subagent, such as Explore. */
  agentType: string | undefined;
  /** Why a session starts: startup, resume, clear, compact or fork. */
  source: string | undefined;
  /** The prompt, final reply or summary that the event carries, unless a program wrote the prompt. */
  speech: { kind: 'prompt' | 'reply' | 'summary'; text: string } | undefined;
  /** The notes in that reply or summary. */
  notes: Note[];
  /** A program is driving the client, as under `claude -p`. */
  isHeadless: boolean;
  /** For a session that is resumed or forked: how long ago the agent last replied. */
  secondsSinceReply: number | undefined;
  /** A compacted session is resumed, in a client that does not save the brief that it got then. */
  resumesAfterCompaction?: boolean;
  /** The user has sent /compact, for which no prompt hook runs. */
  isManualCompaction: boolean;
  /** For a host with `deliversBriefLate`: the next prompt or tool event, or this if it is one, carries that brief. */
  makesBriefDue?: OwedBrief;
  /** When the client sent the event, if it says. */
  sentAt?: string;
  /** A shell command that has run to its end, for a client whose transcript does not show that. */
  finishedCommand?: { command: string; succeeded: boolean };
  /** The command that a tool is about to run, or the file that it is about to edit. */
  command: string | undefined;
  editedPath: string | undefined;
}

/** Reads the fields that Claude Code and Codex both send. With no `format`, the transcript is left out. */
export function asPayload(fields: JsonObject, format?: TranscriptFormat): HookPayload {
  const toolInput = asObject(fields.tool_input);
  const path = asText(fields.transcript_path);
  const sessionId = asId(fields.session_id);
  // A summariser may put its notes outside the <summary> tags.
  const summary = asText(fields.compact_summary)?.replace(/<\/?summary>/g, '\n');
  const inSubagent = asText(fields.agent_id) !== undefined;
  return {
    event: asText(fields.hook_event_name),
    sessionId,
    promptId: asId(fields.prompt_id) ?? null,
    // With no id, the session's rows would be stored in another session.
    transcript: sessionId && path && format ? { path, format } : undefined,
    cwd: asText(fields.cwd),
    inSubagent,
    agentType: asText(fields.agent_type),
    source: asText(fields.source),
    speech: inSubagent ? undefined : readSpeech(fields),
    notes: inSubagent ? [] : parseNotes(summary ?? asText(fields.last_assistant_message) ?? ''),
    isHeadless: isHeadlessClient(process.env.CLAUDE_CODE_ENTRYPOINT, fields.source),
    secondsSinceReply:
      typeof fields.seconds_since_last_response === 'number' ? fields.seconds_since_last_response : undefined,
    isManualCompaction: !inSubagent && fields.trigger === 'manual',
    command: asText(toolInput?.command),
    editedPath: readEditedPath(fields.tool_name, toolInput),
  };
}

export function asId(value: unknown): string | undefined {
  return asText(value)?.slice(0, MAX_ID_LENGTH);
}

export function readEditedPath(toolName: unknown, input: unknown): string | undefined {
  if (!EDIT_TOOLS.some((name) => name === toolName)) return undefined;
  return asText(asObject(input)?.file_path) ?? asText(asObject(input)?.notebook_path);
}

function readSpeech(fields: JsonObject): HookPayload['speech'] {
  const prompt = asText(fields.prompt);
  if (prompt) {
    const isByPerson = ['user', 'sdk'].includes(asText(fields.source) ?? 'user');
    const text = isByPerson ? extractTypedText(prompt) : undefined;
    return text ? { kind: 'prompt', text } : undefined;
  }
  const summary = asText(fields.compact_summary);
  if (summary) return { kind: 'summary', text: readElement(summary, 'summary') ?? summary };
  const reply = asText(fields.last_assistant_message);
  return reply ? { kind: 'reply', text: reply } : undefined;
}
