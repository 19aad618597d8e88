import { chmodSync, existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { withStore } from '../../facts/open/store';
import type { InstallOptions } from '../../hosts/host';
import type { HostName } from '../../hosts/hosts';
import { SETUPS } from '../../hosts/setups';
import { Refusal } from '../../lib/errors';
import { redact } from '../../lib/secrets/redact';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { asFault, type Fault } from '../../store/faults';
import { saveProjectName } from '../../store/meta';
import {
  checkUntracked,
  findPlace,
  findRefusedMemory,
  findRepository,
  forgeHome,
  homeFolder,
  intendedFolder,
  nameInMemory,
  type Place,
  placeAt,
  plainFolder,
} from '../../workspace/locate';
import { databaseFile, nameOf } from '../../workspace/open';
import { planRuntimeInstall } from '../../workspace/runtime';
import { readState, type State, stateFile, updateState } from '../../workspace/state';
import { keepFile, type Step } from '../../workspace/step';
import { loadUpgrade, moveMemoryIfDue, takeMoveNotice } from '../upgrade/place';
import { planListing } from './project-list';

/** An optional setting that is not given stays as it is. */
export interface InitOptions extends InstallOptions {
  name?: string;
  agent: HostName;
  dryRun: boolean;
  /** Keep searches from other projects out. */
  private?: boolean;
  /** Ask the agent for notes. */
  notes?: boolean;
  recallSize?: number;
}

/** `onFault` is called if the database cannot be opened yet. Hooks queue their turns until it can. */
export function planInit(cwd: string, options: InitOptions, onFault: (fault: Fault) => void): Step[] {
  const place = options.dryRun ? choosePlaceForInit(cwd) : moveMemoryIfDue(choosePlaceForInit(cwd));
  const move = planSubfolderMove(cwd, place);
  const name =
    cleanProjectName(options.name) ?? (move.length > 0 ? readState(findPlace(cwd) ?? place)?.name : undefined);
  return [
    ...move,
    planMemory(place, name, onFault),
    ...describeMemoryMove(place, options.dryRun),
    ...planTurningOn(place),
    ...planHostInstall(place, options),
    ...planBriefSettings(place, options),
    ...planListing(place, options.private),
  ];
}

/**
 * A project that was set up before `git init` above it has its `.forge/` where `git clean` deletes it. Init makes the
 * repository the project, so that memory moves with it, unless the repository has one or facts are shared from there.
 */
function planSubfolderMove(cwd: string, place: Place): Step[] {
  const inner = findPlace(cwd);
  if (!inner || inner.folder !== plainFolder(inner.root) || inner.root === place.root) return [];
  if (existsSync(place.folder) || existsSync(join(inner.root, 'project-memory'))) return [];
  const note = `the memory moves to ${nameInMemory(place)}/, and serves the whole repository`;
  const run = () => loadUpgrade().moveFolder(inner.folder, place.folder);
  return [{ path: inner.folder, action: 'remove', note, run }];
}

/** A step that only reports what happened, or will happen, to a `.forge/` in a repository. */
function describeMemoryMove(place: Place, dryRun: boolean): Step[] {
  const [path, intended] = [plainFolder(place.root), intendedFolder(place.root)];
  const refused = findRefusedMemory(place.checkout);
  if (refused) return [keepFile(path, refused.message)];
  const pendingMove = place.folder !== intended && `the memory moves to ${relative(place.checkout, intended)}/`;
  const message = dryRun ? pendingMove : takeMoveNotice(place);
  return message ? [{ ...keepFile(path, message), action: 'remove' }] : [];
}

function planTurningOn(place: Place): Step[] {
  const run = () => updateState(place, { off: undefined });
  return readState(place)?.off ? [{ path: stateFile(place), action: 'update', note: 'Forge is on again', run }] : [];
}

function planBriefSettings(place: Place, { notes, recallSize }: InitOptions): Step[] {
  const state = readState(place);
  const steps: Step[] = [];
  const planSetting = (description: string, isAlreadySet: boolean, changes: Partial<State>) => {
    const step = keepFile(stateFile(place), description);
    steps.push(isAlreadySet ? step : { ...step, action: 'update', run: () => updateState(place, changes) });
  };
  if (notes !== undefined) {
    const description = `the agent is ${notes ? '' : 'not '}asked for notes`;
    planSetting(description, notes === (state?.notes !== false), { notes: notes ? undefined : false });
  }
  if (recallSize)
    planSetting(`a brief holds at most ${recallSize} characters`, recallSize === state?.recallSize, { recallSize });
  return steps;
}

function planHostInstall(place: Place, options: InitOptions): Step[] {
  const { whyNoGuard, usesLauncher, planInstall } = SETUPS[options.agent];
  if (options.guard && whyNoGuard)
    throw new Refusal(`there is no guard for --agent ${options.agent}: ${whyNoGuard}`, 'Leave out --guard or --agent.');
  return [...(usesLauncher ? [planRuntimeInstall()] : []), ...planInstall(place, options)];
}

/** Creates the memory and installs nothing, for an MCP client that has no hooks. */
export function startMemory(cwd: string, name: string | undefined): void {
  const place = moveMemoryIfDue(choosePlaceForInit(cwd));
  const memory = planMemory(place, cleanProjectName(name), (fault) => {
    throw fault;
  });
  for (const step of [memory, ...planListing(place, undefined)]) step.run();
}

function cleanProjectName(name: string | undefined): string | undefined {
  return shorten(toOneLine(redact(name ?? '')), 100) || undefined;
}

export function choosePlaceForInit(cwd: string): Place {
  const isSameFolder = (left: string, right: string) =>
    existsSync(left) && existsSync(right) && realpathSync(left) === realpathSync(right);
  const isUserWide = (folder: string) =>
    isSameFolder(folder, homeFolder()) || isSameFolder(join(folder, '.forge'), forgeHome());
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

function planMemory(place: Place, name: string | undefined, onFault: (fault: Fault) => void): Step {
  const state = readState(place);
  const exists = existsSync(databaseFile(place));
  const ignoreFile = join(place.folder, '.gitignore');
  // The project may become a git repository later.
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
