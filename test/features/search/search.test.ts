import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { appendEvents } from '../../../src/facts/tables/events';
import { rebuildFacts } from '../../../src/features/rebuild/rebuild';
import { searchMemory } from '../../../src/features/search/search';
import { Conversation } from '../../support/conversation';

const after = (...turns) => new Conversation().play(...turns);
const hits = ({ project }, query, options = {}) => searchMemory(project, query, options);
const snippets = (talk, query) => hits(talk, query).map(({ snippet }) => snippet);
const change = (talk, draft) => appendEvents(talk.project.db, 'by hand', new Date().toISOString(), [draft]);

describe('what a query finds', () => {
  test.each([
    ['migrating', 'The migrations ran twice.'],
    ['database', 'Postgres was slow.'],
    ['db', 'MongoDB was slow.'],
    ['postgres', 'PostgreSQL was slow.'],
    ['postgres', 'The database was slow.'],
    ['auth', 'The login page hangs.'],
    ['login', 'Authentication hangs.'],
    ['backend', 'It uses Express.'],
    ['user', 'It is in getUserById.'],
    ['getuserbyid', 'It is in getUserById.'],
    ['get_user_by_id', 'It is in getUserById.'],
    ['getUserById', 'It is in get_user_by_id.'],
    ['parser', 'See HTMLParser.'],
    ['billing/invoice.ts', 'See src/billing/invoice.ts:12.'],
    ['c++', 'It is written in C++.'],
    ['cafe', 'The café page.'],
    ['RÉSUMÉ', 'The resume page.'],
    ['strasse', 'Die Straße fehlt.'],
    ['οδος', 'Η οδός λείπει.'],
    ['发票', '看一下发票页面'],
    ['票', '看一下发票'],
    ['redis', '缓存用Redis吧'],
    ['我们用什么数据库？', '数据库太慢了'],
    ['請求', '請求書を確認しました'],
    ['결제', '결제가 실패했습니다'],
    ['the', 'Open the page.'],
    ['what did we decide about the database?', 'Postgres it is.'],
    ['which database do we use in production?', 'Postgres it is.'],
    ["why's the invoice export slow on Mondays?", 'The invoice export is slow.'],
  ])('%s finds %s', (query, text) => {
    expect(snippets(after({ agent: 'Nothing here.' }, { agent: text }), query)).toEqual([text]);
  });

  test.each([
    'kubernetes',
    'what did we decide about sourdough?',
    'what is the capital of France?',
    'how to build a birdhouse',
    'black hole',
    'c#',
    'backend',
    '票发',
    '"letters capital"',
    '',
    '?!',
  ])('%j finds nothing', (query) => {
    const talk = after('We decided to use Postgres.', {
      agent: 'Plan C: build it in black, express it in capital letters. 看一下发票',
    });
    expect(hits(talk, query)).toEqual([]);
  });

  test('a question with no subject lists the facts of its kind', () => {
    const talk = after("We'll use Postgres.", 'Never push to main.');
    expect(hits(talk, 'what did we decide?')).toMatchObject([{ kind: 'decision' }]);
    expect(hits(talk, 'what are the rules?')).toMatchObject([{ kind: 'constraint' }]);
  });

  test('no query is an error', () => {
    const talk = after("We'll use Postgres.", { agent: 'a AND b 发票' });
    const syntax = fc.constantFrom(
      ...'" AND OR NOT NEAR( ) * ^ : - + { } \\ [ ` \0 \ud800 \u0301 票 a postgres'.split(' '),
      ' ',
    );
    const queries = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: syntax }));
    fc.assert(
      fc.property(queries, (query) => Array.isArray(hits(talk, query))),
      { seed: 1, numRuns: 600 },
    );
  });

  test('an old turn with a rare word is found among many newer ones with the common word', () => {
    const newer = Array.from({ length: 700 }, (_, index) => ({ agent: `Invoice ${index} is done.` }));
    const talk = after({ agent: 'The invoice from Zanzibar.' }, ...newer);
    expect(snippets(talk, 'zanzibar invoice missing')).toEqual(['The invoice from Zanzibar.']);
    expect([undefined, 3, 500].map((limit) => hits(talk, 'invoice', { limit }).length)).toEqual([25, 3, 100]);
  });
});

describe('what a hit says', () => {
  test('active facts come first, and what was replaced is marked', () => {
    const talk = after("We'll use MySQL for the database.", 'Switch from MySQL to Postgres for the database.');
    const found = hits(talk, 'database');
    expect(found[0]).toMatchObject({ type: 'fact', status: 'active', project: 'my app', at: expect.any(String) });
    expect(found.filter(({ type }) => type === 'fact').at(-1)).toMatchObject({ status: 'superseded' });
    expect(found.filter(({ outdated }) => outdated)).toMatchObject([{ snippet: "We'll use MySQL for the database." }]);
  });

  test('a rejection comes before a newer fact that fits as well', () => {
    const talk = after("We won't use Kafka for invoices.", "We'll use Stripe for invoices.");
    expect(hits(talk, 'invoices').map(({ kind }) => kind)).toEqual(['rejection', 'decision', 'prompt', 'prompt']);
  });

  test("the query's own word comes before a synonym, and a turn about it before a passing mention", () => {
    const turns = ['The database is slow.', `The database, ${'and so on, '.repeat(9)}end.`, 'MySQL is slow.'];
    expect(snippets(after(...turns.map((agent) => ({ agent }))), 'database')).toEqual(turns);
  });

  test('a forgotten fact is gone, with its sentence and the echo of it', () => {
    const said = "We'll use Zanzibar for storage.";
    const talk = after(`${said} Why is the page slow?`, { agent: `You said: ${said}` });
    change(talk, { type: 'forgotten', subject: talk.facts()[0].id });
    expect(hits(talk, 'zanzibar')).toEqual([]);
    expect(hits(talk, 'page')).toMatchObject([{ text: '… Why is the page slow?' }]);
  });

  test('a reworded fact is found by its new words, also after a rebuild', () => {
    const talk = after("We'll use Zanzibar for storage.");
    change(talk, { type: 'edited', subject: talk.facts()[0].id, amendment: { text: 'Use Timbuktu' } });
    const expectReworded = () => {
      expect(hits(talk, 'timbuktu')).toMatchObject([{ type: 'fact' }]);
      expect(hits(talk, 'zanzibar')).toMatchObject([{ type: 'turn', outdated: true }]);
    };
    expectReworded();
    for (const index of ['turn_index', 'fact_index'])
      talk.project.db.exec(`INSERT INTO ${index} (${index}) VALUES ('delete-all')`);
    rebuildFacts(talk.project);
    expectReworded();
  });

  test('the snippet of a long turn shows where the words stand together', () => {
    const filler = 'Lorem ipsum dolor. '.repeat(200);
    const [hit] = hits(after({ agent: `Queries. ${filler}The café query\nis slow. ${filler}` }), 'cafe queries');
    expect(hit.snippet).toMatch(/^….*The café query is slow.*…$/);
    expect(hit.snippet.length).toBeLessThanOrEqual(200);
    expect(hit.text.length).toBeLessThanOrEqual(2000);
  });
});
