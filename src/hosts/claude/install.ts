// Plans the edits of Claude Code's settings files.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { planGitExclusion, refuseIfTracked } from '../../workspace/git-exclude';
import type { Place } from '../../workspace/locate';
import { type EmptyContainers, readState } from '../../workspace/state';
import type { Step } from '../../workspace/step';
import type { InstallOptions, UninstallOptions, UninstallPlan } from '../host';
import type { ConfigFile } from '../settings/config-file';
import { addEntries, type Entry, markUserEntries, removeEntries } from '../settings/entries';
import { readOrEmpty } from '../settings/files';
import { addHooks, type Hook, hasForgeHooks, listHooks, removeHooks, upgradeHooks } from '../settings/hooks';
import { type InstallStep, removeEmptyFoldersAfter, saveStateFirst } from '../settings/steps';
import { skillPath } from './chat';
import { listServerSettings, planServerRemoval } from './server';
import { ALLOW_ALL_PROJECTS_SEARCH, ALLOW_SEARCH, SERVER_SETTINGS } from './server-entries';
import { localSettingsPath, openSettings, settingsPaths, sharedSettingsPath } from './settings';
import { planSkillRemoval } from './skill';

const STATE_KEYS = { scope: 'hooks', madeFolder: 'madeClaudeFolder' } as const;

export function planHookInstall(place: Place, { local, guard }: InstallOptions): Step[] {
  if (local) refuseIfTracked(localSettingsPath(place));
  const untouchedJson = local ? readOrEmpty(sharedSettingsPath(place)) : '';
  const steps = (local ? [localSettingsPath(place)] : settingsPaths(place))
    .map((path) => planAdditions(openSettings(path), listHooks(guard), listServerSettings(place, local), untouchedJson))
    .map((step) => saveStateFirst(place, STATE_KEYS, local, step));
  return [...steps, ...planGitExclusion(place, [localSettingsPath(place)])];
}

/** `untouchedJson` is the team's file, if this install leaves it as it is. */
function planAdditions(file: ConfigFile, hooks: Hook[], entries: Entry[], untouchedJson: string): InstallStep {
  const withHooks = addHooks(file.text, hooks);
  const { json, empties } = addEntries(upgradeHooks(withHooks.json, listHooks(true), untouchedJson), entries);
  const narrowed = entries.includes(ALLOW_SEARCH) ? disallowAllProjectsSearch(json) : json;
  const step = file.planAdd(entries.length > 0 ? 'hooks and MCP settings' : 'hooks', narrowed);
  // In a file without Forge's hooks, such entries are the user's own, and uninstall must leave them.
  const userEntries = hasForgeHooks(file.text ?? '') ? {} : markUserEntries(file.text ?? '', SERVER_SETTINGS);
  return { ...step, empties: { ...withHooks.empties, ...empties, ...userEntries } };
}

/** Allows the search of this project in the place of the search of all projects. */
export function planNarrowerAllowance(file: ConfigFile): Step {
  return file.planAdd('MCP settings', disallowAllProjectsSearch(addEntries(file.text, [ALLOW_SEARCH]).json));
}

function disallowAllProjectsSearch(json: string): string {
  return removeEntries(json, [ALLOW_ALL_PROJECTS_SEARCH], {}) ?? json;
}

export function planUninstall(place: Place, { local, wasLocalOnly }: UninstallOptions): UninstallPlan {
  const state = readState(place);
  const keepsShared = local || wasLocalOnly || state?.hooks === 'local';
  const paths = (keepsShared ? [localSettingsPath(place)] : settingsPaths(place)).filter((path) => existsSync(path));
  const madeFolders = state?.madeClaudeFolder ? paths.map((path) => dirname(path)) : [];
  const steps = [
    ...paths.map(openSettings).map((file) => planRemovals(file, state?.empties?.[file.name] ?? {})),
    ...planSkillRemoval(place, keepsShared),
  ].map((step) => removeEmptyFoldersAfter(step, madeFolders));
  return {
    steps: [...steps, ...planServerRemoval(place, keepsShared)],
    excludedPaths: [localSettingsPath(place), skillPath(place)],
    stateChanges: { hooks: 'removed', madeClaudeFolder: undefined },
  };
}

function planRemovals(file: ConfigFile, empties: EmptyContainers): Step {
  if (!file.text || !hasForgeHooks(file.text)) return file.planRemove('hooks', file.text);
  const json = removeEntries(file.text, [ALLOW_ALL_PROJECTS_SEARCH, ...SERVER_SETTINGS], empties);
  return file.planRemove('hooks', json && removeHooks(json, empties));
}
