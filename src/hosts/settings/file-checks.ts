// Doctor's checks of a flat list of hooks and of a list of servers. Each is cured by running init's steps again.
import { join } from 'node:path';
import { Curable } from '../../lib/curable';
import { isTracked } from '../../workspace/git-exclude';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import type { HostSetup } from '../host';
import { describeMissingHooks, type FlatHook } from './flat-hooks';
import { NAME_TAKEN } from './server';
import { readServerOwner } from './server-file';

export type Installer = Pick<HostSetup, 'installedScope' | 'planInstall'>;

export function checkFlatHooks(place: Place, setup: Installer, name: string, hooks: FlatHook[]): string {
  const problem = describeMissingHooks(join(place.checkout, name), hooks);
  if (problem) throw makeMissingError(place, setup, problem);
  return `installed in ${name}`;
}

export function checkServerFile(place: Place, setup: Installer, name: string): string {
  const path = join(place.checkout, name);
  const owner = readServerOwner(path);
  if (owner) return owner === 'forge' ? `registered in ${name}` : NAME_TAKEN;
  if (isLocal(place, setup) && isTracked(path)) return `not registered, since git tracks ${name}`;
  throw makeMissingError(place, setup, `the server is missing from ${name}`);
}

function isLocal(place: Place, setup: Installer): boolean {
  return setup.installedScope(readState(place)) === 'local';
}

/** A fault that `doctor --fix` cures by running the host's install again. */
export function makeMissingError(
  place: Place,
  setup: Installer,
  message: string,
  outcome = 'added what was missing',
): Curable {
  return new Curable(message, () => {
    for (const step of setup.planInstall(place, { local: isLocal(place, setup), guard: false })) step.run();
    return outcome;
  });
}
