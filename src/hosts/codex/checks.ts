// Doctor's checks of the set-up for Codex.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { Curable, Improvable } from '../../lib/curable';
import { Refusal } from '../../lib/errors';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import { ConfigFile } from '../settings/config-file';
import { mainCheckout, readOrEmpty } from '../settings/files';
import { findHookPosition, findMissingHooks, upgradeHooks } from '../settings/hooks';
import { NAME_TAKEN, needsSh } from '../settings/server';
import { SERVER_PATH } from './config-toml';
import { HOOKS_FORMAT, listCodexHooks } from './hooks';
import { codexConfigPath, codexHooksPath, findServerEntry, planInstall, readConfig, userConfigPath } from './install';

function installAgain(place: Place): string {
  for (const step of planInstall(place, { local: readState(place)?.codex === 'local' })) step.run();
  return "added what was missing from Codex's files";
}

function makeMissingError(place: Place, message: string): Curable {
  return new Curable(message, () => installAgain(place));
}

export function checkHooks(place: Place): string {
  for (const path of [codexConfigPath(place.checkout), userConfigPath()]) {
    const readSetting = readConfig(path);
    const flag = ['hooks', 'codex_hooks'].find((name) => readSetting('features', name) !== undefined);
    if (flag && readSetting('features', flag) === false)
      throw new Refusal(`features.${flag} is false in ${path}`, 'Remove that setting.');
    if (flag) break;
  }
  const { text = '' } = new ConfigFile(codexHooksPath(place), HOOKS_FORMAT);
  if (findMissingHooks(text, listCodexHooks()).length > 0)
    throw makeMissingError(place, 'hooks are missing from .codex/hooks.json');
  if (!existsSync(dirname(codexConfigPath(place.checkout))))
    throw makeMissingError(place, 'this worktree has no .codex/, so Codex runs no hooks in it');
  if (upgradeHooks(text, listCodexHooks()) !== text)
    throw new Improvable('installed, but with no commands for Windows', () => installAgain(place));
  return 'installed in .codex/hooks.json';
}

export function checkServer(place: Place): string {
  const entry = findServerEntry(codexConfigPath(place.checkout));
  if (!entry) throw makeMissingError(place, 'the server is missing from .codex/config.toml');
  if (entry.owner === 'other') return NAME_TAKEN;
  if (needsSh(readConfig(codexConfigPath(place.checkout))(...SERVER_PATH)))
    throw new Improvable('registered, but with a command that needs sh', () => installAgain(place));
  const isOff = readConfig(entry.path)(...SERVER_PATH, 'enabled') === false;
  return `registered in ${relative(place.checkout, entry.path)}${isOff ? ', and switched off' : ''}`;
}

/** Trust is the user's to give, in Codex, so there is no fix. Only Codex knows whether a saved hash is current. */
export function checkTrust(place: Place): string {
  const readSetting = readConfig(userConfigPath());
  // Codex may have saved a path with or without its links resolved.
  const listSpellings = (path: string) => (existsSync(path) ? [path, realpathSync(path)] : []);
  const level = [place.checkout, mainCheckout(place)]
    .flatMap(listSpellings)
    .map((folder) => readSetting('projects', folder, 'trust_level'))
    .find(Boolean);
  if (level !== 'trusted')
    throw new Refusal(
      'Codex does not trust this project yet',
      'Start `codex` here, and trust the folder and its hooks.',
    );
  const path = codexHooksPath(place);
  const json = readOrEmpty(path);
  const skipped = listCodexHooks().filter((hook) => {
    const snakeCaseEvent = hook.event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
    const key = [snakeCaseEvent, ...(findHookPosition(json, hook) ?? [])].join(':');
    const readSaved = (name: string) =>
      listSpellings(path).map((file) => readSetting('hooks', 'state', `${file}:${key}`, name));
    return !readSaved('trusted_hash').some(Boolean) || readSaved('enabled').includes(false);
  });
  if (skipped.length === 0) return 'Codex has the project and the hooks on record as trusted';
  throw new Refusal(
    `Codex skips hooks that are untrusted or switched off: ${skipped.map(({ event }) => event).join(', ')}`,
    "Run /hooks in Codex, and trust Forge's.",
  );
}
