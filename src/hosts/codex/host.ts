import { asObject, asText, parseObject } from '../../lib/text/json';
import { formatHookOutput } from '../hook-output';
import type { Host } from '../host';
import { asId, asPayload, type HookPayload } from '../payload';
import { readInstructions } from './instructions';
import { stripEditorContext } from './rows';
import { readSessionHeader } from './session-header';
import { codexTranscripts } from './transcripts';

// The recall hook's entry allows 10,000 tokens, and Codex counts four bytes as one.
const BRIEF_LIMIT_BYTES = 40_000;

/** It has no `projectFolder`: a Codex that Claude Code started inherits CLAUDE_PROJECT_DIR, which is not its own. */
export const codex: Host<'codex'> = {
  name: 'codex',
  program: 'codex',
  firstStep: "start `codex` here, trust the folder and Forge's hooks when it asks",
  isCurrent: () => process.env.FORGE_AGENT === 'codex',
  environmentFiles: ['.codex/config.toml', '.codex/.env'],
  isUninstalled: (state) => state?.off === true || (state?.hooks === 'removed' && !state.codex),
  parsePayload,
  formatOutput: formatHookOutput,
  canInstructSummariser: false,
  hasAllRecallHooks: () => false,
  outputLimit: () => BRIEF_LIMIT_BYTES,
  outputBytes: BRIEF_LIMIT_BYTES,
  readInstructions,
  transcripts: codexTranscripts,
  identifyCaller(_clientName, meta) {
    const sessionId = asId(asObject(meta?.['x-codex-turn-metadata'])?.session_id);
    return sessionId ? { sessionId, host: codex } : undefined;
  },
  whereHooksRun: 'here',
};

function parsePayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  if (!fields) return undefined;
  const prompt = stripEditorContext(asText(fields.prompt) ?? '');
  const header = readSessionHeader(asText(fields.transcript_path) ?? '');
  // A subagent's hooks, and those of /review, name the parent's session but their own file.
  const payload = asPayload({ ...fields, prompt }, header?.isSubagent ? undefined : codexTranscripts);
  return {
    ...payload,
    transcript: payload.inSubagent ? undefined : payload.transcript,
    promptId: asId(fields.turn_id) ?? null,
    // Only the file tells `codex exec` from an interactive run. With `--ephemeral` there is none.
    isHeadless: fields.transcript_path === null || header?.isHeadless === true,
  };
}
