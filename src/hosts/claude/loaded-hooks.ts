import { join } from 'node:path';
import type { Place } from '../../workspace/locate';
import { buildLauncherCommand, buildShCommand } from '../settings/commands';
import { readOrEmpty } from '../settings/files';

/** Whether the settings have the hooks that print the second and third part of a brief. */
export function hasAllRecallHooks(place: Place): boolean {
  const settings = readLoadedSettings(place);
  return ['recall --part 2', 'recall --part 3'].every((command) => settings.includes(command));
}

/** Whether they run it both by today's command and by the one for sh alone, which earlier releases wrote. */
export function hasTwoCommandsFor(place: Place, subcommand: string): boolean {
  const settings = readLoadedSettings(place);
  return [buildShCommand, buildLauncherCommand].every((build) => settings.includes(JSON.stringify(build(subcommand))));
}

function readLoadedSettings(place: Place): string {
  // The client loads the team's settings only from the folder that it was started in.
  const startFolder = process.env.CLAUDE_PROJECT_DIR ?? place.checkout;
  const files = [
    join(startFolder, '.claude', 'settings.json'),
    ...[startFolder, place.root].map((folder) => join(folder, '.claude', 'settings.local.json')),
  ];
  return [...new Set(files)].map(readOrEmpty).join();
}
