import { join } from 'node:path';
import type { Project } from '../../workspace/open';
import { readChosenProvider } from './consent';
import { hasTurnsToSend, lastTurnSeq, type ModelLedger, queueTurnsAfter, readLedger, updateLedger } from './queue';

/** How long a worker may run. What it leaves is taken up after a later hook. */
export const WORKER_MS = 5 * 60_000;
/** A worker sleeps through a pause this short, and leaves a longer one to a later hook. */
export const LONGEST_SLEEP_MS = 35_000;
// Whatever goes wrong, processes cannot multiply without end.
const DAILY_SPAWNS = 2000;

export function isWorkerRunning({ worker }: ModelLedger): boolean {
  if (!worker || worker.until < Date.now()) return false;
  try {
    return process.kill(worker.pid, 0);
  } catch {
    return false;
  }
}

/** If a model is chosen, hands it the turns that `capture` stores. Never waits for it. */
export function captureAndQueueForModel<Result>(project: Project, capture: () => Result): Result {
  if (!readChosenProvider(project)) return capture();
  const seq = lastTurnSeq(project.db);
  const result = capture();
  try {
    handToWorker(project, seq);
  } catch {
    // The turns are stored, and `forge refine` can still send them.
  }
  return result;
}

function handToWorker({ db, checkout }: Project, seq: number): void {
  db.write(() => {
    queueTurnsAfter(db, seq);
    const ledger = readLedger(db);
    const isPaused = (ledger.pausedUntil ?? 0) > Date.now() + LONGEST_SLEEP_MS;
    if (!hasTurnsToSend(db) || isPaused || isWorkerRunning(ledger) || ledger.spawns >= DAILY_SPAWNS) return;
    // Not execa: loading it would take longer than the rest of the hook.
    const { spawn } = require('node:child_process') as typeof import('node:child_process');
    const program = join(__dirname, '..', 'bin', 'forge.js');
    const child = spawn(process.execPath, [program, 'work'], {
      cwd: checkout,
      // The worker inherits this environment, so it must look in the same folders for what has set it.
      env: { ...process.env, FORGE_STARTED_IN: process.cwd() },
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    });
    child.on('error', () => {}).unref();
    // Under the same lock as the look above, so that no other hook starts a second one.
    const worker = child.pid ? { pid: child.pid, until: Date.now() + WORKER_MS } : undefined;
    updateLedger(db, ({ spawns }) => ({ worker, spawns: spawns + 1 }));
  });
}
