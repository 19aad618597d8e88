// Apart from hosts.ts, because set-up needs zod and two parsers, which a hook must not load.
import type { Place } from '../workspace/locate';
import { readState } from '../workspace/state';
import { claudeLaunch } from './claude/launch';
import { claudeSetup, pluginSetup } from './claude/setup';
import { codexLaunch } from './codex/launch';
import { codexSetup } from './codex/setup';
import { copilotLaunch } from './copilot/launch';
import { copilotSetup } from './copilot/setup';
import { cursorLaunch } from './cursor/launch';
import { cursorSetup } from './cursor/setup';
import { geminiLaunch } from './gemini/launch';
import { geminiSetup } from './gemini/setup';
import type { Host, HostSetup } from './host';
import { currentHost, DEFAULT_HOST, HOSTS, type HostName } from './hosts';
import type { HostLaunch } from './launch';
import { opencodeLaunch } from './opencode/launch';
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

/** The plugin is launched as Claude Code. */
export const LAUNCHES: Record<Exclude<HostName, 'plugin'>, HostLaunch> = {
  claude: claudeLaunch,
  codex: codexLaunch,
  gemini: geminiLaunch,
  copilot: copilotLaunch,
  cursor: cursorLaunch,
  opencode: opencodeLaunch,
};

/** Undefined for a name that is no host's, such as that of the user's own agent. */
export function findLaunch(name: string): HostLaunch | undefined {
  return Object.entries(LAUNCHES).find(([host]) => host === name)?.[1];
}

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
