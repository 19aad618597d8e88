import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { memoise } from '../../lib/text/memo';
import { readCache, writeCache } from './cache';

// V8 caches only the functions that have been called. So each kind of run rewrites the cache, until it stops growing.
const RUNS_WITHOUT_GROWTH = 5;
const MIN_GROWTH_BYTES = 2000;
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
    if (count >= RUNS_WITHOUT_GROWTH || Object.keys(runs).length >= MAX_KINDS) return;
    writeCache(command, source, () => {
      const code = script.createCachedData();
      const hasGrown = code.length > (cache?.code.length ?? 0) + MIN_GROWTH_BYTES;
      return { code, runs: { ...runs, [kind]: hasGrown ? 0 : count + 1 } };
    });
  });
  const setKind: typeof setKindOfRun = (name) => {
    kind = name.slice(0, 80);
  };
  // A bundle requires node:fs and node:path once for each source file, and Node resolves the name anew each time.
  script.runInThisContext()(memoise(require), __dirname, filename, setKind);
}
