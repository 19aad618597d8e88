import { existsSync, rmdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { Refusal } from '../../lib/errors';
import { listFileNames } from '../../lib/files/files';
import { planGitExclusion, planGitExclusionRemoval, refuseIfTracked } from '../../workspace/git-exclude';
import { homeFolder, type Place } from '../../workspace/locate';
import { type EmptyContainers, readState, updateState } from '../../workspace/state';
import { keepFile, type Step } from '../../workspace/step';
import { NAME_TAKEN } from '../claude/server';
import { holderOfServer } from '../claude/server-entries';
import { mainCheckout, namesLauncher } from '../claude/settings-file';
import { ConfigFile, type Format } from '../settings/config-file';
import { addHooks, hasOwnHooks, removeHooks } from '../settings/hooks';
import { addServer, configProblem, configReader, removeServer, SERVER_PATH } from './config-toml';
import { codexHooks, hooksProblem } from './hooks';

export const HOOKS_FORMAT: Format = { outcome: 'Codex ignores such a file', accepts: [], problemIn: hooksProblem };
const CONFIG_FORMAT: Format = {
  outcome: 'Codex cannot load such a file',
  accepts: ['a BOM'],
  problemIn: configProblem,
};

/** In a worktree Codex takes the main checkout's hooks, and only if the worktree has a `.codex/` too. */
export const codexHooksPath = (place: Place) => join(mainCheckout(place), '.codex', 'hooks.json');
export const codexConfigPath = (checkout: string) => join(checkout, '.codex', 'config.toml');
export const codexPaths = (place: Place) => [codexHooksPath(place), codexConfigPath(place.checkout)];

const configPaths = (place: Place) => [...new Set([mainCheckout(place), place.checkout])].map(codexConfigPath);

export function userConfigPath(): string {
  return join(process.env.CODEX_HOME || join(homeFolder(), '.codex'), 'config.toml');
}

export function readConfig(path: string): ReturnType<typeof configReader> {
  return configReader(new ConfigFile(path, CONFIG_FORMAT).text ?? '');
}

/** Codex merges the user's entry and the project's key by key, so a name that either has is left to it. */
export function serverHolder(path: string): { path: string; holder: 'forge' | 'other' } | undefined {
  for (const file of [path, userConfigPath()]) {
    const holder = holderOfServer(readConfig(file)(...SERVER_PATH));
    if (holder) return { path: file, holder };
  }
  return undefined;
}

export function codexSteps(place: Place, local: boolean): Step[] {
  for (const folder of configPaths(place).map(dirname)) {
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
      throw new Refusal(`${relative('.', folder)} is a file, not a folder`, 'Move it away and try again.');
  }
  const steps = [addingHooks(place), ...configPaths(place).map(addingServer)];
  if (local) for (const { path, action } of steps) if (action !== 'keep') refuseIfTracked(path);
  const codex = local && readState(place)?.codex !== 'shared' ? 'local' : 'shared';
  const recording = ({ empties, ...step }: Step & { empties?: EmptyContainers }, name: string) => {
    const run = () => {
      const state = readState(place);
      const madeCodexFolder = state?.madeCodexFolder || !existsSync(dirname(step.path));
      const recorded = { ...state?.empties, [name]: { ...empties, ...state?.empties?.[name] } };
      if (step.action !== 'keep' || state?.codex !== codex)
        updateState(place, { codex, madeCodexFolder, empties: recorded });
      step.run();
    };
    return { ...step, run };
  };
  return [
    ...steps.map((step) => recording(step, basename(step.path))),
    ...(codex === 'local' ? planGitExclusion : planGitExclusionRemoval)(place, codexPaths(place)),
  ];
}

function addingHooks(place: Place): Step & { empties: EmptyContainers } {
  const file = new ConfigFile(codexHooksPath(place), HOOKS_FORMAT);
  const { json, empties } = addHooks(file.text, codexHooks());
  return { ...file.gaining('hooks', json), empties };
}

function addingServer(path: string): Step & { empties?: EmptyContainers } {
  const held = serverHolder(path);
  if (held) return keepFile(held.path, held.holder === 'other' ? NAME_TAKEN : 'MCP server already present');
  const file = new ConfigFile(path, CONFIG_FORMAT);
  const added = addServer(file.text);
  if (added) return { ...file.gaining('MCP server', added.toml), empties: added.empties };
  throw new Refusal(
    `mcp_servers in ${relative('.', path)} is written as one value, which nothing can be added to`,
    'Give each server a table of its own, as [mcp_servers.name], and try again.',
  );
}

/** Only files that name the launcher are opened, so a broken one that Forge has never been in stops nothing. */
export function codexRemovalSteps(place: Place): Step[] {
  const { empties, madeCodexFolder } = readState(place) ?? {};
  const opened = (paths: string[], format: Format) =>
    paths.filter(namesLauncher).map((path) => new ConfigFile(path, format));
  const hooksPaths = configPaths(place).map((path) => join(dirname(path), 'hooks.json'));
  const steps = [
    ...opened(hooksPaths, HOOKS_FORMAT)
      .filter(({ text }) => hasOwnHooks(text ?? ''))
      .map((file) => file.losing('hooks', removeHooks(file.text ?? '', empties?.[file.name] ?? {}))),
    ...opened(configPaths(place), CONFIG_FORMAT)
      .filter(({ text }) => holderOfServer(configReader(text ?? '')(...SERVER_PATH)) === 'forge')
      .map((file) => file.losing('MCP server', removeServer(file.text ?? '', empties?.[file.name] ?? {}))),
  ];
  return steps.map((step) => {
    const run = () => {
      step.run();
      if (madeCodexFolder && listFileNames(dirname(step.path)).length === 0) rmdirSync(dirname(step.path));
    };
    return { ...step, run };
  });
}
