import { setTimeout as sleep } from 'node:timers/promises';
import { isAnyHostInstalled } from '../../hosts/hosts';
import { Refusal } from '../../lib/errors';
import type { Database } from '../../store/database';
import type { Project } from '../../workspace/open';
import { readState } from '../../workspace/state';
import { connectModel, type Model, ModelFailure } from './ask';
import { BATCH_TURNS, refineBatch } from './batch';
import { readChosenProvider } from './consent';
import type { Failure } from './providers/provider';
import { listTurnsToSend, readLedger, setRefinementState, updateLedger } from './queue';
import { readModelSettings } from './settings';
import { isOtherWorkerRunning, LONGEST_SLEEP_MS, WORKER_MS } from './start-worker';

export const MAX_ATTEMPTS = 4;
const LASTING_PAUSE_MS = 10 * 60_000;
const LONGEST_PAUSE_MS = 6 * 60 * 60_000;

/** The background process. Returns when no turn can be sent, when a long pause begins, or at its deadline. */
export async function runWorker(project: Project): Promise<void> {
  const { db } = project;
  const deadline = Date.now() + WORKER_MS;
  let model: Model | undefined;
  // Checked before each batch, so that switching the model off takes effect at once.
  while (readChosenProvider(project) && isAnyHostInstalled(readState(project))) {
    const next = takeNextBatch(db, deadline);
    if (next === undefined) return;
    if (typeof next === 'number') {
      await sleep(next);
      continue;
    }
    try {
      const settings = readModelSettings(project);
      if (!settings) return;
      if (!model || JSON.stringify(settings) !== JSON.stringify(model.settings)) model = connectModel(settings);
      await refineBatch(db, model, next);
    } catch (error) {
      const isAttempt = error instanceof ModelFailure && !error.wasHeldBack && !error.failure.needsUser;
      db.write(() => {
        if (!isAttempt) for (const { key, attempts } of next) setRefinementState(db, key, 'queued', attempts);
        saveFailure(db, describeFailure(error), next[0]?.attempts ?? 0);
      });
    }
  }
}

/** Returns the next batch, or the milliseconds to wait. With neither, it unregisters this worker in the same write. */
function takeNextBatch(db: Database, deadline: number): ReturnType<typeof listTurnsToSend> | number | undefined {
  return db.write(() => {
    const ledger = readLedger(db);
    if (isOtherWorkerRunning(ledger)) return undefined;
    const queued = listTurnsToSend(db, BATCH_TURNS);
    const wait = (ledger.pausedUntil ?? 0) - Date.now();
    const isOver =
      queued.length === 0 || wait > LONGEST_SLEEP_MS || Date.now() + Math.max(0, wait) > deadline - LONGEST_SLEEP_MS;
    updateLedger(db, () => ({ worker: isOver ? undefined : { pid: process.pid, until: deadline } }));
    if (isOver) return undefined;
    if (wait > 0) return wait;
    // A single turn may be what makes its batch fail, so from the third attempt turns are sent one at a time.
    const batch = queued
      .slice(0, (queued[0]?.attempts ?? 0) >= 2 ? 1 : BATCH_TURNS)
      .filter(({ attempts }) => attempts === queued[0]?.attempts);
    // Counted first, so that a worker that is killed has still used an attempt.
    for (const { key, attempts } of batch)
      setRefinementState(db, key, attempts + 1 < MAX_ATTEMPTS ? 'queued' : 'failed', attempts + 1);
    return batch;
  });
}

export function describeFailure(error: unknown): Failure {
  if (error instanceof ModelFailure) return error.failure;
  if (error instanceof Refusal) return { cause: error.message, cure: error.cure, lasting: true };
  const cure = 'Run `forge doctor`, then `forge refine`.';
  return { cause: "the model's answer could not be stored", cure, lasting: true };
}

/** 1, 4 and 16 seconds, unless the provider asks for longer or the cause will last. */
export function computePauseMs({ lasting, needsUser, retryAfterMs = 0 }: Failure, attempts: number): number {
  if (needsUser) return LONGEST_PAUSE_MS;
  const backoffMs = lasting ? LASTING_PAUSE_MS : 1000 * 4 ** Math.min(attempts, 2);
  return Math.min(LONGEST_PAUSE_MS, Math.max(retryAfterMs, backoffMs));
}

/** Call inside a write. */
export function saveFailure(db: Database, failure: Failure, attempts: number): void {
  const pausedUntil = Date.now() + computePauseMs(failure, attempts);
  const retryAfter = failure.retryAfterMs && pausedUntil;
  const problem = { at: new Date().toISOString(), cause: failure.cause, cure: failure.cure, retryAfter };
  updateLedger(db, () => ({ problem, pausedUntil }));
}
