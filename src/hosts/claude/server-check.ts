import { basename } from 'node:path';
import { hookSteps } from '../../features/setup/init';
import { Curable } from '../../lib/curable';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import { peek } from '../settings/config-file';
import { hasEntry } from '../settings/entries';
import { holderIn, isListed, NAME_TAKEN, registering, serverScope, takenIn } from './server';
import { ALLOWED_ACROSS_PROJECTS, DISABLED, ENABLED } from './server-entries';
import { isLocalOnly, localSettingsPath, SettingsFile, sharedSettingsPath } from './settings-file';

/** Doctor's check of the server's registration. What the user chose is reported, and is no fault. */
export function checkServer(place: Place): string {
  if (readState(place)?.hooks === 'removed') return 'uninstalled';
  const local = isLocalOnly(place);
  if (takenIn(place, local)) return NAME_TAKEN;
  checkAllowance(place);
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

function checkAllowance(place: Place): void {
  const paths = [sharedSettingsPath(place), localSettingsPath(place)].filter((path) =>
    hasEntry(peek(path), ALLOWED_ACROSS_PROJECTS),
  );
  if (paths.length === 0) return;
  throw new Curable('forge_query_memory may search your other projects without asking', () => {
    for (const path of paths) new SettingsFile(path).narrowingAllowance().run();
    return 'allowed forge_search in the place of forge_query_memory';
  });
}

function enable(place: Place): void {
  for (const step of hookSteps(place, { local: false, guard: false })) step.run();
}
