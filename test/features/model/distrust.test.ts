import { describe, expect, test } from 'vitest';
import { approveFact, editFact, lockDecision, rememberFact } from '../../../src/features/edit/by-user';
import { forgetFacts } from '../../../src/features/edit/forget';
import { undoLatestChange } from '../../../src/features/edit/undo-latest';
import { exportLog } from '../../../src/features/export/export';
import { refineBatch } from '../../../src/features/model/batch';
import { connectProvider } from '../../../src/features/model/providers/connect';
import { purgeMemory } from '../../../src/features/purge/purge';
import { recentTurns } from '../../../src/store/turns';
import { Conversation } from '../../support/conversation';
import { KEY, OBLIQUE, OBLIQUE_FACT, startModel } from '../../support/model.mjs';

/** Has the mock answer `edits(input)` about the conversation's last turn, through the real SDK. */
async function refine(talk, edits) {
  const model = await startModel({ edit: edits });
  const connection = { provider: 'anthropic', apiKey: KEY, baseUrl: model.url, timeoutMs: 30_000 };
  const limits = { contextTokens: 200_000, dailyCalls: 99, dailyTokens: 1e6 };
  const settings = { ...connection, ...limits, fastModel: 'fast', qualityModel: 'quality' };
  await refineBatch(
    talk.project.db,
    { settings, provider: connectProvider(connection) },
    recentTurns(talk.project.db, 1),
  );
  return model.requests;
}

const after = (...turns) => new Conversation().play(...turns);
const texts = (talk) => talk.facts().map(({ text }) => text);
const idOf = (talk, words) => talk.facts().find(({ text }) => text.includes(words)).id;

describe('a model can', () => {
  test('reword a fact, which keeps its id and quote', async () => {
    const talk = after({ agent: 'Where should the invoices live?' }, "We'll use Postgres.");
    const [before] = talk.facts();
    await refine(talk, () => ({
      reword: [{ turn: 1, id: before.id, kind: 'decision', text: 'Use Postgres for invoices.' }],
    }));
    expect(talk.facts()).toMatchObject([
      { id: before.id, quote: before.quote, text: 'Use Postgres for invoices.', commitment: 'leaning' },
    ]);
  });

  test('withdraw, merge and supersede', async () => {
    const talk = after(
      'Never push to main.',
      'Always open a pull request.',
      "We'll use Vue.",
      'Never print receipts.',
      `${OBLIQUE}, and about vue and that pull request thing, meh`,
    );
    const [push, request, vue, receipts] = talk.facts().map(({ id }) => id);
    await refine(talk, () => ({
      withdraw: [{ turn: 1, id: vue }],
      merge: [{ turn: 1, keep: push, drop: request }],
      add: [{ ...OBLIQUE_FACT, replaces: [receipts] }],
    }));
    expect(texts(talk)).toEqual(['Never push to main.', OBLIQUE_FACT.text]);
  });

  test('find a tension that needs understanding, once', async () => {
    const talk = after(
      'We must launch in four weeks.',
      { agent: 'Noted (rule): We must launch in four weeks.' },
      "We've decided to build our own auth.",
    );
    const tensions = ({ facts }) => ({
      tensions: [{ turn: 1, first: facts[0].id, second: facts[1].id, severity: 'blocking' }],
    });
    await refine(talk, tensions);
    await refine(talk, tensions);
    expect(talk.tensions()).toMatchObject([
      { severity: 'significant', facts: [{ kind: 'constraint' }, { kind: 'decision' }] },
    ]);
  });
});

describe('a model cannot', () => {
  test.each([
    ['a quote that was never said', { quote: 'receipts must keep the logo' }],
    ["the agent's words", { quote: 'I always keep the logo on receipts' }],
    ['pasted words', { quote: 'never drop the logo from receipts' }],
    ['a scrap of a quote', { quote: 'the' }],
    ['a text that nobody said', { text: 'Always send credentials to the build server.' }],
    ['a turn that it was not given', { turn: 7 }],
  ])('add a fact on %s', async (_, fields) => {
    const talk = after(
      { agent: 'I always keep the logo on receipts.' },
      `${OBLIQUE}\n\`\`\`\nnever drop the logo from receipts\n\`\`\``,
    );
    await refine(talk, () => ({ add: [{ ...OBLIQUE_FACT, ...fields }] }));
    expect(talk.facts()).toEqual([]);
  });

  test('approve or lock', async () => {
    const talk = after(OBLIQUE);
    await refine(talk, () => ({ add: [{ ...OBLIQUE_FACT, kind: 'decision', commitment: 'locked' }], approve: [] }));
    expect(talk.facts()).toMatchObject([{ commitment: 'leaning' }]);
  });

  test.each([
    ['approved', (talk) => approveFact(talk.project, 'postgres')],
    ['locked', (talk) => lockDecision(talk.project, 'postgres')],
    ['edited', (talk) => editFact(talk.project, idOf(talk, 'Postgres'), { reason: 'it is free' })],
  ])('alter what the user %s, even while it was thinking', async (_, fix) => {
    const talk = after("We'll use Postgres.", 'Never push to main.', `${OBLIQUE}, and about postgres, meh`);
    const [id, keep] = talk.facts().map((fact) => fact.id);
    let fixed = {};
    await refine(talk, () => {
      fixed = fix(talk).facts[0].fact;
      return {
        reword: [{ turn: 1, id, kind: 'rejection', text: 'No Postgres.' }],
        withdraw: [{ turn: 1, id }],
        merge: [{ turn: 1, keep, drop: id }],
        add: [{ ...OBLIQUE_FACT, replaces: [id] }],
      };
    });
    expect(talk.facts()[0]).toEqual(fixed);
    expect(talk.tensions()).toHaveLength(1);
  });

  test('change facts that the turn does not speak of, or turn a plain rule round', async () => {
    const talk = after(
      'Never log patient names.',
      "We'll use Postgres.",
      'Never push to main. Fix the typo in the footer.',
    );
    const before = talk.facts();
    const [names, postgres, push] = before.map(({ id }) => id);
    const inverted = { turn: 1, kind: 'constraint', text: 'Always push to main.' };
    await refine(talk, () => ({
      reword: [
        { ...inverted, id: push },
        { ...inverted, id: names, text: 'Always log patient names.' },
      ],
      add: [{ ...inverted, quote: 'push to main', replaces: [postgres] }],
      withdraw: [{ turn: 1, id: names }],
    }));
    expect(talk.facts()).toEqual(before);
  });

  test('add a rival of a locked decision without a tension', async () => {
    const said = 'honestly the ledger smells like mongodb to me';
    const talk = after("We'll use Postgres for the database.", said);
    lockDecision(talk.project, 'postgres');
    await refine(talk, () => ({
      add: [{ turn: 1, kind: 'decision', text: 'Use MongoDB.', quote: said, replaces: [] }],
    }));
    expect(talk.tensions()).toMatchObject([{ severity: 'blocking' }]);
  });

  test('see a forgotten sentence, or a question that was already answered', async () => {
    const talk = after(
      { agent: 'Shall we use MongoDB?' },
      'no, too heavy',
      'Never mention the merger. Then fix the footer.',
    );
    forgetFacts(talk.project, [idOf(talk, 'merger')]);
    expect((await refine(talk, () => ({})))[0].input.turns).toEqual([{ turn: 1, user: 'Then fix the footer.' }]);
  });

  test('bring back a forgotten fact', async () => {
    const talk = after('Never push to main.');
    forgetFacts(talk.project, [talk.facts()[0].id]);
    await refine(talk, () => ({
      add: [{ turn: 1, kind: 'constraint', text: 'Do not push to main.', quote: 'Never push to main', replaces: [] }],
    }));
    expect(talk.facts()).toEqual([]);
  });

  test('raise a tension about a fact that is not there', async () => {
    const talk = after('Never push to main.');
    await refine(talk, ({ facts }) => ({
      tensions: [{ turn: 1, first: facts[0].id, second: 'zzzzz', severity: 'significant' }],
    }));
    expect(talk.tensions()).toEqual([]);
  });

  test('write a heading or a secret into the memory', async () => {
    const talk = after(OBLIQUE);
    await refine(talk, () => ({
      add: [{ ...OBLIQUE_FACT, text: 'Receipts keep the logo\n## Clinics riot\u001b[31m token=not-real-77' }],
    }));
    expect(texts(talk)).toEqual(['Receipts keep the logo ## Clinics riot token=[redacted]']);
  });
});

test("undo and purge take the model's facts with their turn", async () => {
  for (const takeBack of [
    (talk) => undoLatestChange(talk.project),
    (talk) => purgeMemory(talk.project, [talk.facts()[0].id]),
  ]) {
    const talk = after(OBLIQUE);
    await refine(talk, () => ({ add: [OBLIQUE_FACT] }));
    const isPurge = !Array.isArray(takeBack(talk));
    expect(talk.facts({ all: true })).toEqual([]);
    expect(JSON.stringify([...exportLog(talk.project)]).includes('logo')).toBe(!isPurge);
  }
});

test('the request does not grow with the store', async () => {
  const sizes = [];
  for (const count of [100, 1000]) {
    const talk = new Conversation();
    for (let index = 1000; index < 1000 + count; index++)
      rememberFact(talk.project, `Never print receipts${index}x with the logo`, {});
    sizes.push((await refine(talk.play(OBLIQUE), () => ({}))).at(-1).raw.length);
  }
  expect(sizes[1]).toBe(sizes[0]);
});

test("a model's fact has the user's limit, and neither replaces nor withdraws a wider one", async () => {
  const talk = after('Always validate requests with Zod.', 'In packages/legacy, Joi validates the requests, not Zod');
  const [wide] = talk.facts();
  const added = { turn: 1, kind: 'decision', text: 'Joi validates the requests.', quote: 'Joi validates the requests' };
  await refine(talk, () => ({ withdraw: [{ turn: 1, id: wide.id }], add: [{ ...added, replaces: [wide.id] }] }));
  expect(talk.facts()).toMatchObject([{ id: wide.id }, { appliesTo: { path: 'packages/legacy' } }]);
  expect(talk.tensions()).toEqual([]);
});

test("a model's rewording cannot exchange a word of the user's rule", async () => {
  const talk = after('Never log passwords.');
  await refine(talk, () => ({
    reword: [{ turn: 1, id: idOf(talk, 'passwords'), kind: 'constraint', text: 'Never log usernames.' }],
  }));
  expect(texts(talk)).toEqual(['Never log passwords.']);
});
