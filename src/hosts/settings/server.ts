// What every host's entry for Forge's MCP server has in common.
import { buildLauncherCommand } from './hooks';

export const SERVER_NAME = 'forge';
export const NAME_TAKEN = 'another server is named forge, so Forge registered none';

export type ServerOwner = 'forge' | 'other';

const NOT_INSTALLED = {
  protocolVersion: '2024-11-05',
  capabilities: {},
  serverInfo: { name: SERVER_NAME, version: '0' },
  instructions:
    'Forge, the project memory, is not installed. If asked: install Node 20+ and Forge (forge-recall) as its README says, then run forge init here.',
};

// Without Forge or Node the shell itself answers, so a teammate sees no failing server.
// There is no `${…}` in it, which Claude Code would take for a variable of its own.
export const SERVER_SCRIPT = [
  `${buildLauncherCommand('mcp')};`,
  'while read -r m; do',
  `i=$(printf '%s\\n' "$m" | command -p sed -nE 's/.*"id": *("[^"]*"|[0-9]+).*/\\1/p');`,
  `case $m in *'"initialize"'*) r='"result":${JSON.stringify(NOT_INSTALLED)}';;`,
  `*'"ping"'*) r='"result":{}';; *tools/list*) r='"result":{"tools":[]}';;`,
  `*) r='"error":{"code":-32601,"message":"Forge is not installed"}';; esac;`,
  `[ -z "$i" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\\n' "$i" "$r"; done`,
].join(' ');

/** Other tools are called forge too, so an entry of that name may not be Forge's. Undefined if there is no entry. */
export function identifyServerOwner(entry: unknown): ServerOwner | undefined {
  if (entry === undefined) return undefined;
  return /\.forge[\\/]+launcher\.cjs/.test(JSON.stringify(entry)) ? 'forge' : 'other';
}
