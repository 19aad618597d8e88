import { toTerminalSafeJson } from '../../lib/text/controls';
import { asObject, asObjects, asText, parseObject } from '../../lib/text/json';
import { isHostUninstalled } from '../../workspace/state';
import type { Host } from '../host';
import { asId, asPayload, type HookPayload } from '../payload';
import { findDatabaseOf, hasBeenCompacted } from './database';
import { readInstructions } from './instructions';
import { isHeadlessSession, readPrompt } from './prompt';
import { openCodeTranscripts } from './transcripts';

/** What plugin.mjs calls each event, and the name and `source` that Claude Code gives it. */
const EVENTS = new Map<unknown, [name: string, source?: string]>([
  ['start', ['SessionStart', 'startup']],
  ['resume', ['SessionStart', 'resume']],
  ['compacted', ['SessionStart', 'compact']],
  ['prompt', ['UserPromptSubmit']],
  ['idle', ['Stop']],
  ['compacting', ['PreCompact']],
  ['end', ['SessionEnd']],
]);
// OpenCode sets no limit, and was seen to pass this much on uncut.
const MAX_CONTEXT_CHARACTERS = 200_000;
// Only its title tells a fork from a new session.
const FORK_TITLE = / \(fork #\d+\)$/;

const isCurrent = () => process.env.FORGE_AGENT === 'opencode';

/** OpenCode has no hooks of its own. The plugin that init writes runs Forge's, and starts the MCP server. */
export const opencode: Host<'opencode'> = {
  name: 'opencode',
  program: 'opencode',
  firstStep: 'start `opencode` here',
  isCurrent,
  environmentFiles: ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'],
  isUninstalled: (state) => isHostUninstalled(state, 'opencode'),
  parsePayload,
  formatOutput: (_event, { context, notice }) =>
    context || notice ? `${toTerminalSafeJson({ context, notice })}\n` : '',
  canInstructSummariser: true,
  hasAllRecallHooks: () => false,
  outputLimit: () => MAX_CONTEXT_CHARACTERS,
  readInstructions,
  transcripts: openCodeTranscripts,
  // A server that the user registered by hand has no plugin beside it.
  identifyCaller: () => (isCurrent() ? 'supported' : undefined),
  whereHooksRun: 'here',
};

/** Only a prompt comes in a payload. Replies, summaries and tool calls are read from the database. */
function parsePayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  if (!fields) return undefined;
  const session = asObject(fields.session) ?? {};
  const sessionId = asId(session.rootID);
  const inSubagent = session.id !== session.rootID;
  const [event = asText(fields.event), source] = inSubagent ? ['SubagentStart'] : (EVENTS.get(fields.event) ?? []);
  const isFork = source === 'startup' && FORK_TITLE.test(asText(session.title) ?? '');
  const isHeadless = isHeadlessSession(session.permission);
  const prompt = event === 'UserPromptSubmit' && readPrompt(asObjects(fields.parts), isHeadless);
  const path = sessionId && findDatabaseOf(sessionId);
  return {
    ...asPayload({ cwd: fields.cwd }),
    event,
    sessionId,
    promptId: (prompt && asId(fields.messageID)) || null,
    transcript: path ? { path, format: openCodeTranscripts } : undefined,
    inSubagent,
    source: isFork ? 'fork' : source,
    speech: prompt ? { kind: 'prompt', text: prompt } : undefined,
    isHeadless,
    resumesAfterCompaction: source === 'resume' && !!path && hasBeenCompacted(path, sessionId),
  };
}
