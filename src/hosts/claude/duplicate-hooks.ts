// With both the plugin and init's hooks, Claude Code runs two hooks for one event. The settings do not show whether
// it has loaded init's (a flag or a mistake in them stops it), so the first hook to lock an event handles it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withStore } from '../../facts/open/store';
import { DAY_MS } from '../../lib/text/display';
import { sessionById } from '../../store/sessions';
import { launcherPath, type Place } from '../../workspace/locate';
import { type State, updateState } from '../../workspace/state';
import type { HookRun } from '../host';
import { blockUntil } from '../wait';
import { isLockedBy, lockEvent } from './event-locks';
import { hasAllRecallHooks, hasTwoCommandsFor } from './loaded-hooks';

const PLUGIN_RECENT_MS = 7 * DAY_MS;
const DUPLICATE_WAIT_MS = 2000;

/** The team's settings and the user's own may come from different releases, and only equal commands run once. */
export function isHandledByOtherCommand({ place, eventKey }: HookRun): boolean {
  const subcommand = process.argv.slice(2).join(' ');
  return hasTwoCommandsFor(place, subcommand) && !lockEvent(place, process.pid, `either command ${eventKey}`);
}

/** For init's hook. */
export function isHandledByPlugin({ place, state, eventKey, payload }: HookRun): boolean {
  // A lock costs a millisecond, so init's hooks take one only where the plugin has run lately.
  if (!hasPluginRunLately(state)) return false;
  // A lone recall hook prints a whole brief, which would overlap the plugin's other parts. So the plugin goes first.
  if (payload?.source === 'compact' && !payload.inSubagent && !hasAllRecallHooks(place))
    blockUntil(() => isLockedBy(place, 'plugin', eventKey), DUPLICATE_WAIT_MS);
  return !lockEvent(place, 'claude', eventKey);
}

/** For the plugin's hook. */
export function isHandledByInitHook({ place, state, eventKey, payload }: HookRun): boolean {
  const isFirstRun = !hasPluginRunLately(state);
  const sessionId = payload?.event === 'SessionStart' ? payload.sessionId : undefined;
  if (sessionId || isFirstRun) savePluginRun(place);
  // Init's hook did not expect the plugin, and took no lock. Only a brief would double: the store keeps a turn once.
  if (sessionId && isFirstRun && mayHaveInitHooks(place, state) && waitForSessionActivity(place, sessionId))
    return true;
  return !lockEvent(place, 'plugin', eventKey);
}

export function savePluginRun(place: Place): void {
  try {
    updateState(place, { plugin: { ranAt: new Date().toISOString() } });
  } catch {
    // The hook reports a folder that cannot be written.
  }
}

function hasPluginRunLately(state: State | undefined): boolean {
  return Date.now() - Date.parse(state?.plugin?.ranAt ?? '') < PLUGIN_RECENT_MS;
}

function mayHaveInitHooks(place: Place, state: State | undefined): boolean {
  if (state?.hooks === 'removed' || !existsSync(launcherPath())) return false;
  return state?.hooks !== undefined || existsSync(join(place.checkout, '.claude', 'settings.json'));
}

/** Whether another hook saves activity in the session at about this time. */
function waitForSessionActivity(place: Place, sessionId: string): boolean {
  const started = Date.now() - process.uptime() * 1000;
  const since = new Date(started - DUPLICATE_WAIT_MS).toISOString();
  try {
    return withStore(place, DUPLICATE_WAIT_MS, ({ db }) =>
      blockUntil(() => (sessionById(db, sessionId)?.lastAt ?? '') >= since, DUPLICATE_WAIT_MS),
    );
  } catch {
    return false; // The hook goes on, and reports the fault.
  }
}
