// What later syncs, purges and damaged remotes do to stores in memory. Each sync starts git several times, which is slow.

import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { isStanding, markScripted, unmarkScripted } from '../../src/facts/tables/authorship';
import { appendEvents } from '../../src/facts/tables/events';
import { applyRewrite, planRewrite } from '../../src/facts/tables/rewrite';
import { withdrawTurn } from '../../src/facts/turns/authorship';
import { editFact, lockDecision, rememberFact } from '../../src/features/edit/by-user';
import { purgeMemory } from '../../src/features/purge/purge';
import { branchOfTurn, renameSessionBranch } from '../../src/store/session-branches';
import { planFileOf, savePlanFile } from '../../src/store/sessions';
import { allTurns, insertTurn } from '../../src/store/turns';
import { MYSQL, SWITCH } from '../support/random-edits';
import { machines, Remote, START, syncInTurn } from '../support/sync-machines';

const RULE = 'Never mention the Falcon merger in commits.';

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'], now: START }));
afterEach(() => vi.useRealTimers());

/** Machines that have all synced once, so that what follows goes as additions to their logs. */
async function joined(...names) {
  const all = machines(...names).map((machine) => machine.at(0));
  await syncInTurn(...all, ...all.slice(0, -1));
  return all;
}

function insertPrompt({ project, sessionId }, key, text) {
  const at = new Date().toISOString();
  insertTurn(project.db, { key, sessionId, promptId: null, kind: 'prompt', text, at, highlights: [] });
}

/** Every object in a machine's own git data, reachable or not. */
function readMirror({ project }) {
  if (!readdirSync(project.folder).includes('sync.git')) return '';
  return new Remote(join(project.folder, 'sync.git')).git(['cat-file', '--batch', '--batch-all-objects']);
}

describe('a later sync', () => {
  test('sends only what is new, and receiving it sends nothing back', async () => {
    const [a, b] = machines('a', 'b');
    a.at(0).play(MYSQL, { agent: 'Done.' });
    await syncInTurn(a, b);
    expect(await a.play('make the header blue').sync()).toMatchObject({ sent: { turns: 1, changes: 0 } });
    const refs = a.remote.refs();
    expect(await b.sync()).toMatchObject({ received: { turns: 1 }, pushed: false });
    await syncInTurn(a, b);
    expect(a.remote.refs()).toBe(refs);
  });

  test('keeps a repeated prompt, and knows a turn that the other keyed differently', async () => {
    const [a, b] = await joined('a', 'b');
    b.sessionId = 'a';
    insertPrompt(a, 'by hook', 'yes');
    insertPrompt(b, 'by transcript', 'yes');
    await syncInTurn(a, b, a);
    insertPrompt(a, 'again', 'yes');
    await syncInTurn(a, b);
    expect([a.turns(), b.turns()]).toEqual([
      ['yes', 'yes'],
      ['yes', 'yes'],
    ]);
  });

  test('follows a fact whose id was taken on the other machine', async () => {
    const [a, b] = await joined('a', 'b');
    for (const [{ project, sessionId }, text] of [
      [a, 'Use tabs'],
      [b, 'Deploy on Mondays'],
    ]) {
      const at = new Date().toISOString();
      const statement = { kind: 'constraint', text, quote: text, confidence: 1 };
      const source = { sessionId, promptId: null, speaker: 'user', at };
      appendEvents(project.db, sessionId, at, [{ type: 'added', subject: 'bbbbb', statement, source }]);
    }
    await syncInTurn(a, b, a);
    editFact(a.at(1).project, 'bbbbb', { text: 'Use spaces' });
    editFact(b.at(2).project, 'bbbbb', { text: 'Deploy on Tuesdays' });
    await syncInTurn(a, b, a);
    for (const one of [a, b]) expect(one.texts().sort()).toEqual(['Deploy on Tuesdays', 'Use spaces']);
  });

  test('keeps the id of a fact that outlived its rewound turn', async () => {
    const [a, b] = await joined('a', 'b');
    await syncInTurn(a.play(MYSQL).at(1).play(MYSQL), b);
    withdrawTurn(a.project.db, [...allTurns(a.project.db)][0].key, 'rewound', new Date().toISOString());
    await syncInTurn(a, b);
    expect([b.state(), b.texts()]).toEqual([a.state(), [MYSQL]]);
  });

  test('upholds a lock against a switch that did not know of it', async () => {
    const [a, b] = await joined('a', 'b');
    await syncInTurn(a.play(MYSQL), b);
    lockDecision(a.at(1).project, a.facts()[0].id);
    await syncInTurn(a, b.at(2).play(SWITCH), a);
    expect([a.tensions(), a.state()]).toMatchObject([[{ severity: 'blocking' }], b.state()]);
  });

  test('carries rows that changed after they were sent, and no older copy overwrites them', async () => {
    const [a, b] = await joined('a', 'b');
    const { db } = a.project;
    a.deliver({ branch: 'old', speech: { kind: 'prompt', text: 'draw the chart' } });
    const [{ key }] = allTurns(db);
    markScripted(db, key);
    savePlanFile(db, 'a', 'first.md');
    await syncInTurn(a, b);
    expect(isStanding(b.project.db, key)).toBe(false);
    unmarkScripted(db, key);
    savePlanFile(db, 'a', 'second.md');
    renameSessionBranch(db, 'old', 'new', '9');
    await syncInTurn(b.play('hello'), a, b);
    for (const { project } of [a, b])
      expect([isStanding(project.db, key), planFileOf(project.db, 'a'), branchOfTurn(project.db, key)]).toEqual([
        true,
        'second.md',
        'new',
      ]);
  });
});

describe('a purge', () => {
  test('leaves nothing on the remote or in the mirrors, although the other machine never syncs again', async () => {
    const [a, b, c] = await joined('a', 'b', 'c');
    await syncInTurn(a.play(RULE), b.at(1).play(MYSQL));
    purgeMemory(a.at(2).project, ['falcon']);
    expect(readMirror(a)).not.toMatch(/falcon/i);
    expect((await a.sync()).removedRefs).toHaveLength(2);
    await c.sync();
    expect(a.remote.reachable() + readMirror(a) + readMirror(c) + c.export()).not.toMatch(/falcon/i);
    expect(c.texts()).toEqual([MYSQL]);
  });

  test('is not undone by a machine that was offline, which loses nothing else', async () => {
    const [a, b] = await joined('a', 'b');
    await syncInTurn(a.play(RULE), b);
    editFact(b.at(1).play({ agent: `Sure. ${RULE}` }, MYSQL).project, b.facts().find(({ text }) => text === RULE).id, {
      reason: 'Falcon is secret',
    });
    purgeMemory(a.at(5).project, [a.facts()[0].id]);
    await a.sync();
    expect((await b.sync()).erased).toMatchObject({ facts: 1 });
    await a.sync();
    expect(a.remote.reachable() + readMirror(a) + readMirror(b) + a.export() + b.export()).not.toMatch(/falcon/i);
    expect([a.texts(), b.texts()]).toEqual([[MYSQL], [MYSQL]]);
  });

  test('does not hide what follows it under a row number that is used again', async () => {
    const [a, b] = await joined('a', 'b');
    await syncInTurn(a.play(RULE), b);
    purgeMemory(a.at(1).project, [a.facts()[0].id]);
    await syncInTurn(a.at(2).play(MYSQL), b.at(3).play("We'll use Postgres for the database."), a);
    expect([a.tensions().length, a.state()]).toEqual([1, b.state()]);
  });

  test('spares what the user states anew', async () => {
    const [a, b] = await joined('a', 'b');
    purgeMemory(a.play(RULE).at(1).project, [a.facts()[0].id]);
    await syncInTurn(a, b, a);
    await syncInTurn(b.at(5).play(RULE), a);
    expect(
      a
        .at(6)
        .play({ agent: `Sure. ${RULE}` })
        .turns(),
    ).toEqual([RULE, `Sure. ${RULE}`]);
  });
});

describe('a secret that an earlier Forge stored', () => {
  test('is not sent', async () => {
    const [a] = machines('a');
    insertPrompt(a, 'old', 'connect with DB_PASSWORD=hunter2hunter2x9');
    await a.sync();
    expect(a.remote.reachable()).toContain('DB_PASSWORD=[redacted]');
  });

  test("leaves the remote, other machines' refs included, once it is redacted", async () => {
    const [a, b] = await joined('a', 'b');
    rememberFact(a.project, 'Log in with swordfish', {});
    await syncInTurn(a, b.play('hello'));
    const { db } = a.project;
    db.write(() =>
      applyRewrite(
        db,
        planRewrite(db, (text) => text.replace('swordfish', '[redacted]')),
      ),
    );
    await a.sync();
    expect(a.remote.reachable() + readMirror(a)).not.toContain('swordfish');
    await syncInTurn(b, a);
    expect([a.facts().length, b.facts().length]).toEqual([1, 1]);
  });
});

describe('a remote', () => {
  const header = (format) => JSON.stringify({ format, purges: [] });

  test('with a damaged line in a purge is reported until it is mended, and only then is the purge repeated', async () => {
    const [a, b] = machines('a', 'b');
    const rule = 'Never deploy swordfish on a Friday.';
    await a
      .at(0)
      .play(rule, { agent: `Done.\nNoted (rule): ${rule}` })
      .sync();
    await b.at(1).sync();
    purgeMemory(a.at(2).project, ['swordfish']);
    const { ref } = await a.sync();
    const [forgeJson, log] = ['forge.json', 'log.jsonl'].map((name) => a.remote.git(['show', `${ref}:${name}`]));
    a.remote.plant(ref, { 'forge.json': forgeJson, 'log.jsonl': log.replace('"string:', '\0') });

    for (let tries = 0; tries < 2; tries++) expect((await b.at(3).sync()).problems).toHaveLength(1);
    await syncInTurn(a, b);
    expect(b.turns()).toEqual([
      'Never deploy [erased] on a Friday.',
      'Done.\nNoted (rule): Never deploy [erased] on a Friday.',
    ]);
  });

  test('that was emptied is filled again', async () => {
    const [a, b] = machines('a', 'b');
    await a.at(0).play(MYSQL).sync();
    rmSync(a.remote.folder, { recursive: true });
    await expect(a.sync()).rejects.toThrow('cannot reach');
    new Remote(a.remote.folder);
    await syncInTurn(a, b);
    expect(b.texts()).toEqual([MYSQL]);
  });

  test.each([
    ['no header', { 'README.md': 'hello' }, 'is damaged'],
    ['an oversized file', { 'forge.json': header(3), 'log.jsonl': ' '.repeat(17e6) }, 'over 16 MB'],
    ['a damaged line', { 'forge.json': header(3), 'log.jsonl': '{"record":"turn"\n' }, 'lines are damaged'],
  ])('with %s in a ref is reported, and mended by the machine that owns the ref', async (_, files, problem) => {
    const [a, b] = machines('a', 'b');
    const { ref } = await a.at(0).play(MYSQL).sync();
    a.remote.plant(ref, files);
    expect(await b.sync()).toMatchObject({
      pushed: true,
      problems: [{ ref, problem: expect.stringContaining(problem) }],
    });
    expect(await a.sync()).toMatchObject({ ref, problems: [] });
    expect([(await b.sync()).problems, b.texts()]).toEqual([[], [MYSQL]]);
  });

  test('with a newer format is left as it is', async () => {
    const [a, b] = machines('a', 'b');
    a.remote.plant((await a.sync()).ref, { 'forge.json': header(99), 'log.jsonl': '' });
    const refs = a.remote.refs();
    await expect(b.sync()).rejects.toThrow('newer Forge');
    expect(a.remote.refs()).toBe(refs);
  });
});
