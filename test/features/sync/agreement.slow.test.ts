import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { purgeMemory } from '../../../src/features/purge/purge';
import { actOn, randomFrom, restoreAny } from '../../support/random-edits';
import { machines, START, syncInTurn } from '../../support/sync-machines';

// SYNC_SEEDS=100 tries more. With the ninth, two machines raise the same tension.
const { SYNC_SEEDS } = process.env;
const seeds = SYNC_SEEDS ? Array.from({ length: Number(SYNC_SEEDS) }, (_, index) => index + 1) : [9];

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'], now: START }));
afterEach(() => vi.useRealTimers());

async function expectAgreement([first, ...others]) {
  const refs = first.remote.refs();
  for (const other of others) expect(other.state()).toEqual(first.state());
  await syncInTurn(first, ...others);
  expect(first.remote.refs()).toBe(refs);
}

test.each(seeds)('three machines agree after random edits and syncs, with skewed clocks (seed %i)', async (seed) => {
  const random = randomFrom(seed);
  const all = machines('a', 'b', 'c');
  const skews = all.map(() => random.pick([0, 3, -90, 100_000]));
  for (let step = 0; step < 90; step++) {
    const index = random.below(all.length);
    const machine = all[index].at(step + skews[index]);
    if (random.below(6) === 0) await machine.sync();
    else if (random.below(12) === 0) restoreAny(machine, random);
    else actOn(machine, random);
  }
  await syncInTurn(...all, ...all);
  expect(all[0].state().facts.length).toBeGreaterThan(3);
  for (const machine of all) expect(machine.turns().sort()).toEqual(all[0].turns().sort());
  await expectAgreement(all);
});

test.each(seeds)('three machines agree after purges too (seed %i)', async (seed) => {
  const random = randomFrom(seed);
  const all = machines('a', 'b', 'c');
  for (let step = 0; step < 60; step++) {
    const machine = random.pick(all).at(step);
    const fact = random.pick(machine.facts());
    const roll = random.below(15);
    if (roll < 3) await machine.sync();
    else if (fact && roll === 3) purgeMemory(machine.project, [fact.id]);
    else actOn(machine, random);
  }
  // Erasing a fact can restore the one that it replaced, which the others learn of in the next round.
  await syncInTurn(...all.map((machine) => machine.at(70)), ...all, ...all);
  await expectAgreement(all);
});
