// Apart from hosts.ts, because set-up needs zod and two parsers, which a hook must not load.
import type { Place } from '../workspace/locate';
import { readState } from '../workspace/state';
import { claudeSetup, pluginSetup } from './claude/setup';
import { codexSetup } from './codex/setup';
import { copilotSetup } from './copilot/setup';
import { cursorSetup } from './cursor/setup';
import { geminiSetup } from './gemini/setup';
import type { Host, HostSetup } from './host';
import { currentHost, DEFAULT_HOST, HOSTS, type HostName } from './hosts';
import { opencodeSetup } from './opencode/setup';

export const SETUPS: Record<HostName, HostSetup> = {
  claude: claudeSetup,
  codex: codexSetup,
  gemini: geminiSetup,
  copilot: copilotSetup,
  cursor: cursorSetup,
  opencode: opencodeSetup,
  plugin: pluginSetup,
};

/** The hosts that state.json names; failing that, those whose hooks are in the project's files; else the default. */
export function findInstalledHosts(place: Place): Host<HostName>[] {
  const state = readState(place);
  const saved = HOSTS.filter(({ name }) => SETUPS[name].installedScope(state));
  const found = saved.length > 0 ? saved : HOSTS.filter(({ name }) => SETUPS[name].hasHookFiles(place));
  return found.length > 0 ? found : [DEFAULT_HOST];
}

/** Whether the client that started this MCP server also runs another of Forge's. */
export function hasDuplicateServer(cwd: string): boolean {
  return SETUPS[currentHost().name].hasDuplicateServer?.(cwd) === true;
}
