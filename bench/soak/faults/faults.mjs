import { runOnFullDisk } from './disk.mjs';
import { runAndKill } from './kill.mjs';
import { runUnderLock } from './lock.mjs';

const RUNNERS = { kill: runAndKill, lock: runUnderLock, 'full disk': runOnFullDisk };
const PERCENTAGES = { kill: 45, lock: 10, 'full disk': 20, 'bad input': 25 };
const LOTS = Object.entries(PERCENTAGES).flatMap(([fault, share]) => Array(share).fill(fault));

/** Undefined once the round has had all its faults. */
export function drawFault(round) {
  return round.faultsLeft > 0 ? round.random.pick(LOTS) : undefined;
}

/** Runs the hook or command called `name`. A bad input is the caller's to make, since it differs for each. */
export function runUnder(fault, round, project, name, start) {
  return RUNNERS[fault]?.(round, project, name, start) ?? start().ended;
}
