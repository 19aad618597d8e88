import { existsSync } from 'node:fs';
import { readFileEnd } from '../../lib/files/file-end';
import { asObjects, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { asId, asPayload, type HookPayload } from '../payload';
import { extractPrompt, isHeadlessRun } from './prompts';
import { geminiTranscripts, isTranscriptOf } from './transcripts';

/**
 * The events that Forge hooks, and Claude Code's name for each. PreCompress is not one: it fires before every request,
 * whether or not a compaction follows.
 */
export const EVENTS = new Map([
  ['SessionStart', 'SessionStart'],
  ['BeforeAgent', 'UserPromptSubmit'],
  ['AfterTool', 'PostToolUse'],
  ['AfterAgent', 'Stop'],
  ['SessionEnd', 'SessionEnd'],
]);

const NO_REPLY = '[no response text]';
const LATEST_MESSAGE_BYTES = 256 * 1024;
const NEW_SESSION_BYTES = 1024 * 1024;

export function parsePayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  if (!fields) return undefined;
  const name = asText(fields.hook_event_name) ?? '';
  const sessionId = asId(fields.session_id) ?? '';
  const named = asText(fields.transcript_path);
  // When a session is resumed, SessionStart may name a file that is about to be dropped.
  const path = named && name !== 'SessionStart' && isTranscriptOf(sessionId, named) ? named : undefined;
  const prompt = name === 'BeforeAgent' ? extractPrompt(asText(fields.prompt) ?? '') : undefined;
  // This text joins all that the agent said in the turn. The transcript has the final reply by itself.
  const reply = (path && existsSync(path)) || fields.prompt_response === NO_REPLY ? undefined : fields.prompt_response;
  const common = { session_id: sessionId, transcript_path: path, cwd: fields.cwd, last_assistant_message: reply };
  return {
    ...asPayload({ ...common, prompt }, geminiTranscripts),
    event: EVENTS.get(name) ?? asText(name),
    source: asText(fields.source),
    inSubagent: name === 'AfterTool' && path !== undefined && !isAwaitedByMainAgent(path, fields),
    isHeadless: name !== 'SessionStart' && isHeadlessRun(named, sessionId, prompt),
    makesBriefDue: startsConversation(name, fields, path) ? 'start' : undefined,
  };
}

/**
 * The brief never goes with SessionStart: it would be lost after /clear, and would make the client drop a headless
 * prompt on resume. Nor does the terminal wait for that event, so a new session is known by its transcript.
 */
function startsConversation(event: string, fields: JsonObject, transcriptPath: string | undefined): boolean {
  if (event === 'SessionStart') return fields.source === 'resume' || !namesUsableTranscript(fields);
  if (event !== 'BeforeAgent' || !transcriptPath) return false;
  const end = readFileEnd(transcriptPath, NEW_SESSION_BYTES);
  return end.length > 0 && end.length < NEW_SESSION_BYTES && !end.includes('"type":"gemini"');
}

function namesUsableTranscript({ session_id, transcript_path, source }: JsonObject): boolean {
  const path = asText(transcript_path);
  if (!path || readFileEnd(path, 1).length === 0) return false;
  // After /clear the event may still name the file of the session before.
  return source === 'clear' || isTranscriptOf(asId(session_id) ?? '', path);
}

/** A subagent's tool calls fire the same event, with nothing that marks them. The brief must not go to one of those. */
function isAwaitedByMainAgent(transcriptPath: string, { tool_name }: JsonObject): boolean {
  const lines = readFileEnd(transcriptPath, LATEST_MESSAGE_BYTES).toString().split('\n');
  const latest = parseObject(lines.findLast((line) => parseObject(line)?.type === 'gemini') ?? '');
  return asObjects(latest?.toolCalls).some(({ name }) => name === tool_name);
}
