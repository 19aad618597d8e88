/** Loads `node:crypto` on first use, because loading it takes a tenth of a hook's time. */
export function sha256(text: string): string {
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(text).digest('hex');
}
