import { Curable } from '../../lib/curable';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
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
    'gemini hooks': (place) => checkHooks(place, makeMissingError),
    'gemini server': (place) => checkServer(place, makeMissingError),
    'gemini trust': checkTrust,
  },
};

function makeMissingError(place: Place, message: string): Curable {
  return new Curable(message, () => {
    const local = files.installedScope(readState(place)) === 'local';
    for (const step of files.planInstall(place, { local, guard: false })) step.run();
    return `added what was missing from ${SETTINGS_FILE}`;
  });
}
