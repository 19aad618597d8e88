// Reads one row of a session file, in the paginated layout or the legacy one.
import { asObject, asObjects, asText, type JsonObject } from '../../lib/text/json';
import { extractTypedText } from '../authorship';
import { asId } from '../payload';
import type { Finding } from '../transcript';
import { readCommandItem, readEdits } from './tool-calls';

// An editor puts its open files and selection above this line.
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;
const SUMMARY_PREAMBLE = /^Another language model started to solve this problem.*\n?/;
const BOOKKEEPING_ROWS =
  /^(?:session_meta|turn_context|world_state|token_usage_record|retained_context|security_risk_score|realtime_item|inter_agent_\w+)$/;

export type Row =
  | { is: 'turn-start'; turnId: string | undefined }
  | { is: 'turn-end'; reply: string | undefined; wasAborted: boolean }
  | { is: 'prompt'; text: string; turnId: string | undefined }
  | { is: 'message'; text: string; isFinal: boolean }
  | { is: 'plan' | 'summary'; text: string }
  | { is: 'call' | 'output'; item: JsonObject }
  /** Anything else that shows the agent or the user at work. */
  | { is: 'work'; findings: Finding[] }
  | { is: 'rollback'; turns: number }
  | { is: 'other' | 'unknown' };

export function readRow({ type, payload }: JsonObject): Row {
  const fields = asObject(payload);
  if (!fields) return { is: 'unknown' };
  if (type === 'event_msg') return readEvent(fields);
  if (type === 'response_item') return readResponseItem(fields);
  // OpenAI's own compaction is encrypted, and leaves the message empty.
  if (type === 'compacted')
    return { is: 'summary', text: (asText(fields.message) ?? '').replace(SUMMARY_PREAMBLE, '').trim() };
  return { is: BOOKKEEPING_ROWS.test(asText(type) ?? '') ? 'other' : 'unknown' };
}

export function stripEditorContext(prompt: string): string {
  return prompt.split(REQUEST_HEADING).at(-1) ?? '';
}

export function readTypedText(prompt: string): string | undefined {
  return extractTypedText(stripEditorContext(prompt));
}

function readEvent(event: JsonObject): Row {
  const turnId = asId(event.turn_id);
  switch (event.type) {
    case 'task_started':
      return { is: 'turn-start', turnId };
    case 'task_complete':
    case 'turn_aborted':
      return { is: 'turn-end', reply: asText(event.last_agent_message), wasAborted: event.type === 'turn_aborted' };
    case 'item_completed':
      return readItem(asObject(event.item) ?? {}, turnId);
    case 'user_message':
      return typeof event.message === 'string' ? { is: 'prompt', text: event.message, turnId } : { is: 'unknown' };
    case 'agent_message':
      return readMessage(event.message, event.phase);
    case 'patch_apply_end':
      return { is: 'work', findings: readEdits(event) };
    case 'thread_rolled_back':
      return typeof event.num_turns === 'number' ? { is: 'rollback', turns: event.num_turns } : { is: 'unknown' };
    default:
      return { is: asText(event.type) ? 'other' : 'unknown' };
  }
}

function readItem(item: JsonObject, turnId: string | undefined): Row {
  const parts = Array.isArray(item.content) ? asObjects(item.content) : undefined;
  const text = parts?.map((part) => asText(part.text) ?? '').join('');
  switch (item.type) {
    case 'UserMessage':
      return text === undefined ? { is: 'unknown' } : { is: 'prompt', text, turnId };
    case 'AgentMessage':
      return readMessage(text, item.phase);
    case 'Plan':
      return { is: 'plan', text: asText(item.text)?.trim() ?? '' };
    case 'CommandExecution':
      return { is: 'work', findings: readCommandItem(item) };
    case 'FileChange':
      return { is: 'work', findings: readEdits(item) };
    default:
      return asText(item.type) ? { is: 'work', findings: [] } : { is: 'unknown' };
  }
}

function readMessage(text: unknown, phase: unknown): Row {
  return typeof text === 'string' ? { is: 'message', text, isFinal: phase !== 'commentary' } : { is: 'unknown' };
}

/** Messages are read from events. Here injected context has the user's role, and a summary looks like a reply. */
function readResponseItem(item: JsonObject): Row {
  const type = asText(item.type) ?? '';
  if (type.endsWith('_call')) return { is: 'call', item };
  if (type.endsWith('_output')) return { is: 'output', item };
  const isUserShell = asText(asObjects(item.content)[0]?.text)?.startsWith('<user_shell_command>');
  return type === 'message' && item.role !== 'assistant' && !isUserShell
    ? { is: 'other' }
    : { is: 'work', findings: [] };
}
