import { join } from 'node:path';
import type { Place } from '../../workspace/locate';
import { readOrEmpty } from '../settings/files';

/** Whether the settings have the hooks that print the second and third part of a brief. */
export function hasAllRecallHooks(place: Place): boolean {
  // The client loads the team's settings only from the folder that it was started in.
  const startFolder = process.env.CLAUDE_PROJECT_DIR ?? place.checkout;
  const files = [
    join(startFolder, '.claude', 'settings.json'),
    ...[startFolder, place.root].map((folder) => join(folder, '.claude', 'settings.local.json')),
  ];
  const settings = files.map(readOrEmpty).join();
  return ['recall --part 2', 'recall --part 3'].every((command) => settings.includes(command));
}
