import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { FORGE } from './host.mjs';

/** Vitest's own timeout cannot interrupt a blocking wait. */
const HUNG_AFTER_MS = 60_000;

let thread;

/** Runs a command of the built CLI as `spawnSync` would, without the cost of starting Node and compiling the bundle. */
export function runInThread(args, { cwd, env, input = '' }) {
  thread ??= startThread();
  const { worker, port, finished } = thread;
  const previousFolder = process.cwd();
  // A thread has its own environment, but shares the working folder of its process.
  process.chdir(cwd);
  Atomics.store(finished, 0, 0);
  port.postMessage({ args, env, input });
  Atomics.wait(finished, 0, 0, HUNG_AFTER_MS);
  process.chdir(previousFolder);

  const result = receiveMessageOnPort(port)?.message;
  if (!result || result.hasExited) {
    worker.terminate();
    thread = undefined;
  }
  if (!result) throw new Error(`forge ${args[0]} did not end`);
  return { status: result.status, signal: null, stdout: result.stdout, stderr: result.stderr };
}

function startThread() {
  const { port1, port2 } = new MessageChannel();
  const finished = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL('./command-thread.mjs', import.meta.url), {
    workerData: { program: FORGE, port: port2, finished },
    transferList: [port2],
    execArgv: [],
    // Otherwise Node pipes the thread's own streams, which each command replaces.
    stdout: true,
    stderr: true,
  });
  worker.unref();
  return { worker, port: port1, finished };
}
