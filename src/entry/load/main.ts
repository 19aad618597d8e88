// Runs a bundle as `require` would, but from the code that V8 compiled in earlier runs of the same kind.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { memoise } from '../../lib/text/memo';
import { readCache, writeCache } from './cache';
import { readInput } from './input';

// V8 caches only the functions that have been called. So each run rewrites the cache, until it stops growing.
const RUNS_WITHOUT_GROWTH = 5;
const MIN_GROWTH_BYTES = 2000;
const HEAD_CHARACTERS = 4096;

interface Bundle {
  filename: string;
  source: string;
  /** A hash of the source, which the build puts at its end. */
  stamp: string;
}

export function runReadingCommand(command: string): void {
  runBundle(readBundle('read'), command);
}

/** Reads the hook's input first, so that each event loads only the code that it runs. */
export function runHook(command: string): void {
  const bundle = readBundle('hook');
  // Whatever happens, a hook exits 0: any other code blocks a prompt or shows an error on every turn.
  process.on('uncaughtException', () => process.exit(0));
  readInput().then((input) => {
    const head = input?.slice(0, HEAD_CHARACTERS) ?? '';
    const event = /"hook_event_name": ?"(\w{1,30})"/.exec(head)?.[1] ?? 'other';
    runBundle(bundle, `${command}-${event}${/"source": ?"compact"/.test(head) ? '-compact' : ''}`, input);
  });
}

/** The build keeps these bundles in ASCII, and wraps them in a function: doing that here would copy them once more. */
function readBundle(name: string): Bundle {
  const filename = join(__dirname, `${name}.cjs`);
  const source = readFileSync(filename, 'latin1');
  const stamp = /^\/\/ (\w{16})$/.exec(source.slice(-19))?.[1];
  if (!stamp) throw new Error(`${filename} is incomplete. Install Forge again.`);
  return { filename, source, stamp };
}

function runBundle({ filename, source, stamp }: Bundle, kindOfRun: string, input?: string): void {
  const name = `${kindOfRun}-${stamp}`;
  const cache = readCache(name);
  const script = new Script(source, { filename, cachedData: cache?.code });
  const steadyRuns = cache && !script.cachedDataRejected ? cache.steadyRuns : 0;
  // At exit, so that a failure here cannot cost a turn.
  if (steadyRuns < RUNS_WITHOUT_GROWTH) {
    process.once('exit', () =>
      writeCache(name, () => {
        const code = script.createCachedData();
        const hasGrown = code.length > (cache?.code.length ?? 0) + MIN_GROWTH_BYTES;
        return { code, steadyRuns: hasGrown ? 0 : steadyRuns + 1 };
      }),
    );
  }
  // A bundle requires node:fs and node:path once for each source file, and Node resolves the name anew each time.
  script.runInThisContext()(memoise(require), __dirname, filename, input);
}
