// Lets uninstall restore a client's folder exactly: init saves in state.json what it found there.
import { existsSync, rmdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { listFileNames } from '../../lib/files/files';
import type { Place } from '../../workspace/locate';
import { type EmptyContainers, readState, updateState } from '../../workspace/state';
import type { Step } from '../../workspace/step';

export type InstallStep = Step & { empties?: EmptyContainers };

/** A host's keys in state.json. */
interface StateKeys {
  scope: 'hooks' | 'codex';
  madeFolder: 'madeClaudeFolder' | 'madeCodexFolder';
}

/** A shared install stays shared when init is run again with `--local`. */
export function saveStateFirst(place: Place, keys: StateKeys, local: boolean, { empties, ...step }: InstallStep): Step {
  const run = () => {
    const state = readState(place);
    const scope = local && state?.[keys.scope] !== 'shared' ? 'local' : 'shared';
    const name = basename(step.path);
    if (step.action !== 'keep' || state?.[keys.scope] !== scope) {
      updateState(place, {
        [keys.scope]: scope,
        [keys.madeFolder]: state?.[keys.madeFolder] || !existsSync(dirname(step.path)),
        empties: { ...state?.empties, [name]: { ...empties, ...state?.empties?.[name] } },
      });
    }
    step.run();
  };
  return { ...step, run };
}

export function removeEmptyFoldersAfter(step: Step, folders: string[]): Step {
  const run = () => {
    step.run();
    for (const folder of folders) if (existsSync(folder) && listFileNames(folder).length === 0) rmdirSync(folder);
  };
  return { ...step, run };
}
