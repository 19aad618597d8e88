import { chmodSync, existsSync, mkdirSync, realpathSync, rmdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { withStore } from '../../facts/open/store';
import { registering, serverSettings, unregistering } from '../../hosts/claude/server';
import { localSettingsPath, SettingsFile, sharedSettingsPath } from '../../hosts/claude/settings-file';
import { addingSkill, removingSkill, skillPath } from '../../hosts/claude/skill';
import { codexPaths, codexRemovalSteps, codexSteps } from '../../hosts/codex/install';
import type { HostName } from '../../hosts/hosts';
import { wantedHooks } from '../../hosts/settings/hooks';
import { Refusal } from '../../lib/errors';
import { listFileNames } from '../../lib/files/files';
import { redact } from '../../lib/secrets/redact';
import { shorten, toOneLine } from '../../lib/text/display';
import { asFault, type Fault } from '../../store/faults';
import { saveProjectName } from '../../store/meta';
import { askGit } from '../../workspace/git';
import { planGitExclusion, planGitExclusionRemoval, refuseIfTracked } from '../../workspace/git-exclude';
import {
  checkUntracked,
  findPlace,
  findRefusedMemory,
  findRepository,
  forgeHome,
  homeFolder,
  intendedFolder,
  type Place,
  placeAt,
  plainFolder,
} from '../../workspace/locate';
import { databaseFile, nameOf } from '../../workspace/open';
import { planRuntimeInstall } from '../../workspace/runtime';
import { readState, type State, stateFile, updateState } from '../../workspace/state';
import { keepFile, type Step } from '../../workspace/step';
import { planModelRemoval } from '../model/choose-provider';
import { moveMemoryIfDue, takeMoveNotice } from '../upgrade/place';
import { listingSteps } from './project-list';

export interface InitOptions {
  name?: string;
  agent: HostName;
  /** Write nothing that git would track. */
  local: boolean;
  guard: boolean;
  dryRun: boolean;
  /** Keep searches from other projects out. Left as it is if not given. */
  private?: boolean;
  /** Ask the agent for notes. Left as it is if not given, and so is the next. */
  notes?: boolean;
  recallSize?: number;
}

/** `onFault` hears why the database cannot be opened yet; hooks keep turns for it until it can. */
export function planInit(cwd: string, options: InitOptions, onFault: (fault: Fault) => void): Step[] {
  const place = options.dryRun ? choosePlaceForInit(cwd) : moveMemoryIfDue(choosePlaceForInit(cwd));
  return [
    memoryStep(place, storableName(options.name), onFault),
    ...plainFolderSteps(place, options.dryRun),
    ...resumingSteps(place),
    ...hostSteps(place, options),
    ...briefSteps(place, options),
    ...listingSteps(place, options.private),
  ];
}

/** What has become of a `.forge/` in a repository, or is about to. */
function plainFolderSteps(place: Place, dryRun: boolean): Step[] {
  const [path, proper] = [plainFolder(place.root), intendedFolder(place.root)];
  const refused = findRefusedMemory(place.checkout);
  if (refused) return [keepFile(path, refused.message)];
  const isDue = place.folder !== proper && `the memory moves to ${relative(place.checkout, proper)}/`;
  const note = dryRun ? isDue : takeMoveNotice(place);
  return note ? [{ ...keepFile(path, note), action: 'remove' }] : [];
}

function resumingSteps(place: Place): Step[] {
  const run = () => updateState(place, { off: undefined });
  return readState(place)?.off ? [{ path: stateFile(place), action: 'update', note: 'Forge is on again', run }] : [];
}

function briefSteps(place: Place, { notes, recallSize }: InitOptions): Step[] {
  const state = readState(place);
  const setting = (note: string, isSo: boolean, changes: Partial<State>): Step =>
    isSo
      ? keepFile(stateFile(place), note)
      : { path: stateFile(place), action: 'update', note, run: () => updateState(place, changes) };
  const asking = `the agent is ${notes ? '' : 'not '}asked for notes`;
  return [
    ...(notes === undefined
      ? []
      : [setting(asking, notes === (state?.notes !== false), { notes: notes ? undefined : false })]),
    ...(recallSize
      ? [setting(`a brief holds at most ${recallSize} characters`, recallSize === state?.recallSize, { recallSize })]
      : []),
  ];
}

function hostSteps(place: Place, options: InitOptions): Step[] {
  const { agent, local, guard } = options;
  if (agent === 'claude')
    return [
      planRuntimeInstall(),
      ...hookSteps(place, options),
      registering(place, local),
      ...addingSkill(place, local),
    ];
  if (guard) {
    const cause = agent === 'codex' ? 'Codex does not let a hook ask the user' : "the plugin's hooks are fixed";
    throw new Refusal(`there is no guard for --agent ${agent}: ${cause}`, 'Leave out --guard or --agent.');
  }
  if (agent === 'codex') return [planRuntimeInstall(), ...codexSteps(place, local)];
  const state = readState(place);
  if (state?.plugin) return [];
  const run = () => updateState(place, { plugin: {} });
  return [{ path: stateFile(place), action: state ? 'update' : 'create', note: 'the plugin brings the hooks', run }];
}

/** The memory alone, for a client that has no hooks. */
export function startMemory(cwd: string, name: string | undefined): void {
  const place = moveMemoryIfDue(choosePlaceForInit(cwd));
  const memory = memoryStep(place, storableName(name), (fault) => {
    throw fault;
  });
  for (const step of [memory, ...listingSteps(place, undefined)]) step.run();
}

function storableName(name: string | undefined): string | undefined {
  return shorten(toOneLine(redact(name ?? '')), 100) || undefined;
}

export function hookSteps(place: Place, { local, guard }: Pick<InitOptions, 'local' | 'guard'>): Step[] {
  if (local) refuseIfTracked(localSettingsPath(place));
  const paths = local ? [localSettingsPath(place)] : [sharedSettingsPath(place), localSettingsPath(place)];
  const steps = paths.map((path) => {
    const file = new SettingsFile(path);
    const { empties, ...step } = file.adding(wantedHooks(guard), serverSettings(place, local));
    const run = () => {
      const state = readState(place);
      const madeClaudeFolder = state?.madeClaudeFolder || !existsSync(dirname(path));
      const hooks = local && state?.hooks !== 'shared' ? 'local' : 'shared';
      const recorded = { ...state?.empties, [file.name]: { ...empties, ...state?.empties?.[file.name] } };
      if (empties || state?.hooks !== hooks) updateState(place, { hooks, madeClaudeFolder, empties: recorded });
      step.run();
    };
    return { ...step, run };
  });
  return [...steps, ...planGitExclusion(place, [localSettingsPath(place)])];
}

/** With `local`, the team's files stay as they are, and Forge is turned off for this user alone. */
export function planUninstall(cwd: string, local: boolean): Step[] {
  const known = findPlace(cwd);
  // A teammate's clone has the hooks and no memory.
  const place = known ?? choosePlaceForInit(cwd);
  const state = readState(place);
  // Whoever set up with --local alone leaves the team's files as they are.
  const scopes = [state?.hooks, state?.codex];
  const localOnly = scopes.includes('local') && !scopes.includes('shared');
  const keepsShared = local || localOnly || state?.hooks === 'local';
  const paths = [...new Set([sharedSettingsPath(place), localSettingsPath(place)])].filter(
    (path) => existsSync(path) && (!keepsShared || path === localSettingsPath(place)),
  );
  const steps = paths
    .map((path) => new SettingsFile(path))
    .map((file) => file.removing(state?.empties?.[file.name] ?? {}));
  const finish = () => {
    for (const folder of new Set(paths.map((path) => dirname(path)))) {
      if (state?.madeClaudeFolder && listFileNames(folder).length === 0) rmdirSync(folder);
    }
    const cleared = { codex: undefined, empties: undefined, madeClaudeFolder: undefined, madeCodexFolder: undefined };
    updateState(place, { hooks: 'removed', off: local || state?.off, ...cleared });
  };
  const feeding = state?.plugin ? ', and the plugin feeds it until you turn that off' : '';
  const stays = `the memory stays${local ? ', and Forge is off for you until `forge init`' : feeding}`;
  const removals = [
    ...steps,
    ...removingSkill(place, keepsShared),
    ...unregistering(place, keepsShared),
    ...(localOnly && !state?.codex ? [] : codexRemovalSteps(place)),
  ];
  const isTheTeams = ({ path }: Step) => local && isCommitted(path);
  return [
    ...removals.filter((step) => !isTheTeams(step)),
    ...planGitExclusionRemoval(place, [localSettingsPath(place), skillPath(place), ...codexPaths(place)]),
    ...planModelRemoval(place),
    ...(known ? [{ ...keepFile(place.folder, stays), run: finish }] : []),
  ];
}

/** The files that these steps would take Forge out of, though git holds them with Forge in them. */
export function findTeamFiles(steps: Step[]): string[] {
  return steps.filter(({ action, path }) => action !== 'keep' && isCommitted(path)).map(({ path }) => path);
}

function isCommitted(path: string): boolean {
  return Boolean(askGit(dirname(path), 'grep', '--cached', '-lF', 'launcher.cjs', '--', basename(path)));
}

export function choosePlaceForInit(cwd: string): Place {
  const isSame = (left: string, right: string) =>
    existsSync(left) && existsSync(right) && realpathSync(left) === realpathSync(right);
  const isUserWide = (folder: string) => isSame(folder, homeFolder()) || isSame(join(folder, '.forge'), forgeHome());
  const repository = findRepository(cwd);
  // A repository of dotfiles in the home folder does not make everything under it one project.
  const place =
    repository && !isUserWide(repository.main)
      ? placeAt(repository.main, repository.checkout)
      : (findPlace(cwd) ?? placeAt(cwd));
  if (isUserWide(cwd) || isUserWide(place.root)) {
    throw new Refusal(
      'this is your home folder, where .claude/settings.json applies to every project',
      "Go to a project's folder and run it there.",
    );
  }
  return place;
}

function memoryStep(place: Place, name: string | undefined, onFault: (fault: Fault) => void): Step {
  const state = readState(place);
  const exists = existsSync(databaseFile(place));
  const ignoreFile = join(place.folder, '.gitignore');
  // Without git today, there may be git tomorrow.
  const needsIgnoring = place.folder === plainFolder(place.root);
  const refusal = needsIgnoring && checkUntracked(place.root);
  if (refusal) throw refusal;
  if (exists && state && (!needsIgnoring || existsSync(ignoreFile)) && (name ?? state.name) === state.name)
    return keepFile(place.folder, 'memory already present');
  const run = () => {
    mkdirSync(place.folder, { recursive: true, mode: 0o700 });
    chmodSync(place.folder, 0o700);
    if (needsIgnoring) writeFileSync(ignoreFile, '*\n');
    let chosen = name ?? state?.name;
    try {
      withStore(place, 5000, (project) => {
        chosen ??= nameOf(project);
        saveProjectName(project.db, chosen);
      });
    } catch (error) {
      onFault(asFault(error));
    }
    updateState(place, { name: chosen ?? basename(place.root) });
  };
  return {
    path: place.folder,
    action: exists ? 'update' : 'create',
    note: 'the memory; private, and never committed',
    run,
  };
}
