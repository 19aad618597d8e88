import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFileNames } from '../../lib/files/files';
import { homeFolder } from '../../workspace/locate';

// V8 checks only the length of the source, and may crash on damaged data. So a file holds the data twice and
// then the source: comparing bytes is far quicker than loading a hash function.

const KEEP_MS = 30 * 86_400_000;

function cacheFile(name: string, source: Buffer): string {
  return join(homeFolder(), '.forge', 'cache', `${name}-${source.length}-${process.version}-${process.arch}`);
}

/** The compiled form of exactly this source, if there is a sound one. */
export function readCache(name: string, source: Buffer): Buffer | undefined {
  try {
    const stored = readFileSync(cacheFile(name, source));
    const size = (stored.length - source.length) / 2;
    const [data, copy] = [stored.subarray(0, size), stored.subarray(size, 2 * size)];
    return size > 0 && source.equals(stored.subarray(2 * size)) && data.equals(copy) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** Never throws. Writes only where init has made ~/.forge, and compiles only once it knows that it can write. */
export function writeCache(name: string, source: Buffer, compile: () => Buffer): void {
  try {
    const file = cacheFile(name, source);
    const folder = dirname(file);
    if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
    const temporary = `${file}.${process.pid}.tmp`;
    try {
      writeFileSync(temporary, '\0');
      const data = compile();
      writeFileSync(temporary, Buffer.concat([data, data, source]));
      renameSync(temporary, file);
    } finally {
      rmSync(temporary, { force: true });
    }
    for (const other of listFileNames(folder).map((entry) => join(folder, entry))) {
      if (Date.now() - statSync(other).mtimeMs > KEEP_MS) rmSync(other);
    }
  } catch {
    // The next run is as slow as this one, and no less right.
  }
}
