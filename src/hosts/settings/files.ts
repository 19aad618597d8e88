import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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
