// Stores with clocks of their own, which take in each other's exports.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { withdrawTurn } from '../../../src/facts/turns/authorship';
import { storeEntry } from '../../../src/features/capture/store-entry';
import { answerTension } from '../../../src/features/edit/answer-tension';
import { addUserTurn, approveFact, editFact, lockDecision, rememberFact } from '../../../src/features/edit/by-user';
import { forgetFacts } from '../../../src/features/edit/forget';
import { restoreFact } from '../../../src/features/edit/restore';
import { undoLatestChange } from '../../../src/features/edit/undo-latest';
import { exportLog } from '../../../src/features/export/export';
import { importSources } from '../../../src/features/import/import';
import { purgeMemory } from '../../../src/features/purge/purge';
import { rebuildFacts } from '../../../src/features/rebuild/rebuild';
import { turnId } from '../../../src/store/turn';
import { allTurns } from '../../../src/store/turns';
import { Conversation } from '../../support/conversation';
import { actOn, MYSQL, randomFrom, restoreAny, SWITCH } from '../../support/random-edits';

const START = Date.UTC(2026, 0, 1);
const MINUTE = 60_000;
const folder = mkdtempSync(join(tmpdir(), 'forge-merging-'));

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'], now: START }));
afterEach(() => vi.useRealTimers());
afterAll(() => rmSync(folder, { recursive: true }));

class Machine extends Conversation {
  constructor(name) {
    super();
    this.sessionId = name;
  }

  /** Sets this machine's clock, in minutes from the start. */
  at(minutes) {
    this.clock = START + Math.round(minutes * MINUTE);
    vi.setSystemTime(this.clock);
    return this;
  }

  export() {
    return [...exportLog(this.project)].map((record) => `${JSON.stringify(record)}\n`).join('');
  }

  async import(text, format = 3) {
    const path = join(folder, 'export.jsonl');
    writeFileSync(path, text);
    return importSources(this.project, [{ sort: 'export', path, bytes: Buffer.byteLength(text), format }], () => {});
  }

  texts() {
    return this.facts().map(({ text }) => text);
  }

  state() {
    const byId = (a, b) => (a.id < b.id ? -1 : 1);
    return { facts: this.facts({ all: true }).sort(byId), tensions: this.tensions().sort(byId) };
  }
}

const machines = (...names) => names.map((name) => new Machine(name));

async function exchange(a, b) {
  const [fromA, fromB] = [a.export(), b.export()];
  await a.import(fromB);
  await b.import(fromA);
  expect(a.state()).toEqual(b.state());
}

describe('a clock that goes back', () => {
  test('does not reorder a session, its record or its notes', () => {
    const [a] = machines('a');
    a.at(10).play("We'll use MySQL", 'the header should be blue');
    a.at(8).play('switch to Postgres');
    a.at(6).play('invoices are kept for seven years', { agent: 'Noted (rule): Invoices are kept for seven years.' });
    expect(a.texts()).toEqual([expect.stringContaining('Postgres'), 'Invoices are kept for seven years.']);
    expect(a.at(5).brief('compaction')).toMatch(/header should be blue[\s\S]*switch to Postgres[\s\S]*invoices are/);
  });

  test("does not reorder a transcript's rows", () => {
    const [a] = machines('a');
    const rows = [
      { type: 'turn', kind: 'prompt', text: MYSQL },
      { type: 'turn', kind: 'prompt', text: SWITCH },
      { type: 'turn', kind: 'prompt', text: 'invoices are kept for seven years' },
      { type: 'notes', author: 'agent', notes: [{ kind: 'constraint', text: 'Invoices are kept for seven years.' }] },
    ];
    for (const [index, row] of rows.entries()) {
      const entry = {
        ...row,
        rowId: `row ${index}`,
        promptId: null,
        at: new Date(START - (index + 9) * MINUTE).toISOString(),
      };
      storeEntry(a.project.db, entry, { sessionId: 'a', branch: null, folders: [] });
    }
    expect(a.texts()).toEqual([SWITCH, 'Invoices are kept for seven years.']);
  });

  test('does not reorder commands, or what undo takes back', () => {
    const [a] = machines('a');
    addUserTurn(a.at(10).project, MYSQL);
    addUserTurn(a.at(8).project, SWITCH);
    expect(a.texts()).toEqual([SWITCH]);
    undoLatestChange(a.at(6).project);
    expect(a.texts()).toEqual([MYSQL]);
  });

  test('leaves an export of format 2 in the order of its log', async () => {
    const [a, b] = machines('a', 'b');
    const { id } = rememberFact(a.at(10).project, 'Use tabs', {}).facts[0].fact;
    editFact(a.at(9).project, id, { text: 'Use two spaces' });
    editFact(a.at(8).project, id, { text: 'Use four spaces' });
    await b.import(a.export().replace(/,"clock":"[^"]+"/g, ''), 2);
    expect(b.texts()).toEqual(['Use four spaces']);
  });
});

describe('two stores', () => {
  test('keep the newer edit, and then one that follows it on a slow clock', async () => {
    const [a, b] = machines('a', 'b');
    const { id } = rememberFact(a.at(0).project, 'Use tabs', {}).facts[0].fact;
    await b.import(a.export());
    editFact(a.at(1).project, id, { text: 'Use two spaces' });
    editFact(b.at(2).project, id, { text: 'Use four spaces' });
    await exchange(a, b);
    expect(b.texts()).toEqual(['Use four spaces']);
    editFact(a.at(-60).project, id, { text: 'Use eight spaces' });
    await exchange(a, b);
    expect(b.texts()).toEqual(['Use eight spaces']);
  });

  test.each([
    [MYSQL, 0],
    [MYSQL, 60],
    ["Let's go with MySQL.", -60],
  ])('that both chose MySQL follow the one that switched (%s, at minute %i)', async (words, minute) => {
    const [a, b] = machines('a', 'b');
    a.at(minute).play(words);
    b.at(1).play(MYSQL).at(2).play(SWITCH);
    await exchange(a, b);
    expect([b.texts(), b.tensions()]).toEqual([[SWITCH], []]);
  });

  test('hold what both said as one fact, which either id finds', async () => {
    const [a, b] = machines('a', 'b');
    const ids = [a, b].map((one, minute) => one.at(minute).play(MYSQL).facts()[0].id);
    await exchange(a, b);
    approveFact(a.project, ids[1]);
    expect(a.facts({ all: true })).toMatchObject([{ id: ids[0], mentions: 2, commitment: 'decided' }]);
  });

  test('do not lose what one forgot and then said again', async () => {
    const [a, b] = machines('a', 'b');
    a.at(0).play(MYSQL);
    forgetFacts(b.at(1).project, [b.play(MYSQL).facts()[0].id]);
    b.at(2).play(MYSQL);
    await exchange(a, b);
    expect(a.texts()).toEqual([MYSQL]);
  });

  test('keep a restore, unless the other forgot the fact again later', async () => {
    const [a, b] = machines('a', 'b');
    const [{ id }] = a.at(0).play(MYSQL).facts();
    forgetFacts(a.at(1).project, [id]);
    await b.import(a.export());
    restoreFact(b.at(2).project, id);
    await exchange(a, b);
    expect(a.texts()).toEqual([MYSQL]);
    forgetFacts(a.at(3).project, [id]);
    await exchange(a, b);
    expect(b.texts()).toEqual([]);
  });

  test('that chose differently have a tension, and the later resolution holds', async () => {
    const [a, b] = machines('a', 'b');
    a.at(0).play(MYSQL);
    b.at(1).play("We'll use Postgres for the database.");
    await exchange(a, b);
    const [{ id, facts }] = a.tensions();
    answerTension(a.at(3).project, id, 'resolved', facts[0].id);
    answerTension(b.at(2).project, id, 'resolved', facts[1].id);
    await exchange(a, b);
    expect(b.texts()).toEqual([MYSQL]);
  });
});

describe('a purge on one machine', () => {
  const RULE = 'Never mention the Falcon merger in commits.';

  async function purgeAfterExchange(name, ...turns) {
    const [a, b] = machines('a', 'b');
    a.at(0).play(...turns);
    await b.import(a.export());
    purgeMemory(a.at(5).project, [name(a)]);
    return [a, b];
  }
  const readTurns = (machine) => [...allTurns(machine.project.db)].map(({ text }) => text);

  test.each([
    ['a fact', (a) => a.facts().find(({ text }) => text === RULE).id],
    ['a turn', (a) => turnId([...allTurns(a.project.db)][0].key)],
    ['a string', () => 'falcon'],
  ])('of %s erases as much on the other, and says so', async (_, name) => {
    const [a, b] = await purgeAfterExchange(
      name,
      `${RULE} The header should be blue.`,
      { agent: `Sure. ${RULE}` },
      MYSQL,
    );
    const { erased } = await b.import(a.export());
    expect(erased).toMatchObject({ facts: 1, turns: 2, scrubbed: true });
    expect(b.export()).not.toMatch(/falcon/i);
    expect([readTurns(b), b.state(), b.texts()]).toEqual([readTurns(a), a.state(), [MYSQL]]);
    expect((await b.import(a.export())).erased).toMatchObject({ facts: 0, turns: 0 });
  });

  test("erases the other's own copy and echo, and nothing else of its turns", async () => {
    const [a, b] = machines('a', 'b');
    b.at(1).play(`${RULE} Make the footer grey.`, { agent: `Done. ${RULE}` }, 'is the Falcon logo ready?');
    purgeMemory(a.at(0).play(RULE).at(5).project, [a.facts()[0].id]);
    await exchange(a, b);
    expect(readTurns(b)).toEqual(['[erased]. Make the footer grey.', 'Done. [erased]', 'is the Falcon logo ready?']);
  });

  test('takes its words out of the history of a fact that stays', async () => {
    const [a, b] = machines('a', 'b');
    const { id } = rememberFact(b.at(0).project, 'Use tabs', {}).facts[0].fact;
    editFact(b.at(1).project, id, { text: RULE });
    editFact(b.at(2).project, id, { text: 'Use spaces' });
    purgeMemory(a.at(3).play(RULE).at(5).project, [a.facts()[0].id]);
    await exchange(a, b);
    expect(a.export() + b.export()).not.toMatch(/falcon/i);
    expect(b.texts()).toEqual(['Use spaces']);
  });

  test('erases a fact whose only restatement was purged as well', async () => {
    const POSTGRES = "We'll use Postgres for the database.";
    const [a, b] = await purgeAfterExchange((one) => one.facts()[0].id, SWITCH);
    b.at(6).play(POSTGRES);
    purgeMemory(a.at(7).play(POSTGRES).at(8).project, [a.facts()[0].id]);
    await b.import(a.export());
    expect(b.export()).not.toContain('Postgres');
  });

  test.each(['before', 'after'])('spares what the user states anew %s the other imports it', async (when) => {
    const [a, b] = await purgeAfterExchange((one) => one.facts()[0].id, RULE);
    if (when === 'after') await b.import(a.export());
    b.at(9).play(RULE);
    await exchange(a, b);
    await exchange(a, b);
    expect(b.texts()).toEqual([RULE]);
    expect(readTurns(a.at(10).play({ agent: RULE })).at(-1)).toBe(RULE);
  });
});

describe('a locked decision', () => {
  test.each([1, 9])('stands against a switch that did not know of the lock (at minute %i)', async (minute) => {
    const [a, b] = machines('a', 'b');
    const [{ id }] = a.at(0).play(MYSQL).facts();
    await b.import(a.export());
    lockDecision(a.at(5).project, id);
    b.at(minute).play(SWITCH);
    await exchange(a, b);
    expect(b.tensions()).toMatchObject([
      { severity: 'blocking', facts: [{ id, commitment: 'locked', status: 'active' }, { text: SWITCH }] },
    ]);

    const [tension] = b.tensions();
    answerTension(b.at(20).project, tension.id, 'resolved', tension.facts[1].id);
    await exchange(a, b);
    expect([a.texts(), a.tensions()]).toEqual([[SWITCH], []]);
  });

  test('stays locked when the other machine approves it later', async () => {
    const [a, b] = machines('a', 'b');
    const [{ id }] = a.at(0).play(MYSQL).facts();
    await b.import(a.export());
    lockDecision(a.at(1).project, id);
    approveFact(b.at(2).project, id);
    await exchange(a, b);
    expect(b.facts()).toMatchObject([{ commitment: 'locked' }]);
  });
});

test('a fact that outlived its rewound turn is restored under its id', async () => {
  const [a, b] = machines('a', 'b');
  a.at(0).play(MYSQL).at(1).play(MYSQL);
  const { key } = [...exportLog(a.project)].find(({ record }) => record === 'turn');
  withdrawTurn(a.project.db, key, 'rewound', new Date().toISOString());
  expect(a.facts()).toMatchObject([{ text: MYSQL, mentions: 1 }]);
  await b.import(a.export());
  expect([b.export(), b.state()]).toEqual([a.export(), a.state()]);
});

test('undo says that it cannot take back an import, and takes back what follows one', async () => {
  const [a, b] = machines('a', 'b');
  rememberFact(a.at(5).project, 'Use tabs', {});
  await a.import(b.at(0).play(MYSQL).export());
  expect(() => undoLatestChange(a.project)).toThrow(/import/);
  rememberFact(a.project, 'Never push to main', {});
  await a.import(b.export());
  undoLatestChange(a.project);
  expect(a.texts()).toEqual(['Use tabs', MYSQL]);
});

test.each(Array.from({ length: 12 }, (_, index) => index + 1))(
  'stores agree in whatever order they import, with skewed and backward clocks (seed %i)',
  async (seed) => {
    const random = randomFrom(seed);
    const all = machines(...['a', 'b', 'c'].slice(0, 2 + (seed % 2)));
    const skews = all.map(() => random.pick([0, 3, -90, 100_000]));
    for (let step = 0; step < 70; step++) {
      const index = random.below(all.length);
      if (random.below(6) === 0) skews[index] -= random.below(30);
      const machine = all[index].at(step + skews[index] + step / 1000);
      if (random.below(10) === 0) await machine.import(random.pick(all).export());
      else if (random.below(12) === 0) restoreAny(machine, random);
      else actOn(machine, random);
    }
    const exports = all.map((machine) => machine.export());
    for (const [index, machine] of all.entries())
      for (const text of index % 2 ? exports.toReversed() : exports) await machine.import(text);

    const [first, ...others] = all;
    const agreed = first.state();
    expect(agreed.facts.length).toBeGreaterThan(3);
    for (const other of others) expect(other.state()).toEqual(agreed);
    const merged = first.export();
    await first.import(others[0].export());
    rebuildFacts(first.project);
    expect(first.state()).toEqual(agreed);
    const copy = new Machine('copy');
    await copy.import(merged);
    expect([copy.export(), copy.state()]).toEqual([merged, agreed]);
  },
);

// The later seeds each found a way for stores to differ.
test.each([
  ...Array.from({ length: 8 }, (_, index) => [index + 1, 2 + (index % 2)]),
  ...[103, 111, 118, 138, 156, 168, 193, 215].map((seed) => [seed, 2]),
])('stores agree after purges too (seed %i, %i stores)', async (seed, count) => {
  const random = randomFrom(seed);
  const all = machines(...['a', 'b', 'c'].slice(0, count));
  for (let step = 0; step < 50; step++) {
    const machine = random.pick(all).at(step);
    const fact = random.pick(machine.facts());
    const roll = random.below(8);
    if (roll === 0) await machine.import(random.pick(all).export());
    else if (fact && roll === 1) purgeMemory(machine.project, [fact.id]);
    else actOn(machine, random);
  }
  // Erasing a fact can restore the one that it replaced, which the other stores learn of in the next round.
  for (const to of [...all, ...all]) for (const from of all) if (from !== to) await to.at(60).import(from.export());
  for (const other of all.slice(1)) expect(other.state()).toEqual(all[0].state());
});
