import * as z from 'zod/mini';
import { buildShCommand, buildWindowsCommand } from '../settings/commands';
import type { FileFormat } from '../settings/config-file';
import { type Hook, isLaterBriefPart, listHooks } from '../settings/hooks';
import { arrayOf, findJsonProblem, objectWith, optionalKeys, type SettingsProblem, text } from '../settings/problems';

// Codex warns in every session if SessionEnd has a longer timeout.
const SESSION_END_TIMEOUT_S = 3;
// Codex's default of 2,500 tokens would cut a full brief that is not in ASCII.
const BRIEF_LIMIT_TOKENS = 10_000;

/** The user trusts each hook by a hash of its entry, so a change here stops them all until they are trusted again. */
export function listCodexHooks(): Hook[] {
  // The user would have to trust each later part's hook, and the first could not know whether they had.
  const hooks = listHooks(false).filter((hook) => !isLaterBriefPart(hook));
  return hooks.map(({ handler, ...hook }) => ({
    ...hook,
    handler: {
      ...handler,
      // Codex hands a command to the user's shell, which may be fish.
      command: `sh -c '${buildShCommand(hook.subcommand, 'codex')}'`,
      // On Windows that shell is usually PowerShell, and cmd where Codex knows of none.
      commandWindows: buildWindowsCommand(hook.subcommand, 'codex'),
      timeout: hook.event === 'SessionEnd' ? SESSION_END_TIMEOUT_S : handler.timeout,
      ...(hook.subcommand === 'recall' && { additionalContextLimit: BRIEF_LIMIT_TOKENS }),
    },
  }));
}

const handler = objectWith({
  type: z.enum(['command', 'mcp_tool', 'prompt', 'agent'], 'must be command, mcp_tool, prompt or agent'),
  command: z.optional(text),
  timeout: z.nullish(z.int('must be a whole number')),
}).check(z.refine(({ type, command }) => type !== 'command' || command !== undefined, 'must have a command'));
const group = objectWith({ matcher: z.nullish(text), hooks: z.optional(arrayOf(handler)) });
const OTHER_EVENTS = ['PreToolUse', 'PermissionRequest', 'PostToolUse', 'SubagentStop', 'Interrupt'];

export const HOOKS_FORMAT: FileFormat = {
  whenInvalid: 'Codex ignores such a file',
  bomEncodings: [],
  findProblem: findHooksProblem,
};

/** One malformed hook, or one unknown key at the top, makes Codex ignore the whole `hooks.json`. */
function findHooksProblem(json: string): SettingsProblem | undefined {
  const events = [...listCodexHooks().map(({ event }) => event), ...OTHER_EVENTS];
  const fields = { description: z.nullish(text), hooks: z.optional(objectWith(optionalKeys(events, arrayOf(group)))) };
  const unknownKey = z.custom(() => false, 'is a key that Codex does not know');
  return findJsonProblem(json, z.catchall(z.object(fields, 'must be an object'), unknownKey));
}
