import type { HostLaunch } from '../launch';
import { mentionsLauncher } from '../settings/files';
import { SERVER_COMMAND, SERVER_NAME } from '../settings/server';
import { locateServerEntry } from './server';
import { DISABLE_SERVER } from './server-entries';
import { findSettingsWith } from './settings';

export const claudeLaunch: HostLaunch = {
  program: 'claude',
  sessionVariables:
    /^(?:CLAUDECODE|CLAUDE_(?:PID|EFFORT|PROJECT_DIR|ENV_FILE|PLUGIN_\w+)|CLAUDE_CODE_(?:ENTRYPOINT|EXECPATH|SSE_PORT|(?:SESSION|CHILD|MESSAGING|STARTER|PERSONS)_\w+))$/,
  passPrompt: (prompt) => [prompt],
  // The main checkout's local settings bring the hooks, but not a server whose entry has not been committed.
  worktreeArguments(worktree) {
    const hasServer = (checkout: string) => mentionsLauncher(locateServerEntry({ ...worktree, checkout }, false).path);
    const isMissing = hasServer(worktree.root) && !hasServer(worktree.checkout);
    if (!isMissing || findSettingsWith(worktree, DISABLE_SERVER).length > 0) return [];
    return ['--mcp-config', JSON.stringify({ mcpServers: { [SERVER_NAME]: SERVER_COMMAND } })];
  },
};
