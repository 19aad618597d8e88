// Doctor's checks of the hooks in Claude Code: init's, and the plugin's.
import { basename, dirname, join } from 'node:path';
import { hookSteps } from '../../features/setup/init';
import { Curable, Improvable } from '../../lib/curable';
import { Refusal } from '../../lib/errors';
import { parseObject } from '../../lib/text/json';
import { homeFolder, type Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import { peek } from '../settings/config-file';
import { missingHooks, printsLaterPart, wantedHooks } from '../settings/hooks';
import { isLocalOnly, localSettingsPath, SettingsFile, sharedSettingsPath } from './settings-file';

export function checkHooks(place: Place): string {
  if (readState(place)?.hooks === 'removed') throw new Refusal('the hooks were uninstalled', 'Run `forge init`.');
  refuseIfDisabled(place);
  const [shared, own] = [sharedSettingsPath(place), localSettingsPath(place)];
  // The main checkout's local file serves every worktree, whatever its branch has in the shared one.
  const local = isLocalOnly(place) || dirname(own) !== dirname(shared);
  const files = (local ? [own] : [shared, own]).map((path) => new SettingsFile(path));
  const guard = files.some(
    ({ text }) => !missingHooks(text ?? '', wantedHooks(true)).some(({ subcommand }) => subcommand === 'guard'),
  );
  const lacking = files.filter(({ text }) => missingHooks(text ?? '', wantedHooks(guard)).length > 0);
  const names = (some: SettingsFile[]) => some.map(({ path }) => `.claude/${basename(path)}`).join(' and ');
  if (lacking.length === 0) return `installed in ${names(files)}${guard ? ', with the guard' : ''}`;
  const addHooks = () => {
    for (const step of hookSteps(place, { local, guard })) step.run();
    return 'added the missing hooks';
  };
  if (lacking.every(({ text }) => missingHooks(text ?? '', wantedHooks(guard)).every(printsLaterPart)))
    throw new Improvable(
      `installed, but the two hooks that let a recall pass 9,000 characters are missing from ${names(lacking)}`,
      addHooks,
    );
  throw new Curable(`hooks are missing from ${names(lacking)}`, addHooks);
}

/** `--plugin-dir` leaves no trace in any settings, so all that can be told is when the plugin last ran. */
export function checkPlugin(place: Place): string {
  refuseIfDisabled(place);
  const ranAt = readState(place)?.plugin?.ranAt;
  return ranAt ? `last started here at ${ranAt}` : 'has not run here yet: start `claude` with the plugin on';
}

function refuseIfDisabled(place: Place): void {
  const users = join(process.env.CLAUDE_CONFIG_DIR ?? join(homeFolder(), '.claude'), 'settings.json');
  for (const path of [localSettingsPath(place), sharedSettingsPath(place), users]) {
    const disabled = parseObject(peek(path))?.disableAllHooks;
    if (disabled === true) throw new Refusal(`disableAllHooks is set in ${path}`, 'Remove that setting.');
    if (disabled === false) return;
  }
}
