// Where Claude Code's settings files are, and what they say.
import { join } from 'node:path';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import { ConfigFile } from '../settings/config-file';
import { type Entry, hasEntry } from '../settings/entries';
import { mainCheckout, mentionsLauncher, readOrEmpty } from '../settings/files';
import { SETTINGS_FORMAT } from './settings-schema';

export function openSettings(path: string): ConfigFile {
  return new ConfigFile(path, SETTINGS_FORMAT);
}

/** The team's file belongs to the checkout in use. */
export function sharedSettingsPath(place: Place): string {
  return join(place.checkout, '.claude', 'settings.json');
}

/** The main checkout's local file is the one that also loads in subfolders and worktrees. */
export function localSettingsPath(place: Place): string {
  return join(mainCheckout(place), '.claude', 'settings.local.json');
}

export function settingsPaths(place: Place): string[] {
  return [sharedSettingsPath(place), localSettingsPath(place)];
}

export function findSettingsWith(place: Place, entry: Entry): string[] {
  return settingsPaths(place).filter((path) => hasEntry(readOrEmpty(path), entry));
}

/** Whether Forge was set up with `--local`. If state.json does not say, it was, unless the team's file has the hooks. */
export function isLocalOnly(place: Place): boolean {
  const scope = readState(place)?.hooks;
  return scope ? scope === 'local' : !mentionsLauncher(sharedSettingsPath(place));
}
