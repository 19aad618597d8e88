import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeLossily } from '../../lib/text/decode';
import type { Place } from '../../workspace/locate';
import { currentHost } from '../host';

/** Whether this hook was installed with those that print a recall's second and third part. */
export function hasAllRecallHooks(place: Place): boolean {
  const host = currentHost();
  if (host !== 'claude') return host === 'plugin';
  // The files that the client loads: the team's only from the folder that it was started in.
  const started = process.env.CLAUDE_PROJECT_DIR ?? place.checkout;
  const files = [
    join(started, '.claude', 'settings.json'),
    ...[started, place.root].map((folder) => join(folder, '.claude', 'settings.local.json')),
  ];
  const settings = files.map(textOf).join();
  return ['recall --part 2', 'recall --part 3'].every((command) => settings.includes(command));
}

function textOf(file: string): string {
  try {
    return decodeLossily(readFileSync(file));
  } catch {
    return '';
  }
}
