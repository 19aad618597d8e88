import { closeSync, constants, openSync, readSync } from 'node:fs';
import { asId, type HookPayload, payloadOf } from '../claude/payload';
import { asObject, asText, type JsonObject, parseObject } from '../text/json';

// Codex sends these for /init and /review as though the user had typed them.
const MACHINE_OPENINGS = [
  'Generate a file named AGENTS.md that serves as',
  'Review the current code changes (staged, unstaged',
  "Review the code changes against the base branch '",
  'Review the code changes introduced by commit ',
];

// An editor puts its open files and selection above this line.
const REQUEST_HEADING = '## My request for Codex:';

// A transcript opens with the session's particulars, and then some 20 KB of instructions on the same line.
const PARTICULARS_BYTES = 8192;

/** Codex's payloads have the fields of Claude Code's. Its transcript has another format, and no turn is taken from it. */
export function parseCodexPayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  if (!fields) return undefined;
  const prompt = typeof fields.prompt === 'string' ? typedPart(fields.prompt) : undefined;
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

function typedPart(prompt: string): string | undefined {
  const heading = prompt.lastIndexOf(REQUEST_HEADING);
  const text = heading < 0 ? prompt : prompt.slice(heading + REQUEST_HEADING.length);
  return MACHINE_OPENINGS.some((opening) => text.startsWith(opening)) ? undefined : text;
}
