// Claude Code runs both the plugin's hook and init's for one event. Whether it has loaded init's cannot be told
// from the settings (a flag or a mistake in them is enough), so the two settle it as they run.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withStore } from '../../facts/open/store';
import { DAY_MS } from '../../lib/text/display';
import { sessionById } from '../../store/sessions';
import { launcherPath, type Place } from '../../workspace/locate';
import type { State } from '../../workspace/state';
import { type Host, savePluginRun } from '../host';
import type { HookPayload } from '../payload';
import { claimEvent, isClaimedBy } from './event-locks';
import { hasAllRecallHooks } from './recall-hooks';

const PLUGIN_FORGOTTEN_MS = 7 * DAY_MS;
const TWIN_WAIT_MS = 2000;
const POLL_MS = 25;

/** Whether the other of the two hooks deals with this event. `json` is its payload as it came. */
export function isLeftToTwin(
  place: Place,
  state: State | undefined,
  host: Host,
  json: string,
  payload: HookPayload | undefined,
): boolean {
  // A claim costs a millisecond, so init's hooks make one only where the plugin has run lately.
  const isExpected = state?.plugin?.ranAt && Date.now() - Date.parse(state.plugin.ranAt) < PLUGIN_FORGOTTEN_MS;
  if (host !== 'plugin') {
    if (host !== 'claude' || !isExpected) return false;
    // A lone recall hook prints a whole brief, which would overlap the plugin's other parts. So the plugin goes first.
    if (payload?.source === 'compact' && !payload.inSubagent && !hasAllRecallHooks(place))
      waitUntil(() => isClaimedBy(place, 'plugin', json));
    return !claimEvent(place, host, json);
  }
  const sessionId = payload?.event === 'SessionStart' ? payload.sessionId : undefined;
  if (sessionId || !isExpected) savePluginRun(place);
  // This once, init's hook may be at work without a claim. Only a brief would double: the store keeps a turn once.
  if (sessionId && !isExpected && mayHaveInitsHooks(place, state) && isSoonHeard(place, sessionId)) return true;
  return !claimEvent(place, host, json);
}

function mayHaveInitsHooks(place: Place, state: State | undefined): boolean {
  if (state?.hooks === 'removed' || !existsSync(launcherPath())) return false;
  return state?.hooks !== undefined || existsSync(join(place.checkout, '.claude', 'settings.json'));
}

/** Whether another hook records activity in the session at about this time. */
function isSoonHeard(place: Place, sessionId: string): boolean {
  const started = Date.now() - process.uptime() * 1000;
  const since = new Date(started - TWIN_WAIT_MS).toISOString();
  try {
    return withStore(place, TWIN_WAIT_MS, ({ db }) =>
      waitUntil(() => (sessionById(db, sessionId)?.lastAt ?? '') >= since),
    );
  } catch {
    return false; // The hook goes on, and reports the fault.
  }
}

/** False if it has not happened in the time that a twin takes. */
function waitUntil(hasHappened: () => boolean): boolean {
  const deadline = Date.now() + TWIN_WAIT_MS;
  while (!hasHappened()) {
    if (Date.now() > deadline) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }
  return true;
}
