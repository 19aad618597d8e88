import { lstatSync, readFileSync } from 'node:fs';
import { Unreadable } from '../text/unreadable';

const MAX_DOCUMENT_BYTES = 1_000_000;

/** A file that came with the repository. A link is refused: it could put any file of this machine in front of the model. */
export function readDocument(file: string, maxBytes = MAX_DOCUMENT_BYTES): Buffer {
  const stats = lstatSync(file);
  if (!stats.isFile()) throw new Unreadable('it is not a regular file');
  if (stats.size > maxBytes) throw new Unreadable('it is too large');
  return readFileSync(file);
}
