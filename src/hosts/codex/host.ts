import { closeSync, constants, openSync, readSync } from 'node:fs';
import { asObject, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { formatHookOutput } from '../hook-output';
import type { Host } from '../host';
import { asId, asPayload, type HookPayload } from '../payload';
import { readInstructions } from './instructions';

// A transcript's first line starts with the session's metadata, and goes on with some 20 KB of instructions.
const METADATA_BYTES = 8192;
// An editor puts its open files and selection above this line.
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;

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
  readInstructions,
  identifyCaller(_clientName, meta) {
    const sessionId = asId(asObject(meta?.['x-codex-turn-metadata'])?.session_id);
    return sessionId ? { sessionId, host: codex } : undefined;
  },
  whereHooksRun: 'here',
};

/** Forge takes no turns from Codex's transcript, so the payload names none. */
function parsePayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  if (!fields) return undefined;
  const prompt = asText(fields.prompt)?.split(REQUEST_HEADING).at(-1);
  return { ...asPayload({ ...fields, prompt }), promptId: asId(fields.turn_id) ?? null, isHeadless: isExecRun(fields) };
}

/** Only the transcript tells `codex exec` from an interactive run. With `--ephemeral` there is none. */
function isExecRun({ transcript_path }: JsonObject): boolean {
  if (transcript_path === null) return true;
  try {
    const file = openSync(asText(transcript_path) ?? '', constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const start = Buffer.alloc(METADATA_BYTES);
      return start.subarray(0, readSync(file, start)).includes('"source":"exec"');
    } finally {
      closeSync(file);
    }
  } catch {
    return false;
  }
}
