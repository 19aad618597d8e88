import { readState, stateFile, updateState } from '../../workspace/state';
import type { HostSetup } from '../host';
import { mentionsLauncher } from '../settings/files';
import { checkHooks, checkPlugin, checkServer } from './checks';
import { planHookInstall, planUninstall } from './install';
import { hasInitServer, planServerRegistration } from './server';
import { settingsPaths } from './settings';
import { checkSkill, planSkillInstall } from './skill';

export const claudeSetup: HostSetup = {
  usesLauncher: true,
  installedScope: (state) => (state?.hooks === 'removed' ? undefined : state?.hooks),
  hasHookFiles: (place) => settingsPaths(place).some(mentionsLauncher),
  planInstall: (place, options) => [
    ...planHookInstall(place, options),
    planServerRegistration(place, options.local),
    ...planSkillInstall(place, options.local),
  ],
  planUninstall,
  checks: { hooks: checkHooks, 'mcp server': checkServer, skill: checkSkill },
};

/** The plugin is installed in the client, so Forge only saves that the user chose it. */
export const pluginSetup: HostSetup = {
  usesLauncher: false,
  whyNoGuard: "the plugin's hooks are fixed",
  installedScope: (state) => state?.plugin && 'user',
  hasHookFiles: () => false,
  planInstall(place) {
    const state = readState(place);
    if (state?.plugin) return [];
    const run = () => updateState(place, { plugin: {} });
    return [{ path: stateFile(place), action: state ? 'update' : 'create', note: 'the plugin brings the hooks', run }];
  },
  planUninstall: (place) => ({
    steps: [],
    excludedPaths: [],
    stillCapturing: readState(place)?.plugin && 'the plugin feeds it until you turn that off',
  }),
  checks: { plugin: checkPlugin },
  hasDuplicateServer: hasInitServer,
};
