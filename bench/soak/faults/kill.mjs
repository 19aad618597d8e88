import { once } from 'node:events';
import { watch } from 'node:fs';
import { hasStoreOpen } from '../process.mjs';

const spansMs = { UserPromptSubmit: 15, Stop: 15, SessionStart: 15, list: 40, forget: 100, sync: 1000 };
const seenToEnd = new Set();

/**
 * Most of a run is Node starting up, so a kill is timed from the first change in the memory's folder.
 * The span follows the machine's speed, so that kills fall all over a run, and some come too late.
 * It has struck if the process had the store open.
 */
export async function runAndKill(round, project, name, start) {
  const watcher = watch(project.memory);
  const { child, ended } = start();
  const delayMs = round.random.fraction() * spansMs[name];
  await Promise.race([once(watcher, 'change'), ended]);
  watcher.close();
  // Timers count whole milliseconds, which is longer than a commit takes.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delayMs);
  child.kill('SIGSTOP');
  const wasOpen = hasStoreOpen(child);
  child.kill('SIGKILL');

  const outcome = await ended;
  const hasLanded = outcome.status === 'SIGKILL';
  if (!hasLanded) seenToEnd.add(name);
  // A round is short, so a span grows quickly until it first reaches the end of a run.
  spansMs[name] *= hasLanded ? (seenToEnd.has(name) ? 1.03 : 1.4) : 0.8;
  if (hasLanded) round.count('kills that landed before the process ended');
  round.countFault('kill', hasLanded && wasOpen);
  return outcome;
}
