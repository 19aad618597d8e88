import type { Host } from '../../hosts/host';
import type { InstructionFile } from '../../hosts/instruction-files';
import type { HookPayload } from '../../hosts/payload';
import type { Place } from '../../workspace/locate';

/** The files that these hosts load. A fault in reading them must not cost the agent its brief. */
export function readInstructionFiles(hosts: Host[], place: Place, payload?: HookPayload): InstructionFile[] {
  try {
    return hosts.flatMap((host) => host.readInstructions?.(place, payload) ?? []);
  } catch {
    return [];
  }
}
