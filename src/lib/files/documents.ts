import { lstatSync, readFileSync } from 'node:fs';
import { Unreadable } from '../text/unreadable';

const MAX_DOCUMENT_BYTES = 1_000_000;

/** Reads a file that came with the repository. A symlink is refused, since it could show the model any file on this machine. */
export function readDocument(file: string, maxBytes = MAX_DOCUMENT_BYTES): Buffer {
  const stats = lstatSync(file);
  if (!stats.isFile()) throw new Unreadable('it is not a regular file');
  if (stats.size > maxBytes) throw new Unreadable('it is too large');
  return readFileSync(file);
}
