import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import * as z from 'zod/mini';
import hookList from '../../../hooks/hooks.json';

const text = z.string('must be a string');
const flag = z.boolean('must be true or false');
const list = z.array(z.unknown(), 'must be an array');
const object = (shape: Record<string, z.ZodMiniType> = {}) => z.looseObject(shape, 'must be an object');
const optional = (keys: string[], type: z.ZodMiniType) =>
  Object.fromEntries(keys.map((key) => [key, z.optional(type)]));

const handler = object({ type: text, command: z.optional(text) });
const group = object({ matcher: z.optional(text), hooks: z.array(handler, 'must be an array') });

// The client skips a malformed hook, unless it is one that decides on permissions. Forge needs an array to add to.
const hooks = object({
  ...optional(Object.keys(hookList.hooks), list),
  ...optional(['PreToolUse', 'PermissionRequest'], z.array(group, 'must be an array')),
});

const permissions = object({
  ...optional(['allow', 'deny', 'ask'], list),
  additionalDirectories: z.optional(z.array(text, 'must be an array')),
  defaultMode: z.optional(text),
});

// A known key of the wrong type makes the client ignore the whole file, hooks included. These are the common keys.
const settings = object({
  hooks: z.optional(hooks),
  permissions: z.optional(permissions),
  cleanupPeriodDays: z.optional(z.number('must be a number')),
  ...optional(['$schema', 'model', 'apiKeyHelper', 'outputStyle'], text),
  ...optional(['env', 'statusLine', 'enabledPlugins', 'sandbox', 'attribution'], object()),
  ...optional(['disableAllHooks', 'enableAllProjectMcpServers', 'includeCoAuthoredBy', 'alwaysThinkingEnabled'], flag),
  ...optional(['enabledMcpjsonServers', 'disabledMcpjsonServers'], z.union([list, text], 'must be an array')),
});

export interface SettingsProblem {
  line: number;
  cause: string;
}

/** Why Claude Code would ignore these settings, if it would. */
export function settingsProblem(json: string): SettingsProblem | undefined {
  return problemIn(json, settings);
}

/** The same for a file that lists MCP servers. */
export function serversProblem(json: string): SettingsProblem | undefined {
  return problemIn(json, object(optional(['mcpServers', 'projects'], object())));
}

export function problemIn(json: string, schema: z.ZodMiniType): SettingsProblem | undefined {
  if (json.trim() === '') return undefined;
  const lineAt = (offset: number) => json.slice(0, offset).split('\n').length;
  const errors: ParseError[] = [];
  const tree = parseTree(json, errors, { disallowComments: true });
  const [error] = errors;
  if (error) {
    const before = json.slice(0, error.offset).trimEnd();
    if (before.endsWith(',') && /[\]}]/.test(json.charAt(error.offset))) {
      return { line: lineAt(before.length), cause: 'a trailing comma is not allowed' };
    }
    return { line: lineAt(error.offset), cause: syntaxCause(printParseErrorCode(error.error)) };
  }
  const issue = schema.safeParse(JSON.parse(json)).error?.issues[0];
  if (!issue) return undefined;
  const path = issue.path.filter((step) => typeof step !== 'symbol');
  const node = tree && (findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)));
  return { line: lineAt(node?.offset ?? 0), cause: `${path.join('.') || 'the top level'} ${issue.message}` };
}

function syntaxCause(code: string): string {
  if (code === 'InvalidCommentToken') return 'a comment is not allowed';
  return `invalid JSON (${code.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase()})`;
}
