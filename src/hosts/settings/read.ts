import { readFileSync } from 'node:fs';
import { decodeLossily } from '../../lib/text/decode';

/** For a look into a settings file that may be invalid. Empty if it cannot be read. */
export function readOrEmpty(path: string): string {
  try {
    return decodeLossily(readFileSync(path));
  } catch {
    return '';
  }
}

export function mentionsLauncher(path: string): boolean {
  return readOrEmpty(path).includes('launcher.cjs');
}
