import { readState } from '../../workspace/state';
import type { HostSetup } from '../host';
import { mentionsLauncher } from '../settings/files';
import { checkHooks, checkServer, checkTrust } from './checks';
import { codexHooksPath, planInstall, planUninstall } from './install';

export const codexSetup: HostSetup = {
  usesLauncher: true,
  whyNoGuard: 'Codex does not let a hook ask the user',
  installedScope: (state) => state?.codex,
  // After an uninstall, hooks that are left in the team's file do nothing.
  hasHookFiles: (place) => readState(place)?.hooks !== 'removed' && mentionsLauncher(codexHooksPath(place)),
  planInstall,
  planUninstall,
  checks: { 'codex hooks': checkHooks, 'codex server': checkServer, 'codex trust': checkTrust },
};
