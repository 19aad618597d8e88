import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFileNames } from '../../lib/files/files';
import { homeFolder } from '../../workspace/locate';

// V8 checks only the length of the source, and may crash on damaged code. So a cache file holds a line of JSON,
// the code twice, and then the source: comparing bytes is far quicker than loading a hash function.

const KEEP_MS = 30 * 86_400_000;

interface Cache {
  code: Buffer;
  /** For each kind of run, how many in a row have added next to nothing to the code. */
  runs: Record<string, number>;
}

function cachePath(name: string, source: Buffer): string {
  return join(homeFolder(), '.forge', 'cache', `${name}-${source.length}-${process.version}-${process.arch}`);
}

/** Undefined unless the cache is undamaged and was made from exactly this source. */
export function readCache(name: string, source: Buffer): Cache | undefined {
  try {
    const file = readFileSync(cachePath(name, source));
    const headerBytes = file.indexOf('\n') + 1;
    const body = file.subarray(headerBytes);
    const size = (body.length - source.length) / 2;
    const [code, copy] = [body.subarray(0, size), body.subarray(size, 2 * size)];
    const isIntact = size > 0 && source.equals(body.subarray(2 * size)) && code.equals(copy);
    return isIntact ? { code, runs: JSON.parse(file.toString('utf8', 0, headerBytes)) } : undefined;
  } catch {
    return undefined;
  }
}

/** Never throws. Writes only where init has made ~/.forge, and calls `makeCache` only once it knows that it can write. */
export function writeCache(name: string, source: Buffer, makeCache: () => Cache): void {
  try {
    const file = cachePath(name, source);
    const folder = dirname(file);
    if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
    const temporary = `${file}.${process.pid}.tmp`;
    try {
      writeFileSync(temporary, '\0');
      const { code, runs } = makeCache();
      writeFileSync(temporary, Buffer.concat([Buffer.from(`${JSON.stringify(runs)}\n`), code, code, source]));
      renameSync(temporary, file);
    } finally {
      rmSync(temporary, { force: true });
    }
    for (const other of listFileNames(folder).map((entry) => join(folder, entry))) {
      if (Date.now() - statSync(other).mtimeMs > KEEP_MS) rmSync(other);
    }
  } catch {
    // Without a cache the next run is only slower.
  }
}
