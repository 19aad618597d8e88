// Doctor's checks of the set-up for Claude Code.
import { basename, dirname, join } from 'node:path';
import { Curable, Improvable } from '../../lib/curable';
import { Refusal } from '../../lib/errors';
import { parseObject } from '../../lib/text/json';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import type { ConfigFile } from '../settings/config-file';
import { readOrEmpty } from '../settings/files';
import { findMissingHooks, isLaterBriefPart, listHooks, upgradeHooks } from '../settings/hooks';
import { NAME_TAKEN } from '../settings/server';
import { configFolder } from './folders';
import { planHookInstall, planNarrowerAllowance } from './install';
import {
  findNameConflict,
  isServerPrivate,
  locateServerEntry,
  planServerRegistration,
  readServerOwner,
} from './server';
import { ALLOW_ALL_PROJECTS_SEARCH, DISABLE_SERVER, ENABLE_SERVER } from './server-entries';
import { findSettingsWith, isLocalOnly, localSettingsPath, openSettings, sharedSettingsPath } from './settings';

export function checkHooks(place: Place): string {
  if (readState(place)?.hooks === 'removed') throw new Refusal('the hooks were uninstalled', 'Run `forge init`.');
  refuseIfHooksDisabled(place);
  const [shared, own] = [sharedSettingsPath(place), localSettingsPath(place)];
  // The main checkout's local file serves every worktree, whatever its branch has in the shared one.
  const local = isLocalOnly(place) || dirname(own) !== dirname(shared);
  const files = (local ? [own] : [shared, own]).map(openSettings);
  const findMissing = ({ text }: ConfigFile, withGuard: boolean) => findMissingHooks(text ?? '', listHooks(withGuard));
  const guard = files.some((file) => findMissing(file, true).every(({ subcommand }) => subcommand !== 'guard'));
  const incomplete = files.filter((file) => findMissing(file, guard).length > 0);
  const installAgain = (outcome: string) => () => {
    for (const step of planHookInstall(place, { local, guard })) step.run();
    return outcome;
  };
  if (incomplete.length === 0) {
    const untouchedJson = local ? readOrEmpty(shared) : '';
    const outdated = files.filter(({ text = '' }) => upgradeHooks(text, listHooks(true), untouchedJson) !== text);
    if (outdated.length === 0) return `installed in ${listNames(files)}${guard ? ', with the guard' : ''}`;
    throw new Improvable(
      `installed, but with the commands of another release in ${listNames(outdated)}`,
      installAgain('updated the hooks'),
    );
  }
  const addMissingHooks = installAgain('added the missing hooks');
  if (incomplete.every((file) => findMissing(file, guard).every(isLaterBriefPart)))
    throw new Improvable(
      `installed, but the two hooks that let a recall pass 9,000 characters are missing from ${listNames(incomplete)}`,
      addMissingHooks,
    );
  throw new Curable(`hooks are missing from ${listNames(incomplete)}`, addMissingHooks);
}

function listNames(files: ConfigFile[]): string {
  return files.map(({ name }) => `.claude/${name}`).join(' and ');
}

/** `--plugin-dir` leaves no trace in any settings, so this can only report when the plugin last ran. */
export function checkPlugin(place: Place): string {
  refuseIfHooksDisabled(place);
  const ranAt = readState(place)?.plugin?.ranAt;
  return ranAt ? `last started here at ${ranAt}` : 'has not run here yet: start `claude` with the plugin on';
}

function refuseIfHooksDisabled(place: Place): void {
  const userSettings = join(configFolder(), 'settings.json');
  for (const path of [localSettingsPath(place), sharedSettingsPath(place), userSettings]) {
    const disabled = parseObject(readOrEmpty(path))?.disableAllHooks;
    if (disabled === true) throw new Refusal(`disableAllHooks is set in ${path}`, 'Remove that setting.');
    if (disabled === false) return;
  }
}

/** A server that the user switched off, or whose name they gave to another, is reported but is no fault. */
export function checkServer(place: Place): string {
  if (readState(place)?.hooks === 'removed') return 'uninstalled';
  const local = isLocalOnly(place);
  if (findNameConflict(place, local)) return NAME_TAKEN;
  checkAllowance(place);
  const isPrivate = isServerPrivate(place, local);
  const location = locateServerEntry(place, isPrivate);
  const file = basename(location.path);
  if (!readServerOwner(location)) {
    if (!isPrivate && place.checkout !== place.root) return `not in this worktree's ${file}`;
    throw new Curable(`the server is missing from ${file}`, () => {
      planServerRegistration(place, local).run();
      if (!local) for (const step of planHookInstall(place, { local, guard: false })) step.run();
      return 'registered the server';
    });
  }
  const upgrade = planServerRegistration(place, local);
  if (upgrade.action !== 'keep')
    throw new Improvable(`registered in ${file}, but with a command that needs sh`, () => {
      upgrade.run();
      return 'updated the server';
    });
  if (isPrivate) return `registered in ${file}`;
  if (findSettingsWith(place, DISABLE_SERVER).length > 0)
    return `registered in ${file}, and switched off by disabledMcpjsonServers`;
  const isEnabled = findSettingsWith(place, ENABLE_SERVER).length > 0;
  return `registered in ${file}${isEnabled ? ', and enabled' : '; the client asks before it starts it'}`;
}

function checkAllowance(place: Place): void {
  const paths = findSettingsWith(place, ALLOW_ALL_PROJECTS_SEARCH);
  if (paths.length === 0) return;
  throw new Curable('forge_query_memory may search your other projects without asking', () => {
    for (const path of paths) planNarrowerAllowance(openSettings(path)).run();
    return 'allowed forge_search in the place of forge_query_memory';
  });
}
