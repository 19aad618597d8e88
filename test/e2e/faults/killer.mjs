import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { databaseFile, seeded } from '../../support/faults.mjs';

/**
 * Most of a run is Node starting up, so a kill is timed from the moment that the database is opened.
 * The span follows the machine's speed, so that about one run in six gets to its end.
 */
export function killer(project, seed, firstSpanMs = 20) {
  const random = seeded(seed);
  const tally = { killedInside: 0, finished: 0 };
  let spanMs = firstSpanMs;
  const kill = async (child, signOfOpening = `${databaseFile(project)}-shm`) => {
    const closed = once(child, 'close');
    const isRunning = () => child.exitCode === null;
    while (isRunning() && !existsSync(signOfOpening)) await new Promise(setImmediate);
    for (const end = performance.now() + random() * spanMs; isRunning() && performance.now() < end; ) {
      await new Promise(setImmediate);
    }
    child.kill('SIGKILL');
    const [code, signal] = await closed;
    expect(signal ?? code).toBeOneOf(['SIGKILL', 0]);
    spanMs *= signal ? 1.03 : 0.85;
    if (!signal) tally.finished++;
    else if (['-wal', '-journal'].some((suffix) => existsSync(databaseFile(project) + suffix))) tally.killedInside++;
    return !signal;
  };
  /** At least `least` rounds, and as many more as it takes for `inside` kills to hit an open database and one run to end. */
  function* rounds(least, inside) {
    for (let round = 0; round < least || tally.killedInside < inside || tally.finished === 0; round++) yield round;
  }
  return { kill, rounds };
}
