import { dirname, join, relative } from 'node:path';
import { Refusal } from '../../lib/errors';
import { planGitExclusion, planGitExclusionRemoval, refuseIfTracked } from '../../workspace/git-exclude';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import { keepFile, type Step } from '../../workspace/step';
import type { InstallOptions, UninstallOptions, UninstallPlan } from '../host';
import { ConfigFile, type FileFormat } from '../settings/config-file';
import { mainCheckout, mentionsLauncher, refuseIfFile } from '../settings/files';
import { addHooks, hasForgeHooks, removeHooks, upgradeHooks } from '../settings/hooks';
import { identifyServerOwner, NAME_TAKEN, needsSh, type ServerOwner } from '../settings/server';
import { type InstallStep, removeEmptyFoldersAfter, saveStateFirst } from '../settings/steps';
import { addServer, CONFIG_FORMAT, parseConfig, removeServer, SERVER_PATH, upgradeServer } from './config-toml';
import { HOOKS_FORMAT, listCodexHooks } from './hooks';
import { codexHome } from './session-files';

const STATE_KEYS = { scope: 'codex', madeFolder: 'madeCodexFolder' } as const;

/** In a worktree Codex takes the main checkout's hooks, and only if the worktree has a `.codex/` too. */
export const codexHooksPath = (place: Place) => join(mainCheckout(place), '.codex', 'hooks.json');
export const codexConfigPath = (checkout: string) => join(checkout, '.codex', 'config.toml');
const codexPaths = (place: Place) => [codexHooksPath(place), codexConfigPath(place.checkout)];

const configPaths = (place: Place) => [...new Set([mainCheckout(place), place.checkout])].map(codexConfigPath);

export function userConfigPath(): string {
  return join(codexHome(), 'config.toml');
}

export function readConfig(path: string): ReturnType<typeof parseConfig> {
  return parseConfig(new ConfigFile(path, CONFIG_FORMAT).text ?? '');
}

/** Codex merges the user's entry and the project's key by key, so Forge adds none if either has the name. */
export function findServerEntry(path: string): { path: string; owner: ServerOwner } | undefined {
  for (const file of [path, userConfigPath()]) {
    const owner = identifyServerOwner(readConfig(file)(...SERVER_PATH));
    if (owner) return { path: file, owner };
  }
  return undefined;
}

export function planInstall(place: Place, { local }: Pick<InstallOptions, 'local'>): Step[] {
  for (const path of configPaths(place)) refuseIfFile(dirname(path));
  const steps = [planHooks(place), ...configPaths(place).map(planServer)];
  if (local) for (const { path, action } of steps) if (action !== 'keep') refuseIfTracked(path);
  const staysLocal = local && readState(place)?.codex !== 'shared';
  return [
    ...steps.map((step) => saveStateFirst(place, STATE_KEYS, local, step)),
    ...(staysLocal ? planGitExclusion : planGitExclusionRemoval)(place, codexPaths(place)),
  ];
}

function planHooks(place: Place): InstallStep {
  const file = new ConfigFile(codexHooksPath(place), HOOKS_FORMAT);
  const { json, empties } = addHooks(file.text, listCodexHooks());
  return { ...file.planAdd('hooks', upgradeHooks(json, listCodexHooks())), empties };
}

function planServer(path: string): InstallStep {
  const existing = findServerEntry(path);
  const file = new ConfigFile(path, CONFIG_FORMAT);
  if (needsSh(readConfig(path)(...SERVER_PATH))) return file.planAdd('MCP server', upgradeServer(file.text ?? ''));
  if (existing) return keepFile(existing.path, existing.owner === 'other' ? NAME_TAKEN : 'MCP server already present');
  const added = addServer(file.text);
  if (added) return { ...file.planAdd('MCP server', added.toml), empties: added.empties };
  throw new Refusal(
    `mcp_servers in ${relative('.', path)} is written as one value, which nothing can be added to`,
    'Give each server a table of its own, as [mcp_servers.name], and try again.',
  );
}

export function planUninstall(place: Place, { wasLocalOnly }: UninstallOptions): UninstallPlan {
  const isSomebodyElses = wasLocalOnly && !readState(place)?.codex;
  return {
    steps: isSomebodyElses ? [] : planRemovals(place),
    excludedPaths: codexPaths(place),
    stateChanges: { codex: undefined, madeCodexFolder: undefined },
  };
}

/** Only files that mention the launcher are opened, so an invalid one that Forge never edited does not stop it. */
function planRemovals(place: Place): Step[] {
  const { empties, madeCodexFolder } = readState(place) ?? {};
  const openFiles = (paths: string[], format: FileFormat) =>
    paths.filter(mentionsLauncher).map((path) => new ConfigFile(path, format));
  const hooksPaths = configPaths(place).map((path) => join(dirname(path), 'hooks.json'));
  const steps = [
    ...openFiles(hooksPaths, HOOKS_FORMAT)
      .filter(({ text }) => hasForgeHooks(text ?? ''))
      .map((file) => file.planRemove('hooks', removeHooks(file.text ?? '', empties?.[file.name] ?? {}))),
    ...openFiles(configPaths(place), CONFIG_FORMAT)
      .filter(({ text }) => identifyServerOwner(parseConfig(text ?? '')(...SERVER_PATH)) === 'forge')
      .map((file) => file.planRemove('MCP server', removeServer(file.text ?? '', empties?.[file.name] ?? {}))),
  ];
  return steps.map((step) => removeEmptyFoldersAfter(step, madeCodexFolder ? [dirname(step.path)] : []));
}
