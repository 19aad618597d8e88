import { join } from 'node:path';
import { isProcessRunning } from '../../lib/processes';
import type { Project } from '../../workspace/open';
import { readChosenProvider } from './consent';
import { hasTurnsToSend, type ModelLedger, queueTurnsAfter, readLastTurnSeq, readLedger, updateLedger } from './queue';

/** How long a worker may run. A later hook starts another for the turns that are left. */
export const WORKER_MS = 5 * 60_000;
/** A worker sleeps through a pause this short, and leaves a longer one to a later hook. */
export const LONGEST_SLEEP_MS = 35_000;
// Stops a worker that keeps crashing from being started without end.
const MAX_DAILY_SPAWNS = 2000;

export function isOtherWorkerRunning({ worker }: ModelLedger): boolean {
  if (!worker || worker.pid === process.pid || worker.until < Date.now()) return false;
  return isProcessRunning(worker.pid);
}

/** Runs `capture`. If a model is chosen, queues the turns that it stored and starts a worker, without waiting. */
export function captureAndQueueForModel<Result>(project: Project, capture: () => Result): Result {
  if (!readChosenProvider(project)) return capture();
  const seq = readLastTurnSeq(project.db);
  const result = capture();
  try {
    queueAndStartWorker(project, seq);
  } catch {
    // The turns are stored, and `forge refine` can still send them.
  }
  return result;
}

function queueAndStartWorker({ db, checkout }: Project, seq: number): void {
  db.write(() => {
    queueTurnsAfter(db, seq);
    const ledger = readLedger(db);
    const isPaused = (ledger.pausedUntil ?? 0) > Date.now() + LONGEST_SLEEP_MS;
    if (!hasTurnsToSend(db) || isPaused || isOtherWorkerRunning(ledger) || ledger.spawns >= MAX_DAILY_SPAWNS) return;
    // Not execa: loading it would take longer than the rest of the hook.
    const { spawn } = require('node:child_process') as typeof import('node:child_process');
    const program = join(__dirname, '..', 'bin', 'forge.js');
    const child = spawn(process.execPath, [program, 'work'], {
      cwd: checkout,
      // The worker inherits this environment, so it must search the same folders for files that set variables in it.
      env: { ...process.env, FORGE_STARTED_IN: process.cwd() },
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    });
    child.on('error', () => {}).unref();
    // Saved in the same write as the check above, so that no other hook starts a second worker.
    const worker = child.pid ? { pid: child.pid, until: Date.now() + WORKER_MS } : undefined;
    updateLedger(db, ({ spawns }) => ({ worker, spawns: spawns + 1 }));
  });
}
