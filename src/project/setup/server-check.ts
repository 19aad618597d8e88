import { basename } from 'node:path';
import { DISABLED, ENABLED } from '../../claude/settings-server';
import type { Place } from '../locate';
import { readState } from '../state';
import { Curable } from './curable';
import { hookSteps } from './init';
import { holderIn, isListed, NAME_TAKEN, registering, serverScope, takenIn } from './server';
import { isLocalOnly } from './settings-file';

/** Doctor's check of the server's registration. What the user chose is reported, and is no fault. */
export function checkServer(place: Place): string {
  if (readState(place)?.hooks === 'removed') return 'uninstalled';
  const local = isLocalOnly(place);
  if (takenIn(place, local)) return NAME_TAKEN;
  const scope = serverScope(place, local);
  const file = basename(scope.path);
  if (!holderIn(scope)) {
    if (!local && place.checkout !== place.root) return `not in this worktree's ${file}`;
    throw new Curable(`the server is missing from ${file}`, () => {
      registering(place, local).run();
      if (!local) enable(place);
      return 'registered the server';
    });
  }
  if (local) return `registered in ${file}`;
  if (isListed(place, DISABLED)) return `registered in ${file}, and switched off by disabledMcpjsonServers`;
  return `registered in ${file}${isListed(place, ENABLED) ? ', and enabled' : '; the client asks before it starts it'}`;
}

function enable(place: Place): void {
  for (const step of hookSteps(place, { local: false, guard: false })) step.run();
}
