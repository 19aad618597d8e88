// The entries in Claude Code's files that register Forge's MCP server, enable it, and allow one of its tools.
import type { Entry } from '../settings/entries';
import { SERVER_COMMAND, SERVER_NAME } from '../settings/server';

export const ENABLE_SERVER: Entry = { name: 'enabled', path: ['enabledMcpjsonServers'], value: SERVER_NAME };
export const DISABLE_SERVER: Entry = { ...ENABLE_SERVER, path: ['disabledMcpjsonServers'] };
/** The one tool that only reads, and only this project. */
export const ALLOW_SEARCH: Entry = {
  name: 'allowed',
  path: ['permissions', 'allow'],
  value: `mcp__${SERVER_NAME}__forge_search`,
};
/** Earlier releases allowed this tool, which also reads the user's other projects. */
export const ALLOW_ALL_PROJECTS_SEARCH: Entry = {
  ...ALLOW_SEARCH,
  name: 'allowed across projects',
  value: `mcp__${SERVER_NAME}__forge_query_memory`,
};
export const SERVER_SETTINGS = [ENABLE_SERVER, ALLOW_SEARCH];

/** For `.mcp.json`, which is committed. */
export const SHARED_SERVER: Entry = {
  name: 'server',
  path: ['mcpServers'],
  key: SERVER_NAME,
  value: { type: 'stdio', ...SERVER_COMMAND },
};

/** For the user's own `.claude.json`, where a path does no harm. */
export function makeLocalServerEntry(projectFolder: string, launcher: string): Entry {
  const value = { type: 'stdio', command: 'node', args: [launcher, 'mcp'] };
  return { ...SHARED_SERVER, path: ['projects', projectFolder, 'mcpServers'], value };
}
