// Doctor's checks of the set-up for Codex.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { Curable } from '../../lib/curable';
import { Refusal } from '../../lib/errors';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import { NAME_TAKEN } from '../claude/server';
import { mainCheckout } from '../claude/settings-file';
import { ConfigFile, peek } from '../settings/config-file';
import { missingHooks, positionOf } from '../settings/hooks';
import { SERVER_PATH } from './config-toml';
import { codexHooks } from './hooks';
import {
  codexConfigPath,
  codexHooksPath,
  codexSteps,
  HOOKS_FORMAT,
  readConfig,
  serverHolder,
  userConfigPath,
} from './install';

export const CODEX_CHECKS = { 'codex hooks': checkHooks, 'codex server': checkServer, 'codex trust': checkTrust };

function missing(place: Place, message: string): Curable {
  return new Curable(message, () => {
    for (const step of codexSteps(place, readState(place)?.codex === 'local')) step.run();
    return "added what was missing from Codex's files";
  });
}

function checkHooks(place: Place): string {
  for (const path of [codexConfigPath(place.checkout), userConfigPath()]) {
    const setting = readConfig(path);
    const flag = ['hooks', 'codex_hooks'].find((name) => setting('features', name) !== undefined);
    if (flag && setting('features', flag) === false)
      throw new Refusal(`features.${flag} is false in ${path}`, 'Remove that setting.');
    if (flag) break;
  }
  const { text } = new ConfigFile(codexHooksPath(place), HOOKS_FORMAT);
  if (missingHooks(text ?? '', codexHooks()).length > 0)
    throw missing(place, 'hooks are missing from .codex/hooks.json');
  if (!existsSync(dirname(codexConfigPath(place.checkout))))
    throw missing(place, 'this worktree has no .codex/, so Codex runs no hooks in it');
  return 'installed in .codex/hooks.json';
}

function checkServer(place: Place): string {
  const held = serverHolder(codexConfigPath(place.checkout));
  if (!held) throw missing(place, 'the server is missing from .codex/config.toml');
  if (held.holder === 'other') return NAME_TAKEN;
  const isOff = readConfig(held.path)(...SERVER_PATH, 'enabled') === false;
  return `registered in ${relative(place.checkout, held.path)}${isOff ? ', and switched off' : ''}`;
}

/** Trust is the user's to give, in Codex, so there is no fix. Whether a recorded hash is current only Codex knows. */
function checkTrust(place: Place): string {
  const setting = readConfig(userConfigPath());
  const spellings = (path: string) => (existsSync(path) ? [path, realpathSync(path)] : []);
  const level = [place.checkout, mainCheckout(place)]
    .flatMap(spellings)
    .map((folder) => setting('projects', folder, 'trust_level'))
    .find(Boolean);
  if (level !== 'trusted')
    throw new Refusal(
      'Codex does not trust this project yet',
      'Start `codex` here, and trust the folder and its hooks.',
    );
  const path = codexHooksPath(place);
  const json = peek(path);
  const idle = codexHooks().filter((hook) => {
    const key = [hook.event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase(), ...(positionOf(json, hook) ?? [])].join(':');
    const recorded = (name: string) => spellings(path).map((file) => setting('hooks', 'state', `${file}:${key}`, name));
    return !recorded('trusted_hash').some(Boolean) || recorded('enabled').includes(false);
  });
  if (idle.length === 0) return 'Codex has the project and the hooks on record as trusted';
  throw new Refusal(
    `Codex skips hooks that are untrusted or switched off: ${idle.map(({ event }) => event).join(', ')}`,
    "Run /hooks in Codex, and trust Forge's.",
  );
}
