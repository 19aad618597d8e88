import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FACTS_FOLDER, type SharedFact } from '../../team/shared-fact';
import { filesUnder, pathWithin } from '../files';
import type { Place } from '../locate';

const MAX_FILE_BYTES = 64_000;

export type FactFile = { path: string } & ({ bytes: Buffer } | { problem: string });

export function factFileFormat(): typeof import('../../team/fact-file') {
  return require('./fact-file.cjs');
}

/** The checkout's shared facts. A path is from the checkout's root, with forward slashes. */
export function factFilesIn({ checkout }: Place): FactFile[] {
  return filesUnder(join(checkout, FACTS_FOLDER), /^(?!readme\.|[_.]).*\.md$/i).map((file) => {
    const path = pathWithin([checkout], file) ?? file;
    try {
      const stats = lstatSync(file);
      // A link could put any file of this machine in front of the model.
      if (!stats.isFile()) return { path, problem: 'it is not a regular file' };
      return stats.size > MAX_FILE_BYTES ? { path, problem: 'it is too large' } : { path, bytes: readFileSync(file) };
    } catch (error) {
      return { path, problem: `it cannot be read (${(error as NodeJS.ErrnoException).code})` };
    }
  });
}

/** What each file says, or what is wrong with it, by its path. */
export function savedFiles(place: Place, files = factFilesIn(place)): Map<string, SharedFact | { problem: string }> {
  return new Map(files.map((file) => [file.path, 'bytes' in file ? factFileFormat().parseFactFile(file.bytes) : file]));
}
