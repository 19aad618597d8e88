import { asText, parseObject } from '../../lib/text/json';
import { formatHookOutput } from '../hook-output';
import type { Host } from '../host';
import { asPayload, type HookPayload } from '../payload';
import { initChat, pluginChat } from './chat';
import { isHandledByInitHook, isHandledByOtherCommand, isHandledByPlugin, savePluginRun } from './duplicate-hooks';
import { readInstructions } from './instructions';
import { hasAllRecallHooks } from './loaded-hooks';
import { claudeTranscripts } from './transcripts';

/** A transcript is named after its session. */
const ID_IN_FILE_NAME = /([\da-f-]{36})\.jsonl$/;

/** Claude Code, with the hooks and the MCP server that `forge init` puts in its settings. */
export const claude: Host<'claude'> = {
  name: 'claude',
  program: 'claude',
  firstStep: 'start `claude` here',
  projectFolder: () => process.env.CLAUDE_PROJECT_DIR,
  environmentFiles: ['.claude/settings.json', '.claude/settings.local.json', '.mcp.json'],
  isUninstalled: (state) => state?.off === true || state?.hooks === 'removed',
  parsePayload,
  formatOutput: formatHookOutput,
  canInstructSummariser: true,
  hasAllRecallHooks,
  isHandledByDuplicate: (run) => isHandledByOtherCommand(run) || isHandledByPlugin(run),
  chat: initChat,
  readInstructions,
  transcripts: claudeTranscripts,
  identifyCaller: (clientName) => (clientName.startsWith('claude-code') ? 'supported' : undefined),
  whereHooksRun: 'in Claude Code',
};

/** The same client, with Forge as a plugin that brings its own hooks and server. */
export const plugin: Host<'plugin'> = {
  ...claude,
  name: 'plugin',
  firstStep: 'start `claude` here with the plugin on',
  isCurrent: () => process.argv[1]?.endsWith('plugin.cjs') === true,
  // Only `forge uninstall --local` stops the plugin.
  isUninstalled: (state) => state?.off === true,
  hasAllRecallHooks: () => true,
  isHandledByDuplicate: isHandledByInitHook,
  chat: pluginChat,
  runsInEveryProject: true,
  saveRun: savePluginRun,
};

function parsePayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  if (!fields) return undefined;
  const sessionId = asText(fields.session_id) ?? ID_IN_FILE_NAME.exec(asText(fields.transcript_path) ?? '')?.[1];
  return asPayload({ ...fields, session_id: sessionId }, claudeTranscripts);
}
