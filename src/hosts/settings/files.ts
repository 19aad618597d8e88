import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Refusal } from '../../lib/errors';
import { decodeLossily } from '../../lib/text/decode';
import type { Place } from '../../workspace/locate';

/** A bare repository has no main checkout, so there it is the checkout in use. */
export function mainCheckout(place: Place): string {
  return existsSync(join(place.root, '.git')) ? place.root : place.checkout;
}

/** For searching a settings file that may be invalid. Empty if it cannot be read. */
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

export function refuseIfFile(folder: string): void {
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new Refusal(`${relative('.', folder)} is a file, not a folder`, 'Move it away and try again.');
}
