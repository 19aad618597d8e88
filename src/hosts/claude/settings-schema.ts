import * as z from 'zod/mini';
import hookList from '../../../hooks/hooks.json';
import type { FileFormat } from '../settings/config-file';
import { arrayOf, findJsonProblem, objectWith, optionalKeys, text } from '../settings/problems';

const flag = z.boolean('must be true or false');
const list = arrayOf(z.unknown());

const handler = objectWith({ type: text, command: z.optional(text) });
const group = objectWith({ matcher: z.optional(text), hooks: arrayOf(handler) });

// The client skips a malformed hook, unless it is one that decides on permissions. Forge needs an array to add to.
const hooks = objectWith({
  ...optionalKeys(Object.keys(hookList.hooks), list),
  ...optionalKeys(['PreToolUse', 'PermissionRequest'], arrayOf(group)),
});

const permissions = objectWith({
  ...optionalKeys(['allow', 'deny', 'ask'], list),
  additionalDirectories: z.optional(arrayOf(text)),
  defaultMode: z.optional(text),
});

// A known key of the wrong type makes the client ignore the whole file, hooks included. These are the common keys.
const FLAG_KEYS = ['disableAllHooks', 'enableAllProjectMcpServers', 'includeCoAuthoredBy', 'alwaysThinkingEnabled'];
const settings = objectWith({
  hooks: z.optional(hooks),
  permissions: z.optional(permissions),
  cleanupPeriodDays: z.optional(z.number('must be a number')),
  ...optionalKeys(['$schema', 'model', 'apiKeyHelper', 'outputStyle'], text),
  ...optionalKeys(['env', 'statusLine', 'enabledPlugins', 'sandbox', 'attribution'], objectWith()),
  ...optionalKeys(FLAG_KEYS, flag),
  ...optionalKeys(['enabledMcpjsonServers', 'disabledMcpjsonServers'], z.union([list, text], 'must be an array')),
});

export const SETTINGS_FORMAT: FileFormat = {
  whenInvalid: 'Claude Code ignores such a file',
  bomEncodings: ['utf-8', 'utf-16le'],
  findProblem: (json) => findJsonProblem(json, settings),
};

/** For `.mcp.json` and the user's `.claude.json`. */
export const SERVER_LIST_FORMAT: FileFormat = {
  whenInvalid: SETTINGS_FORMAT.whenInvalid,
  bomEncodings: ['utf-8'],
  findProblem: (json) => findJsonProblem(json, objectWith(optionalKeys(['mcpServers', 'projects'], objectWith()))),
};
