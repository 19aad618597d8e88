import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readlinkSync } from 'node:fs';
import { FORGE } from '../../test/support/host.mjs';

const HANG_MS = 180_000;

/** Starts an event's hook as init installed it. */
export function startHook(project, event, input) {
  return start(project, project.hooks(event)[0], input, { CLAUDE_PROJECT_DIR: project.dir });
}

export function startCommand(project, ...args) {
  return start(project, [process.execPath, FORGE, ...args], '');
}

/** `ended` gives the exit code or the signal, and all that was printed. A process that hangs ends by SIGTERM. */
function start(project, [program, ...args], input, env) {
  const child = spawn(program, args, { cwd: project.dir, env: { ...project.env, ...env }, timeout: HANG_MS });
  child.stdin.on('error', () => {}).end(input);
  const ended = Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, 'close')]).then(
    ([stdout, stderr, [code, signal]]) => ({
      status: signal ?? code,
      output: Buffer.concat([...stdout, ...stderr]).toString(),
    }),
  );
  return { child, ended };
}

export function hasStoreOpen({ pid }) {
  try {
    return readdirSync(`/proc/${pid}/fd`).some((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`).endsWith('/forge.db'));
  } catch {
    return false; // The process has ended, or has just closed a file.
  }
}
