import { toTerminalSafeJson } from '../../lib/text/controls';
import { asObject, asText, parseObject } from '../../lib/text/json';
import { isHostUninstalled } from '../../workspace/state';
import { canShowNotice, type HookResult } from '../hook-output';
import type { Host } from '../host';
import { asId, asPayload, type HookPayload } from '../payload';
import { isRepeatedEvent } from '../repeated-events';
import { readInstructions } from './instructions';
import { stripPlanMark } from './transcript-reader';
import { copilotTranscripts, locateTranscript, waitForReply } from './transcripts';

// Copilot cuts what follows a tool at 10,240 characters.
const TOOL_EVENT_LIMIT = 10_000;
const OTHER_EVENT_LIMIT = 200_000;

/** It has no `projectFolder`: its MCP server inherits CLAUDE_PROJECT_DIR from a Claude Code that started Copilot. */
export const copilot: Host<'copilot'> = {
  name: 'copilot',
  program: 'copilot',
  firstStep: 'start `copilot` here, trust the folder when it asks',
  isCurrent: () => process.env.FORGE_AGENT === 'copilot',
  // A Claude Code that Copilot started inherits the variable, but puts no time in its payloads.
  sentToClaudeHook: (json) => process.env.COPILOT_CLI !== undefined && parseObject(json)?.timestamp !== undefined,
  environmentFiles: ['.github/hooks/forge.json', '.github/copilot/settings.json', '.github/mcp.json', '.mcp.json'],
  isUninstalled: (state) => isHostUninstalled(state, 'copilot'),
  parsePayload,
  waitForTranscript: waitForReply,
  formatOutput,
  canInstructSummariser: false,
  hasAllRecallHooks: () => false,
  outputLimit: (event) => (event === 'PostToolUse' ? TOOL_EVENT_LIMIT : OTHER_EVENT_LIMIT),
  deliversBriefLate: true,
  isHandledByDuplicate: (run) => isRunByVsCode() || isRepeatedEvent(run),
  readInstructions,
  transcripts: copilotTranscripts,
  identifyCaller: (clientName) => (clientName === 'copilot-cli' ? { host: copilot } : undefined),
  whereHooksRun: 'here',
};

/** VS Code reads Copilot's file of hooks too, but speaks as Claude Code does, so it is left to those hooks. */
function isRunByVsCode(): boolean {
  return process.env.COPILOT_CLI === undefined && Object.keys(process.env).some((name) => name.startsWith('VSCODE_'));
}

/** Under Claude Code's names for events, Copilot also uses its names for fields, except in SubagentStart. */
function parsePayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  if (!fields) return undefined;
  const event = asText(fields.hook_event_name) ?? (fields.agentName ? 'SubagentStart' : undefined);
  const toolInput = asObject(fields.tool_input);
  const payload = asPayload({
    ...fields,
    hook_event_name: event,
    prompt: stripPlanMark(asText(fields.prompt) ?? ''),
    source: fields.source === 'new' ? 'startup' : fields.source,
    tool_input: { ...toolInput, file_path: toolInput?.path },
  });
  // A subagent's other events name a session of its own, which holds nothing of the user's.
  const isSubagentsOwn = payload.inSubagent && event !== 'SubagentStart';
  const sessionId = isSubagentsOwn ? undefined : asId(fields.session_id ?? fields.sessionId);
  const path = asText(fields.transcript_path) ?? locateTranscript(sessionId ?? '');
  return {
    ...payload,
    sessionId,
    transcript: path ? { path, format: copilotTranscripts } : undefined,
    sentAt: asText(fields.timestamp),
    // Copilot's binary always gives its version, but its loader's id only in an interactive session.
    isHeadless: process.env.COPILOT_CLI_BINARY_VERSION !== undefined && !process.env.COPILOT_LOADER_PID,
  };
}

/** Copilot ignores `hookSpecificOutput` and `systemMessage`. It shows the user each line of progress. */
function formatOutput(event: string, { context, notice, question }: HookResult): string {
  if (!canShowNotice(event)) return '';
  const progress = (notice?.split('\n') ?? []).filter(Boolean).map((message) => ({ type: 'progress', message }));
  const answer = question
    ? { permissionDecision: 'ask', permissionDecisionReason: question }
    : context && { additionalContext: context };
  return [...progress, ...(answer ? [answer] : [])].map((line) => `${toTerminalSafeJson(line)}\n`).join('');
}
