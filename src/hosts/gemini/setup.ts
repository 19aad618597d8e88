import type { HostSetup } from '../host';
import { setUpWithFiles } from '../settings/installs';
import { checkHooks, checkServer, checkTrust, readUserFile } from './checks';
import { SETTINGS_FILE, userSettingsPath } from './folders';
import { findServerOwner, planAdd, planRemove } from './settings';

const files = setUpWithFiles('gemini', [
  {
    name: SETTINGS_FILE,
    planAdd: (path) => planAdd(path, findServerOwner(readUserFile(userSettingsPath()))),
    planRemove,
  },
]);

export const geminiSetup: HostSetup = {
  ...files,
  usesLauncher: true,
  whyNoGuard: "Forge's guard has no hook for Gemini CLI",
  checks: {
    'gemini hooks': (place) => checkHooks(place, files),
    'gemini server': (place) => checkServer(place, files),
    'gemini trust': checkTrust,
  },
};
