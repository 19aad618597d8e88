import { asId, type HookPayload, payloadOf } from '../claude/payload';
import { asObject, type JsonObject, parseObject } from '../text/json';

// Codex sends these for /init and /review as though the user had typed them.
const MACHINE_OPENINGS = [
  'Generate a file named AGENTS.md that serves as',
  'Review the current code changes (staged, unstaged',
  "Review the code changes against the base branch '",
  'Review the code changes introduced by commit ',
];

// An editor puts its open files and selection above this line.
const REQUEST_HEADING = '## My request for Codex:';

/** Codex's payloads have the fields of Claude Code's. Its transcript has another format, and is never opened. */
export function parseCodexPayload(json: string): HookPayload | undefined {
  const fields = parseObject(json);
  if (!fields) return undefined;
  const prompt = typeof fields.prompt === 'string' ? typedPart(fields.prompt) : undefined;
  const own = { promptId: asId(fields.turn_id) ?? null, transcriptPath: undefined, isHeadless: false };
  return { ...payloadOf({ ...fields, prompt }), ...own };
}

/** The session that an MCP call comes from, by the id that its hooks get. */
export function codexSessionOf(meta: JsonObject | undefined): string | undefined {
  return asId(asObject(meta?.['x-codex-turn-metadata'])?.session_id);
}

function typedPart(prompt: string): string | undefined {
  const heading = prompt.lastIndexOf(REQUEST_HEADING);
  const text = heading < 0 ? prompt : prompt.slice(heading + REQUEST_HEADING.length);
  return MACHINE_OPENINGS.some((opening) => text.startsWith(opening)) ? undefined : text;
}
