import { basename, dirname } from 'node:path';
import { SETUPS } from '../../hosts/setups';
import { askGit } from '../../workspace/git';
import { planGitExclusionRemoval } from '../../workspace/git-exclude';
import { findPlace } from '../../workspace/locate';
import { readState, updateState } from '../../workspace/state';
import { keepFile, type Step } from '../../workspace/step';
import { planModelRemoval } from '../model/choose-provider';
import { choosePlaceForInit } from './init';

/** With `local`, the team's files stay as they are, and Forge is turned off for this user alone. */
export function planUninstall(cwd: string, local: boolean): Step[] {
  const withMemory = findPlace(cwd);
  // A teammate's clone has the hooks and no memory.
  const place = withMemory ?? choosePlaceForInit(cwd);
  const state = readState(place);
  const scopes = Object.values(SETUPS).map((setup) => setup.installedScope(state));
  const wasLocalOnly = scopes.includes('local') && !scopes.includes('shared');
  const plans = Object.values(SETUPS).map((setup) => setup.planUninstall(place, { local, wasLocalOnly }));
  const saveUninstall = () => {
    const hostChanges = Object.assign({}, ...plans.map(({ stateChanges }) => stateChanges));
    updateState(place, { ...hostChanges, installs: undefined, empties: undefined, off: local || state?.off });
  };
  const remarks = local
    ? ['Forge is off for you until `forge init`']
    : plans.flatMap((plan) => plan.stillCapturing ?? []);
  const outcome = ['the memory stays', ...remarks].join(', and ');
  const excludedPaths = plans.flatMap((plan) => plan.excludedPaths);
  // Two hosts may read one file, such as .mcp.json, and its entry is taken out once.
  const edits = plans
    .flatMap(({ steps }) => steps)
    .filter((step, index, all) => all.findIndex(({ path }) => path === step.path) === index);
  return [
    ...edits.filter(({ path }) => !(local && isCommittedWithForge(path))),
    ...planGitExclusionRemoval(place, excludedPaths),
    ...planModelRemoval(place),
    ...(withMemory ? [{ ...keepFile(place.folder, outcome), run: saveUninstall }] : []),
  ];
}

/** The files that these steps would change, and that git holds with Forge in them, so that the team would lose it. */
export function findTeamFiles(steps: Step[]): string[] {
  return steps.filter(({ action, path }) => action !== 'keep' && isCommittedWithForge(path)).map(({ path }) => path);
}

function isCommittedWithForge(path: string): boolean {
  return Boolean(askGit(dirname(path), 'grep', '--cached', '-lF', 'launcher.cjs', '--', basename(path)));
}
