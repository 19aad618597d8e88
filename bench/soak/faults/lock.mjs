import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { hasStoreOpen } from '../process.mjs';

const LOCKS = ['BEGIN IMMEDIATE', 'PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE'];
/** A reader stops no write, but keeps a purge from emptying the write-ahead log. */
const READER = 'BEGIN; SELECT count(*) FROM turns';
const POLL_MS = 25;
const SHORT_HOLD_MS = 600;

/** Holds a lock to the end of the run, or lets go while the process waits. It has struck if the process met it. */
export async function runUnderLock(round, project, name, start) {
  const { random } = round;
  const holder = new Sqlite(join(project.memory, 'forge.db'));
  holder.exec(random.pick(name === 'forget' ? [...LOCKS, READER] : LOCKS));
  const [isHeldToEnd, holdMs] = [random.chance(0.3), random.below(SHORT_HOLD_MS)];
  const { child, ended } = start();
  let hasMet = false;
  while (!hasMet && child.exitCode === null && child.signalCode === null) {
    await sleep(POLL_MS);
    hasMet = hasStoreOpen(child);
  }
  await (isHeldToEnd ? ended : Promise.race([ended, sleep(holdMs)]));
  holder.close();
  round.countFault('lock', hasMet);
  return ended;
}
