import { dirname, join } from 'node:path';
import { Refusal } from '../../lib/errors';
import { pathWithin } from '../../lib/files/files';
import { resolveLinks } from '../../lib/files/links';
import { asObject } from '../../lib/text/json';
import { JsonDocument } from '../../lib/text/json-document';
import type { Place } from '../../workspace/locate';
import { type Installer, makeMissingError } from '../settings/file-checks';
import { readOrEmpty } from '../settings/files';
import { findMissingHooks } from '../settings/hooks';
import { NAME_TAKEN } from '../settings/server';
import { SETTINGS_FILE, userFolder, userSettingsPath } from './folders';
import { findServerOwner, HOOK_NAME, HOOKS, readSettings } from './settings';

/** The user's files are only looked into, so one that is invalid stops nothing. */
export const readUserFile = (path: string) => new JsonDocument(readOrEmpty(path));

export function checkHooks(place: Place, setup: Installer): string {
  const path = join(place.checkout, SETTINGS_FILE);
  const settings = readSettings(path);
  const scopes = [
    { path, settings },
    { path: userSettingsPath(), settings: readUserFile(userSettingsPath()) },
  ];
  const deciding = scopes.find((scope) => scope.settings.valueAt(['hooksConfig', 'enabled']) !== undefined);
  if (deciding?.settings.valueAt(['hooksConfig', 'enabled']) === false)
    throw new Refusal(`hooksConfig.enabled is false in ${deciding.path}`, 'Remove that setting.');
  const disabling = scopes.find((scope) =>
    [scope.settings.valueAt(['hooksConfig', 'disabled'])].flat().includes(HOOK_NAME),
  );
  if (disabling)
    throw new Refusal(
      `Forge's hooks are switched off in ${disabling.path}`,
      `Run /hooks enable ${HOOK_NAME} in Gemini CLI.`,
    );
  if (findMissingHooks(settings.text, HOOKS).length > 0)
    throw makeMissingError(place, setup, `hooks are missing from ${SETTINGS_FILE}`);
  return `installed in ${SETTINGS_FILE}`;
}

export function checkServer(place: Place, setup: Installer): string {
  const projectOwner = findServerOwner(readSettings(join(place.checkout, SETTINGS_FILE)));
  const owner = projectOwner ?? findServerOwner(readUserFile(userSettingsPath()));
  if (!owner) throw makeMissingError(place, setup, `the server is missing from ${SETTINGS_FILE}`);
  return owner === 'other' ? NAME_TAKEN : `registered in ${projectOwner ? SETTINGS_FILE : userSettingsPath()}`;
}

/** Trust is the user's to give, in Gemini CLI, so there is no fix. Until it has asked them, nothing is wrong. */
export function checkTrust(place: Place): string {
  if (process.env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return 'GEMINI_CLI_TRUST_WORKSPACE trusts every folder';
  if (readUserFile(userSettingsPath()).valueAt(['security', 'folderTrust', 'enabled']) === false)
    return 'folder trust is switched off';
  const path = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(userFolder(), 'trustedFolders.json');
  const covers = ([folder, level]: [string, unknown]) =>
    pathWithin([resolveLinks(level === 'TRUST_PARENT' ? dirname(folder) : folder)], resolveLinks(place.checkout)) !==
    undefined;
  // The rule with the longest path decides.
  const [rule] = Object.entries(asObject(readUserFile(path).valueAt([])) ?? {})
    .filter(covers)
    .sort(([a], [b]) => b.length - a.length);
  if (!rule) return 'not on record: Gemini CLI runs no hooks here until you trust the folder when it asks';
  if (rule[1] !== 'DO_NOT_TRUST') return 'Gemini CLI has the folder on record as trusted';
  throw new Refusal(
    'Gemini CLI does not trust this folder, so it runs no hooks here',
    'Start `gemini` here, and trust the folder with /permissions.',
  );
}
