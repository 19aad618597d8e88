import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { readCache, writeCache } from './cache';

// V8 caches only the functions that have been called, so the first few runs of each kind add theirs to the cache.
const CACHED_RUNS_PER_KIND = 5;
const MAX_KINDS = 50;

/** Runs a bundle as `require` would, but from the code that V8 compiled in earlier runs of the same command. */
export function load(bundle: string, command: string): void {
  const filename = join(__dirname, `${bundle}.cjs`);
  const source = readFileSync(filename);
  const cache = readCache(command, source);
  // The build keeps these bundles in ASCII, and wraps them in a function: doing that here would copy them once more.
  const script = new Script(source.toString('latin1'), { filename, cachedData: cache?.code });
  const runs = (script.cachedDataRejected === false && cache?.runs) || {};
  let kind = command;
  // At exit, so that a failure here cannot cost a turn.
  process.once('exit', () => {
    const count = runs[kind] ?? 0;
    if (count < CACHED_RUNS_PER_KIND && Object.keys(runs).length < MAX_KINDS)
      writeCache(command, source, () => ({ code: script.createCachedData(), runs: { ...runs, [kind]: count + 1 } }));
  });
  const setKind: typeof setKindOfRun = (name) => {
    kind = name.slice(0, 80);
  };
  script.runInThisContext()(require, __dirname, filename, setKind);
}
