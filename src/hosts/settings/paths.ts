import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../../workspace/locate';

/** A bare repository has no main checkout, so there it is the checkout in use. */
export function mainCheckout(place: Place): string {
  return existsSync(join(place.root, '.git')) ? place.root : place.checkout;
}
