// Sends turns to the model while the user waits: one for `forge turn`, and all unread ones for `forge refine`.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Draft } from '../../facts/events';
import { isStanding } from '../../facts/tables/authorship';
import { Refusal } from '../../lib/errors';
import type { Turn } from '../../store/turn';
import { turnByKey } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { connectModel, estimateTokens, measureBytes } from './ask';
import { BATCH_TURNS, groupExchanges, refineBatch } from './batch';
import { readChosenProvider } from './consent';
import type { Failure } from './providers/provider';
import { CLASSIFYING, EXTRACTING } from './questions';
import { listUnrefinedTurns, readLedger, setRefinementState, updateLedger } from './queue';

import { type ModelSettings, readModelSettings } from './settings';
import { isOtherWorkerRunning, LONGEST_SLEEP_MS, WORKER_MS } from './start-worker';
import { computePauseMs, describeFailure, MAX_ATTEMPTS, saveFailure } from './worker';

// Roughly how much the related facts add to a request.
const FACTS_CHARACTERS = 4000;

/** Waits for the model to read one turn. If that fails, the turn joins the queue and its local facts stand. */
export async function refineTurnNow(project: Project, key: string): Promise<{ drafts: Draft[]; failure?: Failure }> {
  const { db } = project;
  try {
    const [settings, turn] = [readModelSettings(project), turnByKey(db, key)];
    return { drafts: settings && turn ? await refineBatch(db, connectModel(settings), [turn]) : [] };
  } catch (error) {
    const failure = describeFailure(error);
    db.write(() => {
      setRefinementState(db, key, 'queued', 1);
      saveFailure(db, failure, 0);
    });
    return { drafts: [], failure };
  }
}

export interface RefinePlan {
  settings: ModelSettings;
  turns: Turn[];
  /** Upper estimates, which assume that every turn goes through both requests. */
  calls: number;
  tokens: number;
}

export function planRefine(project: Project): RefinePlan {
  const settings = readModelSettings(project);
  if (!settings) throw new Refusal('no model is chosen', 'Choose one with `forge init --llm <provider>`.');
  const turns = listUnrefinedTurns(project.db);
  const groups = Array.from({ length: Math.ceil(turns.length / BATCH_TURNS) }, (_, index) =>
    groupExchanges(project.db, settings, turns.slice(index * BATCH_TURNS, (index + 1) * BATCH_TURNS)),
  ).flat();
  const batches = groups.length;
  const turnBytes = measureBytes(groups.flat().map(({ excerpt }) => excerpt));
  const overheadBytes = batches * (CLASSIFYING.instructions.length + EXTRACTING.instructions.length + FACTS_CHARACTERS);
  return { settings, turns, calls: 2 * batches, tokens: estimateTokens(2 * turnBytes + overheadBytes, 2 * batches) };
}

/** Sends the plan's turns, oldest first. Each batch is committed, so an interrupted run loses nothing. */
export async function refineBacklog(
  project: Project,
  { settings, turns }: RefinePlan,
  onProgress: (done: number) => void,
): Promise<Draft[]> {
  const { db } = project;
  const model = connectModel(settings);
  const drafts: Draft[] = [];
  for (let done = 0, attempts = 0; done < turns.length; ) {
    if (readChosenProvider(project) !== settings.provider)
      throw new Refusal(`stopped after ${done} turns, because the choice of a model changed`, 'Run it again to go on.');
    db.write(() => {
      if (isOtherWorkerRunning(readLedger(db)))
        throw new Refusal('the background worker is sending turns', 'Try again in a moment.');
      // Registering as the worker keeps hooks from starting one.
      updateLedger(db, () => ({ worker: { pid: process.pid, until: Date.now() + WORKER_MS } }));
    });
    const batch = turns.slice(done, done + BATCH_TURNS);
    try {
      // A turn may have been purged or withdrawn since the plan was made.
      const standing = batch.filter(({ key }) => isStanding(db, key));
      drafts.push(...(await refineBatch(db, model, standing)));
      [done, attempts] = [done + batch.length, 0];
      onProgress(done);
    } catch (error) {
      const failure = describeFailure(error);
      db.write(() => saveFailure(db, failure, attempts));
      const pause = computePauseMs(failure, attempts++);
      if (pause > LONGEST_SLEEP_MS || attempts >= MAX_ATTEMPTS) {
        throw new Refusal(
          `stopped after ${done} of ${turns.length} turns: ${failure.cause}`,
          `${failure.cure} \`forge refine\` goes on from there.`,
        );
      }
      await sleep(pause);
    }
  }
  return drafts;
}
