const POLL_MS = 15;

/** Blocks the hook's process. False if it has not happened within `limitMs`. */
export function blockUntil(hasHappened: () => boolean, limitMs: number): boolean {
  const deadline = Date.now() + limitMs;
  while (!hasHappened()) {
    if (Date.now() > deadline) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }
  return true;
}
