import { existsSync } from 'node:fs';
import { parseNotes } from '../../facts/notes/parse';
import { toTerminalSafeJson } from '../../lib/text/controls';
import { asObject, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { isHostUninstalled } from '../../workspace/state';
import type { HookResult } from '../hook-output';
import type { Host } from '../host';
import { asPayload, type HookPayload } from '../payload';
import { isRepeatedEvent } from '../repeated-events';
import { readInstructions } from './instructions';
import { cursorTranscripts, isSubagentTranscript } from './transcripts';

/** Claude Code's name for each of Cursor's events. Cursor uses its own names also when it runs Claude Code's hooks. */
const EVENT_NAMES = new Map([
  ['sessionStart', 'SessionStart'],
  ['beforeSubmitPrompt', 'UserPromptSubmit'],
  ['preToolUse', 'PreToolUse'],
  ['postToolUse', 'PostToolUse'],
  ['afterAgentResponse', 'Stop'],
  ['stop', 'Stop'],
  ['preCompact', 'PreCompact'],
  ['sessionEnd', 'SessionEnd'],
]);
const EVENTS_WITH_CONTEXT = ['SessionStart', 'UserPromptSubmit', 'PostToolUse'];

export const cursor: Host<'cursor'> = {
  name: 'cursor',
  program: 'cursor',
  firstStep: 'open this folder in Cursor, trust it, start a new chat',
  // Its own hooks are recognised in the same way. The search spares Claude Code's hooks a second parse.
  sentToClaudeHook: (json) => json.includes('"cursor_version"') && parseObject(json)?.cursor_version !== undefined,
  environmentFiles: ['.cursor/mcp.json', '.cursor/hooks.json'],
  isUninstalled: (state) => isHostUninstalled(state, 'cursor'),
  parsePayload,
  formatOutput,
  showsNoNotices: true,
  canInstructSummariser: false,
  hasAllRecallHooks: () => false,
  deliversBriefLate: true,
  isHandledByDuplicate: isRepeatedEvent,
  readInstructions,
  transcripts: cursorTranscripts,
  identifyCaller: (clientName) => (/^cursor/i.test(clientName) ? { host: cursor } : undefined),
  whereHooksRun: 'here',
};

function parsePayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  if (!fields) return undefined;
  const name = asText(fields.hook_event_name) ?? '';
  const path = asText(fields.transcript_path);
  const reply = name === 'afterAgentResponse' ? asText(fields.text) : undefined;
  const isSubagents = path !== undefined && isSubagentTranscript(path);
  const translated = {
    hook_event_name: EVENT_NAMES.get(name) ?? name,
    session_id: fields.conversation_id ?? fields.session_id,
    transcript_path: path,
    cwd: readWorkspace(fields),
    source: name === 'sessionStart' ? 'startup' : undefined,
    trigger: fields.trigger,
    prompt: fields.prompt,
    // The transcript may divide a reply differently, so where there is one, the reply is taken from it alone.
    last_assistant_message: path && existsSync(path) ? undefined : reply,
  };
  if (isSubagents) return asPayload({ hook_event_name: translated.hook_event_name, cwd: translated.cwd });
  return {
    ...asPayload(translated, cursorTranscripts),
    notes: parseNotes(reply ?? ''),
    isHeadless: fields.is_background_agent === true,
    makesBriefDue: name === 'preCompact' ? 'compaction' : undefined,
    finishedCommand: name === 'postToolUse' ? readFinishedCommand(fields) : undefined,
  };
}

/** On Windows, Cursor writes a folder as in a URL: /c:/work/app. */
function readWorkspace({ workspace_roots: roots }: JsonObject): string | undefined {
  const [first] = Array.isArray(roots) ? roots : [];
  // Of several folders, a hook runs in the one whose settings hold it.
  return Array.isArray(roots) && roots.length > 1 ? process.cwd() : asText(first)?.replace(/^\/(?=[a-z]:)/i, '');
}

/** The transcript has no results of tools, so only this event shows how a command ended. */
function readFinishedCommand({ tool_name, tool_input, tool_output }: JsonObject): HookPayload['finishedCommand'] {
  const command = tool_name === 'Shell' ? asText(asObject(tool_input)?.command) : undefined;
  const exitCode = parseObject(asText(tool_output) ?? '')?.exitCode;
  return command && typeof exitCode === 'number' ? { command, succeeded: exitCode === 0 } : undefined;
}

function formatOutput(event: string, { context }: HookResult): string {
  if (!context || !EVENTS_WITH_CONTEXT.includes(event)) return '';
  return `${toTerminalSafeJson({ continue: event === 'UserPromptSubmit' || undefined, additional_context: context })}\n`;
}
