import { fingerprint } from '../lib/text/hash';

/** A name and a time for one command's events. */
export function stampChange(): { change: string; at: string } {
  const at = new Date().toISOString();
  return { change: fingerprint(`${at} ${process.pid} ${process.hrtime.bigint()}`), at };
}
