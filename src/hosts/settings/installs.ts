// Installs and uninstalls any host's files in the project. What uninstall needs is saved under `installs` in state.json.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isTracked, planGitExclusion, planGitExclusionRemoval, refuseIfTracked } from '../../workspace/git-exclude';
import type { Place } from '../../workspace/locate';
import { type EmptyContainers, readState, updateState } from '../../workspace/state';
import type { Step } from '../../workspace/step';
import type { HostSetup } from '../host';
import { mentionsLauncher, refuseIfFile } from './files';
import { type InstallStep, removeEmptyFoldersAfter } from './steps';

/** One of the files in the checkout that init writes for a host. */
export interface HostFile {
  /** From the top of the checkout, with forward slashes. */
  name: string;
  /** Undefined if the client does not read the file in this project. */
  planAdd(path: string, place: Place, local: boolean): InstallStep | undefined;
  /** Called only for a file that mentions the launcher, so an invalid one that Forge never edited is not opened. */
  planRemove(path: string, empties: EmptyContainers): Step;
}

type FileSetup = Pick<HostSetup, 'installedScope' | 'hasHookFiles' | 'planInstall' | 'planUninstall'>;

/** The part of a set-up that is the same for every host. The first of `files` holds the hooks. */
export function setUpWithFiles(host: string, files: [HostFile, ...HostFile[]]): FileSetup {
  const locate = (place: Place, { name }: HostFile) => join(place.checkout, name);
  return {
    installedScope: (state) => state?.installs?.[host]?.scope,
    // After an uninstall, hooks that are left in the team's file do nothing.
    hasHookFiles: (place) => readState(place)?.hooks !== 'removed' && mentionsLauncher(locate(place, files[0])),

    planInstall(place, { local }) {
      // A shared install stays shared when init is run again with `--local`.
      const scope = local && readState(place)?.installs?.[host]?.scope !== 'shared' ? 'local' : 'shared';
      const steps = files.flatMap((file) => {
        for (const folder of listFolders(file.name)) refuseIfFile(join(place.checkout, folder));
        const planned = file.planAdd(locate(place, file), place, local);
        if (!planned) return [];
        const { empties, ...step } = planned;
        if (local && step.action !== 'keep') refuseIfTracked(step.path);
        const run = () => {
          saveInstall(place, host, scope, file.name, empties);
          step.run();
        };
        return { ...step, run };
      });
      const paths = steps.filter(({ action }) => scope === 'shared' || action !== 'keep').map(({ path }) => path);
      return [...steps, ...(scope === 'local' ? planGitExclusion : planGitExclusionRemoval)(place, paths)];
    },

    planUninstall(place, { wasLocalOnly }) {
      const install = readState(place)?.installs?.[host];
      const isSomebodyElses = (path: string) => (install ? install.scope === 'local' && isTracked(path) : wasLocalOnly);
      const madeFolders = (install?.madeFolders ?? []).map((folder) => join(place.checkout, folder));
      const steps = files
        .filter((file) => mentionsLauncher(locate(place, file)) && !isSomebodyElses(locate(place, file)))
        .map((file) => file.planRemove(locate(place, file), install?.empties[file.name] ?? {}))
        .map((step) => removeEmptyFoldersAfter(step, madeFolders));
      return { steps, excludedPaths: files.map((file) => locate(place, file)) };
    },
  };
}

function saveInstall(place: Place, host: string, scope: 'shared' | 'local', name: string, found?: EmptyContainers) {
  const { installs } = readState(place) ?? {};
  const saved = installs?.[host];
  const missingFolders = listFolders(name).filter((folder) => !existsSync(join(place.checkout, folder)));
  const install = {
    scope,
    madeFolders: [...new Set([...missingFolders, ...(saved?.madeFolders ?? [])])],
    empties: { ...saved?.empties, [name]: { ...found, ...saved?.empties[name] } },
  };
  updateState(place, { installs: { ...installs, [host]: install } });
}

/** The folders in a relative path, innermost first. */
function listFolders(name: string): string[] {
  const folder = dirname(name);
  return folder === '.' ? [] : [folder, ...listFolders(folder)];
}
