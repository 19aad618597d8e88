// The rows of a Gemini CLI transcript: a header, messages, and amendments whose key starts with `$`.
import { BRIEF_TITLE } from '../../facts/extract/brief-marks';
import type { Abandoned } from '../../facts/turns/authorship';
import { asObjects, asText, type JsonObject } from '../../lib/text/json';
import { asId } from '../payload';
import type { Finding } from '../transcript';
import { extractPrompt } from './prompts';

/** What a rewind needs to know of a message. */
export type Role = 'input' | 'tool call' | 'reply';

export function isHeader(row: JsonObject): boolean {
  return asText(row.sessionId) !== undefined && asText(row.projectHash) !== undefined;
}

/** The client also writes messages in the model's name: copies of earlier ones, and placeholders. Those name no model. */
export function isByModel(row: JsonObject): boolean {
  return row.type === 'gemini' && row.model !== undefined;
}

function readRole(row: JsonObject): Role | undefined {
  if (row.type === 'user') return 'input';
  if (row.type !== 'gemini') return undefined;
  const callsTool = asObjects(row.toolCalls).length > 0 || asObjects(row.content).some((part) => part.functionCall);
  return callsTool ? 'tool call' : 'reply';
}

export function readText(content: unknown): string {
  if (typeof content === 'string') return content;
  return asObjects(content)
    .flatMap(({ text, thought }) => (!thought && asText(text)) || [])
    .join('');
}

export function holdsBrief(json: string): boolean {
  return json.includes(`<hook_context>${BRIEF_TITLE}`);
}

/** `displayContent` is what was typed, where the model got something else. */
export function readInput({ content, displayContent }: JsonObject): Finding[] {
  const sent = extractPrompt(readText(content));
  if (!sent) return [];
  const typed = displayContent === undefined ? sent : (extractPrompt(readText(displayContent)) ?? '');
  // The client may rewrite a path after an @.
  const [beforeFirstPath = ''] = typed.split('@', 1);
  if (typed && sent.startsWith(beforeFirstPath.trimEnd())) return [{ type: 'turn', kind: 'prompt', text: sent }];
  // A custom command was expanded, or the client or a hook told the agent to go on.
  const command: Finding[] = typed.startsWith('/') ? [{ type: 'turn', kind: 'prompt', text: typed }] : [];
  return [{ type: 'machine-prompt', text: sent }, ...command];
}

/** Keeps the messages that are in the conversation, in order, by their ids. */
export function trackMessage(messages: Map<string, Role>, row: JsonObject): void {
  const [id, role] = [asId(row.id), readRole(row)];
  if (id && role) messages.set(id, role);
}

/** Removes the messages from `firstId` on. The client also does so when the user interrupts the agent's work. */
export function rewind(messages: Map<string, Role>, firstId: unknown): Abandoned & { wasInterrupted: boolean } {
  const all = [...messages];
  const start = all.findIndex(([id]) => id === firstId);
  const removed = start < 0 ? [] : all.slice(start);
  for (const [id] of removed) messages.delete(id);
  const roles = removed.map(([, role]) => role);
  const wasAnswered = roles.includes('reply');
  return {
    rowIds: removed.map(([id]) => id),
    wasAnswered,
    wasInterrupted: !wasAnswered && roles.includes('tool call'),
  };
}
