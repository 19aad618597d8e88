import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { readCache, writeCache } from './cache';

/** Runs a bundle as `require` would, but from V8's compiled form of it if an earlier run has left one. */
export function load(name: string): void {
  const filename = join(__dirname, `${name}.cjs`);
  const source = readFileSync(filename);
  // The build keeps these bundles in ASCII, and wraps them in a function: doing that here would copy them once more.
  const code = source.toString('latin1');
  const script = new Script(code, { filename, cachedData: readCache(name, source) });
  if (script.cachedDataRejected !== false) {
    // Last, so that nothing that goes wrong here can cost a turn.
    process.once('exit', () => writeCache(name, source, () => compiledInFull(code, filename)));
  }
  script.runInThisContext()(require, __dirname, filename);
}

/** V8 compiles a function when it is first called, and one hook calls few of those that the next one needs. */
function compiledInFull(code: string, filename: string): Buffer {
  const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
  setFlagsFromString('--no-lazy');
  // Without the offset V8 would hand back the script that it already has.
  const script = new Script(code, { filename, columnOffset: 1 });
  // The data names the flags in force, and is accepted only under the same ones.
  setFlagsFromString('--lazy');
  return script.createCachedData();
}
