import { JsonDocument } from '../../lib/text/json-document';
import type { Entry } from '../settings/entries';
import { LAUNCHER } from '../settings/hooks';

const SERVER_NAME = 'forge';

export const ENABLED: Entry = { name: 'enabled', path: ['enabledMcpjsonServers'], value: SERVER_NAME };
export const DISABLED: Entry = { ...ENABLED, path: ['disabledMcpjsonServers'] };
/** The one tool that only reads, and only this project. */
export const ALLOWED: Entry = {
  name: 'allowed',
  path: ['permissions', 'allow'],
  value: `mcp__${SERVER_NAME}__forge_search`,
};
/** Earlier releases allowed this tool, which also reads the user's other projects. */
export const ALLOWED_ACROSS_PROJECTS: Entry = {
  ...ALLOWED,
  name: 'allowed across projects',
  value: `mcp__${SERVER_NAME}__forge_query_memory`,
};
export const SERVER_SETTINGS = [ENABLED, ALLOWED];

const NOT_INSTALLED = {
  protocolVersion: '2024-11-05',
  capabilities: {},
  serverInfo: { name: SERVER_NAME, version: '0' },
  instructions:
    'Forge, the project memory, is not installed. If asked: install Node 20+ and Forge (forge-recall) as its README says, then run forge init here.',
};

// Without Forge or Node the shell itself answers, so a teammate sees no failing server.
// There is no `${…}` in it, which the client would take for a variable of its own.
export const SERVER_SCRIPT = [
  `f="${LAUNCHER}"; [ ! -f "$f" ] || ! command -v node >/dev/null || exec node "$f" mcp;`,
  'while read -r m; do',
  `i=$(printf '%s\\n' "$m" | command -p sed -nE 's/.*"id": *("[^"]*"|[0-9]+).*/\\1/p');`,
  `case $m in *'"initialize"'*) r='"result":${JSON.stringify(NOT_INSTALLED)}';;`,
  `*'"ping"'*) r='"result":{}';; *tools/list*) r='"result":{"tools":[]}';;`,
  `*) r='"error":{"code":-32601,"message":"Forge is not installed"}';; esac;`,
  `[ -z "$i" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\\n' "$i" "$r"; done`,
].join(' ');

/** For `.mcp.json`, which is committed. */
export const SHARED_SERVER: Entry = {
  name: 'server',
  path: ['mcpServers'],
  key: SERVER_NAME,
  value: { type: 'stdio', command: 'sh', args: ['-c', SERVER_SCRIPT] },
};

/** For the user's own `.claude.json`, where a path does no harm and no shell is needed. */
export function localServer(projectFolder: string, launcher: string): Entry {
  // The file is edited as bytes.
  const bytes = (text: string) => Buffer.from(text).toString('latin1');
  const value = { type: 'stdio', command: 'node', args: [bytes(launcher), 'mcp'] };
  return { ...SHARED_SERVER, path: ['projects', bytes(projectFolder), 'mcpServers'], value };
}

/** Who has the name: other tools are called forge too. */
export function holderOf(json: string, { path }: Entry): 'forge' | 'other' | undefined {
  return holderOfServer(new JsonDocument(json).valueAt([...path, SERVER_NAME]));
}

export function holderOfServer(server: unknown): 'forge' | 'other' | undefined {
  if (server === undefined) return undefined;
  return /\.forge[\\/]+launcher\.cjs/.test(JSON.stringify(server)) ? 'forge' : 'other';
}
