// A question about the past is answered in two calls: a search, and then opening its best hit.
import { describe, expect, test } from 'vitest';
import { withdrawTurn } from '../../../src/facts/turns/authorship';
import { forgetFacts } from '../../../src/features/edit/forget';
import { purgeMemory } from '../../../src/features/purge/purge';
import { rebuildFacts } from '../../../src/features/rebuild/rebuild';
import { searchMemory } from '../../../src/features/search/search';
import { openById } from '../../../src/features/search/show';
import { formatOpened } from '../../../src/features/search/show-rows';
import { explainFact, formatExplanation } from '../../../src/features/search/why';
import { turnId } from '../../../src/store/turn';
import { allTurns } from '../../../src/store/turns';
import { Conversation } from '../../support/conversation';
import { git } from '../../support/files.mjs';
import { overStdio } from '../../support/mcp.mjs';
import { startedSession } from '../../support/scratch.mjs';

const REASON = 'it runs on the Postgres that we already have';
const OPTIONS = `There are three options for the job queue:

1. **BullMQ**: fast, but it needs Redis.
2. **pg-boss**: ${REASON}.
3. **SQS**: managed, but ties us to AWS.

Which do you prefer?`;
const NOTE = { agent: 'Noted (decision): Background jobs run on pg-boss.' };
const DAY_MS = 86_400_000;

const after = (...turns) => new Conversation().play(...turns);
const search = ({ project }, query, options = {}) => searchMemory(project, query, options);
const show = ({ project }, id, offset = 0) => formatOpened(openById(project, id, offset)).join('\n');
const listTurns = ({ project }) => [...allTurns(project.db)];
const chatter = Array.from({ length: 320 }, (_, index) => ({ agent: `The pg-boss worker ${index} passes.` }));

describe('why did we pick it?', () => {
  const withFact = after('we need background jobs', { agent: OPTIONS }, 'go with 2', NOTE, '/clear', ...chatter);
  const withoutFact = after({ agent: `I recommend pg-boss, as ${REASON}.` }, 'hm, carry on', '/clear', ...chatter);

  test.each([
    'Why did we pick pg-boss?',
    'why PG-BOSS',
    'Remind me why we went with pg-boss again',
    "what was the reason for choosing pg-boss over the alternatives we'd looked at?",
    'Warum haben wir pg-boss gewählt?',
    'Почему мы выбрали pg-boss?',
    '为什么选择 pg-boss？',
  ])('%s', (question) => {
    for (const talk of [withFact, withoutFact]) expect(show(talk, search(talk, question)[0].id)).toContain(REASON);
  });

  test('neither a later switch nor the question itself comes before the answer', () => {
    const question = 'Why did we pick pg-boss for the job queue?';
    const talk = after({ agent: OPTIONS }, 'go with 2', '/clear', 'Switch from pg-boss to SQS.', '/clear', question);
    for (const query of [question, 'why pg-boss?']) expect(show(talk, search(talk, query)[0].id)).toContain(REASON);
    expect(search(talk, question).at(-1).snippet).toBe(question);
  });

  test('a question about our own work needs only half of its words', () => {
    expect(search(after('Never use floats for money.'), 'how do we store money?')[0].kind).toMatch(
      /constraint|rejection/,
    );
  });

  test.each([
    ['an outright pick', [{ agent: OPTIONS }, 'go with 2']],
    ['a note on a pick', [{ agent: OPTIONS }, 'the second one', NOTE]],
    ['a note on a yes', [{ agent: `For background jobs I suggest pg-boss: ${REASON}. Shall I?` }, 'yes', NOTE]],
    [
      'a pick after a question',
      [
        { agent: OPTIONS },
        'is 2 fast?',
        { agent: 'I suggest pg-boss: jobs are fast. Shall I set it up?' },
        'yes',
        { agent: 'Noted (decision): The job queue is pg-boss, which runs on Postgres.' },
      ],
    ],
    [
      'a number after a question',
      [{ agent: OPTIONS }, 'does the second one retry?', { agent: 'Yes, with backoff.' }, 'go with 2', NOTE],
    ],
    [
      'a number after questions that name the option',
      [
        ...['What should run our background jobs?', { agent: OPTIONS }, 'Does pg-boss retry?'],
        ...[{ agent: 'Yes, pg-boss retries jobs.' }, 'how much is 3', { agent: 'Cents. Which do you want?' }],
        ...['ok, go with 2', NOTE],
      ],
    ],
    ['a choice by name', [{ agent: OPTIONS }, "We'll use pg-boss for jobs."]],
    ['a long message', [{ agent: `${'I read the code. '.repeat(400)}\n\n${OPTIONS}` }, 'go with 2', NOTE]],
  ])('why gives the proposal behind %s', (_, turns) => {
    const talk = after(...turns);
    const lines = formatExplanation(explainFact(talk.project, talk.facts()[0].id)).join('\n');
    expect(lines).toContain(REASON);
    expect(lines.length).toBeLessThan(3500);
  });

  test.each([
    ['other work', 'Fix the login page.', 'It is fixed.'],
    ["the agent's own question", 'do they retry?', 'They all do. How many retries do you want?'],
  ])('a number picks nothing from a list before %s', (_, prompt, agent) => {
    expect(after({ agent: OPTIONS }, prompt, { agent }, '2', NOTE).facts()).toEqual([]);
  });

  test('why gives no proposal for a rule that answered nothing', () => {
    const talk = after({ agent: 'The tests pass. Anything else?' }, 'Never push to main.');
    expect(explainFact(talk.project, talk.facts()[0].id).proposal).toBeUndefined();
  });
});

describe('the order of hits', () => {
  test('the exact phrase comes first, even before a fact that has its words apart', () => {
    const talk = after('Never limit the exchange rate.', { agent: 'We hit the rate limit again today.' });
    expect(search(talk, 'rate limit').map(({ kind }) => kind)).toEqual(['reply', 'constraint', 'prompt']);
  });

  test('a word as it was typed comes before another with its stem', () => {
    const talk = after({ agent: 'That is the universe of our tests.' }, { agent: 'The university.' });
    expect(search(talk, 'universe')[0].snippet).toContain('universe');
  });

  test('many turns with the word do not bury the fact that has only its synonym', () => {
    const talk = after("We'll use Postgres.", ...chatter.map(({ agent }) => ({ agent: `${agent} Database is up.` })));
    expect(search(talk, 'database').findIndex(({ type }) => type === 'fact')).toBeOneOf([1, 2, 3, 4]);
  });

  test.each(['привет', 'ΟΔΌΣ', 'straße', 'STRAẞE', 'İstanbul', 'ışık', 'Հայերեն', 'გამარჯობა', 'ᏣᎳᎩ', '𞤀𞤣𞤤𞤢𞤥', 'Việt'])(
    'letter case does not matter in %s',
    (word) => {
      const forms = [word, word.toUpperCase(), word.toLowerCase()];
      const talk = after(...forms.map((form, index) => ({ agent: `${index}: ${form} here` })));
      for (const form of forms) expect(search(talk, form)).toHaveLength(3);
    },
  );
});

describe('opening an id', () => {
  test('gives a turn whole, with the neighbours of its own session only', () => {
    const long = `${'Step after step. '.repeat(500)}The end.`;
    const talk = after('elsewhere', '/clear', 'how?', { agent: long }, 'thanks', '/clear', 'later');
    rebuildFacts(talk.project);
    expect(openById(talk.project, `[${search(talk, 'step')[0].id.toUpperCase()}]`)).toMatchObject({
      turn: { text: long },
      before: [{ text: 'how?' }],
      after: [{ text: 'thanks' }],
    });
  });

  test('gives a huge turn in pages that add up to it, and only a part as a neighbour', () => {
    const huge = 'Ünïcode 👩‍👩‍👧 line.\n'.repeat(3000).trim();
    const talk = after({ agent: huge }, 'thanks');
    const [id, nextId] = listTurns(talk).map(({ key }) => turnId(key));
    let [text, offset] = ['', 0];
    while (offset !== undefined) {
      const page = openById(talk.project, id, offset);
      [text, offset] = [text + page.turn.text, page.nextOffset];
    }
    expect(text).toBe(huge);
    expect(show(talk, nextId).length).toBeLessThan(5000);
    expect(() => show(talk, id, 1e6)).toThrow('has only');
  });

  test('marks what was replaced, in the fact, in its prompt and in its note', () => {
    const talk = after('jobs should run on pg-boss', NOTE);
    const [{ id }] = talk.facts();
    talk.play('move the background jobs from pg-boss to SQS', {
      agent: `Noted (decision, replaces ${id}): Background jobs run on SQS.`,
    });
    expect(show(talk, id)).toMatch(/\(superseded.*Superseded by.*SQS.*prompt[^\n]*outdated.*reply[^\n]*outdated/s);
  });

  test('keeps a forgotten fact out of the turns around it, and marks it when it is named', () => {
    const talk = after('hello', 'jobs should run on pg-boss', NOTE);
    const [{ id }] = talk.facts();
    forgetFacts(talk.project, [id]);
    expect(show(talk, search(talk, 'hello')[0].id)).not.toContain('pg-boss');
    expect(search(talk, 'pg-boss')).toEqual([]);
    expect(show(talk, id)).toContain('(forgotten');
  });

  test('gives nothing that was rewound or purged', () => {
    const talk = after('first', 'the rewound one', 'the purged one', 'last');
    const keys = listTurns(talk).map(({ key }) => key);
    withdrawTurn(talk.project.db, keys[1], 'rewound', new Date().toISOString());
    purgeMemory(talk.project, [turnId(keys[2])]);
    expect(openById(talk.project, turnId(keys[0])).after).toMatchObject([{ text: 'last' }]);
    for (const key of keys.slice(1, 3)) expect(() => show(talk, turnId(key))).toThrow(turnId(key));
  });
});

describe('filters', () => {
  const talk = new Conversation();
  const sayOn = (branch, text) => {
    talk.deliver({ branch, speech: { kind: 'prompt', text } });
    talk.deliver({ branch, speech: { kind: 'reply', text: 'Done.' } });
  };
  talk.clock -= 10 * DAY_MS;
  sayOn('hotfix', 'Never round an invoice.');
  talk.clock += 10 * DAY_MS;
  for (let index = 0; index < 320; index++) sayOn('main', `invoice ${index}`);
  sayOn('export', 'Always sign the invoice export.');
  const find = (options, query = 'invoice') => search(talk, query, options).map(({ snippet }) => snippet);

  test('a branch finds its facts and turns behind many newer ones, though the session has moved on', () => {
    expect(find({ branch: 'hotfix' })).toEqual(['Never round an invoice.', 'Never round an invoice.']);
    expect(find({ branch: 'export' }, 'what are the rules?')).toEqual(['Always sign the invoice export.']);
  });

  test.each(['3d', '1 week ago', 'yesterday', new Date(Date.now() - 2 * DAY_MS).toISOString().slice(0, 10)])(
    'since %s leaves out what is older',
    (since) => {
      expect([find({}, 'round').length, find({ since }, 'round').length]).toEqual([2, 0]);
      expect(find({ since }, 'sign')).toHaveLength(2);
    },
  );

  test.each([{ since: '2026-02-30' }, { since: '03/04/2026' }, { since: '' }, { branch: 'nope' }, { branch: '' }])(
    '%j is refused',
    (options) => expect(() => find(options)).toThrow(/not a date|knows a branch/),
  );
});

test('the built program answers through the CLI and through MCP alike', async () => {
  const session = await startedSession();
  const { project } = session;
  await session.say('we need background jobs');
  await session.reply(OPTIONS);
  await session.say('go with 2');
  const [hit] = JSON.parse(project.forge('search', 'Why did we pick pg-boss?', '--since', 'yesterday', '--json'));
  expect(project.forge('show', hit.id)).toContain(REASON);
  const { proposal } = JSON.parse(project.forge('why', hit.id, '--json'));
  expect(JSON.parse(project.forge('show', proposal.id, '--json'))).toMatchObject({ type: 'turn', text: OPTIONS });

  const { call } = await overStdio(project);
  const { results } = await call('search', { query: 'Why did we pick pg-boss?', branch: '' });
  expect(results.map(({ id }) => id)).toEqual([hit.id, proposal.id]);
  for (const input of [{ id: hit.id }, { query: proposal.id }])
    expect(JSON.stringify(await call('search', input))).toContain(REASON);
  project.forge('remember', 'Always write haiku in commits', '--global');
  const [global] = (await call('search', { query: 'haiku' })).results;
  expect(await call('search', { id: global.id })).toMatchObject({ text: 'Always write haiku in commits' });
  for (const input of [{}, { id: 'zzzzz' }, { query: 'jobs', branch: 'nope' }, { query: 'jobs', since: 'soon' }])
    expect(await call('search', input)).toHaveProperty('error');
});

test('a search of one branch has the facts from commands, unless they are limited to another', async () => {
  const { project } = await startedSession();
  git(project, 'checkout', '-qb', 'one');
  project.forge('remember', 'Money is stored in whole cents.');
  project.forge('remember', 'Round cents down.', '--branch');
  git(project, 'checkout', '-qb', 'two');
  const found = project.forge('search', 'cents', '--branch', 'two');
  expect(found).toContain('whole cents');
  expect(found).not.toContain('Round');
});
