// The thread behind `runInThread`. Each command gets a fresh instance of the built bundles, which are compiled once.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';

const { program, port, finished } = workerData;
const DIST = join(dirname(program), '..', 'dist');
const requireFromDist = createRequire(join(DIST, 'cli.cjs'));
const compiled = new Map();

/** A `require` that has loaded no bundle yet. */
function createBundleRequire() {
  const modules = new Map();
  return function require(name) {
    const file = requireFromDist.resolve(name);
    if (dirname(file) !== DIST) return requireFromDist(name);
    if (!compiled.has(file)) {
      const parameters = ['module', 'exports', 'require', '__dirname', '__filename'];
      compiled.set(file, new Function(...parameters, readFileSync(file, 'utf8')));
    }
    if (!modules.has(file)) {
      const module = { exports: {} };
      modules.set(file, module);
      compiled.get(file)(module, module.exports, require, DIST, file);
    }
    return modules.get(file).exports;
  };
}

function replaceStream(name, value) {
  Object.defineProperty(process, name, { value, configurable: true });
}

/** Returns a function that gives the text written so far. */
function collectOutput(name) {
  const chunks = [];
  const write = (chunk, _encoding, done) => {
    chunks.push(chunk);
    done();
  };
  replaceStream(name, new Writable({ write }));
  return () => Buffer.concat(chunks).toString();
}

/** The port to the test is always open, so it does not count. */
async function waitUntilIdle() {
  do await setTimeout(1, undefined, { ref: false });
  while (process.getActiveResourcesInfo().some((resource) => resource !== 'MessagePort'));
}

port.on('message', async ({ args, env, input }) => {
  Object.assign(process, { argv: [process.execPath, program, ...args], env, exitCode: 0 });
  replaceStream('stdin', Readable.from([Buffer.from(input)], { objectMode: false }));
  const [stdout, stderr] = ['stdout', 'stderr'].map(collectOutput);
  const finish = (hasExited) => {
    process.off('exit', onExit);
    port.postMessage({ hasExited, status: process.exitCode, stdout: stdout(), stderr: stderr() });
    Atomics.store(finished, 0, 1);
    Atomics.notify(finished, 0);
  };
  const onExit = () => finish(true);
  // The command is over when its process would end: at `process.exit`, or once nothing is left to wait for.
  process.once('exit', onExit);
  createBundleRequire()('./cli.cjs');
  await waitUntilIdle();
  finish(false);
});

process.on('uncaughtException', (error) => {
  process.stderr.write(`${error.stack}\n`);
  process.exit(1);
});
