import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFileNames } from '../../lib/files/files';
import { homeFolder } from '../../workspace/locate';

// V8 may crash on damaged code. So a cache file holds the code twice, and then one byte for `steadyRuns`:
// comparing bytes is far quicker than loading a hash function.

// Enough for every kind of run under two versions of Forge or of Node.
const MAX_FILES = 60;

interface Cache {
  code: Buffer;
  /** How many runs in a row have added next to nothing to the code. */
  steadyRuns: number;
}

function cachePath(name: string): string {
  return join(homeFolder(), '.forge', 'cache', `${name}-${process.version}-${process.arch}`);
}

/** Undefined if the cache is missing or damaged. */
export function readCache(name: string): Cache | undefined {
  try {
    const file = readFileSync(cachePath(name));
    const size = file.length >> 1;
    const code = file.subarray(0, size);
    return size > 0 && code.equals(file.subarray(size, -1))
      ? { code, steadyRuns: file.readUInt8(2 * size) }
      : undefined;
  } catch {
    return undefined;
  }
}

/** Never throws. Writes only where init has made ~/.forge, and calls `makeCache` only once it knows that it can write. */
export function writeCache(name: string, makeCache: () => Cache): void {
  try {
    const file = cachePath(name);
    const folder = dirname(file);
    if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
    const temporary = `${file}.${process.pid}.tmp`;
    try {
      writeFileSync(temporary, '\0');
      const { code, steadyRuns } = makeCache();
      writeFileSync(temporary, Buffer.concat([code, code, Buffer.of(steadyRuns)]));
      renameSync(temporary, file);
    } finally {
      rmSync(temporary, { force: true });
    }
    removeOldestFiles(folder);
  } catch {
    // Without a cache the next run is only slower.
  }
}

function removeOldestFiles(folder: string): void {
  const files = listFileNames(folder).map((name) => join(folder, name));
  if (files.length <= MAX_FILES) return;
  const newestFirst = files.map((file) => ({ file, at: statSync(file).mtimeMs })).sort((a, b) => b.at - a.at);
  for (const { file } of newestFirst.slice(MAX_FILES)) rmSync(file);
}
