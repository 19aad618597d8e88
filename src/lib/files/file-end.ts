import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** The last `maxBytes` of a regular file. Empty for anything else, such as a missing file or a FIFO. */
export function readFileEnd(path: string, maxBytes: number): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return Buffer.alloc(0);
    const buffer = Buffer.allocUnsafe(Math.min(stats.size, maxBytes));
    const file = openSync(path, 'r');
    try {
      return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, stats.size - buffer.length));
    } finally {
      closeSync(file);
    }
  } catch {
    return Buffer.alloc(0);
  }
}
