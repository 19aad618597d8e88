import { existsSync } from 'node:fs';
import type { Host } from '../../hosts/host';
import { HOSTS } from '../../hosts/hosts';
import { findInstalledHosts } from '../../hosts/setups';
import { isOnPath } from '../../lib/files/programs';
import type { Place } from '../../workspace/locate';

/** The agents that are on this machine, and that Forge is not set up for in this project. */
export function findOtherAgents(place: Place): Host[] {
  const served = findInstalledHosts(place).map(({ program }) => program);
  // An editor's extension or a desktop app puts no program on the PATH, but it does keep sessions.
  const isPresent = ({ program, transcripts }: Host) => isOnPath(program) || transcripts?.folders().some(existsSync);
  return HOSTS.filter((host) => !host.runsInEveryProject && !served.includes(host.program) && isPresent(host));
}
