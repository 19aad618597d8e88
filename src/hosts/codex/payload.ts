import { closeSync, constants, openSync, readSync } from 'node:fs';
import { asObject, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { withoutEditorContext } from '../authorship';
import { asId, type HookPayload, payloadOf } from '../payload';

// A transcript opens with the session's particulars, and then some 20 KB of instructions on the same line.
const PARTICULARS_BYTES = 8192;

/** Codex's payloads have the fields of Claude Code's. Its transcript has another format, and no turn is taken from it. */
export function parseCodexPayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  if (!fields) return undefined;
  const prompt = typeof fields.prompt === 'string' ? withoutEditorContext(fields.prompt) : undefined;
  const own = { promptId: asId(fields.turn_id) ?? null, transcriptPath: undefined, isHeadless: isExecRun(fields) };
  return { ...payloadOf({ ...fields, prompt }), ...own };
}

/** The session that an MCP call comes from, by the id that its hooks get. */
export function codexSessionOf(meta: JsonObject | undefined): string | undefined {
  return asId(asObject(meta?.['x-codex-turn-metadata'])?.session_id);
}

/** Only the transcript tells `codex exec` from an interactive run. With `--ephemeral` there is none. */
function isExecRun({ transcript_path }: JsonObject): boolean {
  if (transcript_path === null) return true;
  try {
    const file = openSync(asText(transcript_path) ?? '', constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const start = Buffer.alloc(PARTICULARS_BYTES);
      return start.subarray(0, readSync(file, start)).includes('"source":"exec"');
    } finally {
      closeSync(file);
    }
  } catch {
    return false;
  }
}
