import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../../workspace/locate';
import { type EmptyContainers, readState } from '../../workspace/state';
import type { Step } from '../../workspace/step';
import { CLAUDE_IGNORES, ConfigFile, peek } from '../settings/config-file';
import { addEntries, alreadyPresent, type Entry, removeEntries } from '../settings/entries';
import { addHooks, type Hook, hasOwnHooks, removeHooks } from '../settings/hooks';
import { ALLOWED, ALLOWED_ACROSS_PROJECTS, SERVER_SETTINGS } from './server-entries';
import { settingsProblem } from './settings-schema';

export class SettingsFile extends ConfigFile {
  constructor(path: string) {
    super(path, { outcome: CLAUDE_IGNORES, accepts: ['a BOM', 'UTF-16', 'stray bytes'], problemIn: settingsProblem });
  }

  adding(hooks: Hook[], entries: Entry[]): Step & { empties?: EmptyContainers } {
    const withHooks = addHooks(this.text, hooks);
    const { json, empties } = addEntries(withHooks.json, entries);
    const narrowed = entries.includes(ALLOWED) ? removeEntries(json, [ALLOWED_ACROSS_PROJECTS], {}) : json;
    const step = this.gaining(entries.length > 0 ? 'hooks and MCP settings' : 'hooks', narrowed ?? json);
    // In a file that Forge has not been in, such entries are the user's, and outlast an uninstall.
    const theirs = hasOwnHooks(this.text ?? '') ? {} : alreadyPresent(this.text ?? '', SERVER_SETTINGS);
    return step.action === 'keep' ? step : { ...step, empties: { ...withHooks.empties, ...empties, ...theirs } };
  }

  /** Allows the search of this project in the place of the search of all. */
  narrowingAllowance(): Step {
    const { json } = addEntries(this.text, [ALLOWED]);
    return this.gaining('MCP settings', removeEntries(json, [ALLOWED_ACROSS_PROJECTS], {}) ?? json);
  }

  removing(empties: EmptyContainers): Step {
    if (!this.text || !hasOwnHooks(this.text)) return this.losing('hooks', this.text);
    const json = removeEntries(this.text, [ALLOWED_ACROSS_PROJECTS, ...SERVER_SETTINGS], empties);
    return this.losing('hooks', json && removeHooks(json, empties));
  }
}

/** The team's file belongs to the checkout in use. */
export function sharedSettingsPath(place: Place): string {
  return join(place.checkout, '.claude', 'settings.json');
}

/** The main checkout's local file is the one that also loads in subfolders and worktrees. */
export function localSettingsPath(place: Place): string {
  return join(mainCheckout(place), '.claude', 'settings.local.json');
}

/** A bare repository has none, so there it is the checkout in use. */
export function mainCheckout(place: Place): string {
  return existsSync(join(place.root, '.git')) ? place.root : place.checkout;
}

export function namesLauncher(path: string): boolean {
  return peek(path).includes('launcher.cjs');
}

/** With no record, assumes the set-up that touches no tracked file, unless that file has the hooks. */
export function isLocalOnly(place: Place): boolean {
  const installed = readState(place)?.hooks;
  return installed ? installed === 'local' : !namesLauncher(sharedSettingsPath(place));
}
