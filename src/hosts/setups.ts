// Apart from hosts.ts, because set-up needs zod and two parsers, which a hook must not load.
import { runsInitsServer } from './claude/server';
import { currentHost } from './hosts';

/** Whether the client that started this MCP server also runs another of Forge's. */
export function hasDuplicateServer(cwd: string): boolean {
  return currentHost().name === 'plugin' && runsInitsServer(cwd);
}
