import * as z from 'zod/mini';
import { problemIn, type SettingsProblem } from '../claude/settings-schema';
import { type Hook, printsLaterPart, wantedHooks } from '../settings/hooks';

// Codex warns in every session about a longer one.
const SESSION_END_TIMEOUT_S = 3;
// Its default of 2,500 tokens would cut a full brief that is not in ASCII.
const BRIEF_LIMIT_TOKENS = 10_000;

/** The user trusts each hook by a hash of its entry, so a change here stops them all until they are trusted again. */
export function codexHooks(): Hook[] {
  // Each further hook would have to be trusted by itself, and the first could not know whether it had been.
  const hooks = wantedHooks(false).filter((hook) => !printsLaterPart(hook));
  return hooks.map(({ handler, ...hook }) => ({
    ...hook,
    handler: {
      ...handler,
      // Codex hands a command to the user's shell, which may be fish.
      command: `sh -c '${handler.command.replace('exec node', 'FORGE_AGENT=codex exec node')}'`,
      timeout: hook.event === 'SessionEnd' ? SESSION_END_TIMEOUT_S : handler.timeout,
      ...(hook.subcommand === 'recall' && { additionalContextLimit: BRIEF_LIMIT_TOKENS }),
    },
  }));
}

const text = z.string('must be a string');
const handler = z
  .looseObject(
    {
      type: z.enum(['command', 'mcp_tool', 'prompt', 'agent'], 'must be command, mcp_tool, prompt or agent'),
      command: z.optional(text),
      timeout: z.nullish(z.int('must be a whole number')),
    },
    'must be an object',
  )
  .check(z.refine(({ type, command }) => type !== 'command' || command !== undefined, 'must have a command'));
const group = z.looseObject(
  { matcher: z.nullish(text), hooks: z.optional(z.array(handler, 'must be an array')) },
  'must be an object',
);
const OTHER_EVENTS = ['PreToolUse', 'PermissionRequest', 'PostToolUse', 'SubagentStop', 'Interrupt'];

/** Why Codex would ignore this `hooks.json`, if it would. One malformed hook is enough. */
export function hooksProblem(json: string): SettingsProblem | undefined {
  const events = [...codexHooks().map(({ event }) => event), ...OTHER_EVENTS];
  const groups = z.optional(z.array(group, 'must be an array'));
  const hooks = z.looseObject(Object.fromEntries(events.map((event) => [event, groups])), 'must be an object');
  const fields = { description: z.nullish(text), hooks: z.optional(hooks) };
  const unknown = z.custom(() => false, 'is a key that Codex does not know');
  return problemIn(json, z.catchall(z.object(fields, 'must be an object'), unknown));
}
