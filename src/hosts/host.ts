import type { Place } from '../workspace/locate';
import { type State, updateState } from '../workspace/state';

export const HOSTS = ['claude', 'codex', 'plugin'] as const;

/** A way for Forge to be run: by init's entries in Claude Code or in Codex, or as Claude Code's plugin. */
export type Host = (typeof HOSTS)[number];

export function currentHost(): Host {
  if (process.argv[1]?.endsWith('plugin.cjs')) return 'plugin';
  return process.env.FORGE_AGENT === 'codex' ? 'codex' : 'claude';
}

/** After `forge uninstall`, other branches and worktrees may still have init's hooks. Only `--local` stops the plugin. */
export function isUninstalled(state: State | undefined, host: Host): boolean {
  if (state?.off) return true;
  return state?.hooks === 'removed' && host !== 'plugin' && !(host === 'codex' && state.codex);
}

/** Never throws. */
export function savePluginRun(place: Place): void {
  try {
    updateState(place, { plugin: { ranAt: new Date().toISOString() } });
  } catch {
    // The hook reports a folder that cannot be written.
  }
}
