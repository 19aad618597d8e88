import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findConflicts } from '../../../src/features/instructions/conflicts';
import { findLoadedFacts } from '../../../src/features/instructions/duplicates';

const SAMPLE = readFileSync(new URL('../../fixtures/instructions-sample.md', import.meta.url), 'utf8');

/** 'loaded', the quote of the line that contradicts the fact, or 'sent'. */
function judge(text, statement, fields = {}, loaded = 'now') {
  const facts = [{ id: 'k3f9x', kind: 'constraint', status: 'active', source: {}, text: statement, ...fields }];
  const files = [{ path: 'CLAUDE.md', text, changedAt: 0, loaded }];
  const [conflict] = findConflicts(facts, files);
  return conflict?.lines[0].quote ?? (findLoadedFacts(facts, files).length > 0 ? 'loaded' : 'sent');
}

describe('against a long file', () => {
  test.each([
    "We'll use npm.",
    'No pnpm in this project.',
    "We'll use Postgres for the database.",
    'Always use Drizzle.',
    'Never use any.',
    'Never edit files under generated/.',
    'Always keep functions under 40 lines.',
    "We'll use Zod for validation.",
    'Always write tests for new endpoints.',
    'Always write tests for new endpoints, because the mobile team depends on them.',
    'No lodash.',
    'Money is stored in whole cents, never as floats.',
    'Never push to main.',
    "Don't commit secrets.",
    'From now on, run npm run lint before you commit.',
  ])('"%s" is loaded', (fact) => expect(judge(SAMPLE, fact)).toBe('loaded'));

  test.each([
    ["We'll use pnpm.", 'Package manager: npm (not pnpm)'],
    ['The project uses pnpm as its package manager, because it is faster.', 'Package manager: npm (not pnpm)'],
    ['Dependencies are installed with pnpm.', 'Package manager: npm (not pnpm)'],
    ["Let's switch to yarn.", 'Package manager: npm (not pnpm)'],
    ['Never use npm.', 'Package manager: npm (not pnpm)'],
    ["We'll use MySQL for the database.", 'Database: PostgreSQL'],
    ["We'll use MongoDB for the database.", 'Database: PostgreSQL'],
    ["We'll use Prisma as the ORM.", 'ORM: Drizzle'],
    ["We'll use Jest for tests.", 'Testing: Vitest'],
    ['No Tailwind.', 'Styling: Tailwind'],
    ["We'll use Paddle for payments.", 'Use Stripe for payments.'],
    ["We'll use lodash.", 'Never use lodash or moment.'],
    ['Store sessions in Redis.', 'Never use Redis for sessions.'],
    ['Keep functions under 50 lines.', 'Keep functions under 40 lines.'],
    ['Use 4 spaces for indentation.', 'Use 2 spaces for indentation.'],
    ['Always use tabs for indentation.', 'Use 2 spaces for indentation.'],
    ['Always push to main.', 'Push to main'],
  ])('"%s" goes against "%s"', (fact, line) => expect(judge(SAMPLE, fact)).toBe(line));

  test.each([
    'No yarn.',
    "We'll use Redis for caching.",
    'Never use Redis.',
    "We'll use SQLite for tests.",
    "We'll use Playwright.",
    "We'll use React.",
    "We'll use jQuery.",
    "We'll use Luxon.",
    "We'll use pytest.",
    "We'll use uv.",
    "We'll use Pydantic for validation.",
    "We'll use Go for the CLI.",
    "We'll use GraphQL.",
    "We'll use Yarn for the docs site.",
    'No MongoDB.',
    'Never run npm publish.',
    'Never use npm link.',
    'Never use Postgres enums.',
    'Never call Stripe from the browser.',
    'Never mock Drizzle in tests.',
    'Never use Zod in the worker.',
    'Never use Tailwind for emails.',
    'Use default exports.',
    'Never add comments.',
    'Never rebase shared branches.',
    'Never use transactions.',
    'Catch every error and log it.',
    'Never edit files under generated/ or vendor/.',
    'Never edit files under generated/api/.',
    'Keep files under 400 lines.',
    'Always write tests for new endpoints and jobs.',
    'No lodash, because it doubles the bundle.',
    'Money is stored in whole cents, never as floats. Taxes are rounded per line.',
    'Never push to release.',
  ])('"%s" is sent, and raises nothing', (fact) => expect(judge(SAMPLE, fact)).toBe('sent'));
});

test.each([
  ['never pnpm', "We'll use pnpm.", 'never pnpm'],
  ['Use npm, never pnpm.', "We'll use pnpm for package management.", 'Use npm, never pnpm.'],
  ['- Use npm for everything. Never pnpm.', "We'll use pnpm.", 'Use npm for everything.'],
  ['Use npm', "We'll use pnpm.", 'Use npm'],
  ['This project uses `npm`.', "We'll use pnpm.", 'This project uses `npm`.'],
  ['Do NOT use pnpm or yarn.', "We'll use pnpm.", 'Do NOT use pnpm or yarn.'],
  ['Always use npm, never pnpm or yarn.', "We'll use pnpm.", 'Always use npm, never pnpm or yarn.'],
  ['Avoid pnpm.', "We'll use pnpm.", 'Avoid pnpm.'],
  ['Never use pnpm: it breaks the Docker build.', "We'll use pnpm.", 'Never use pnpm: it breaks the Docker build.'],
  ['Never use pnpm, it breaks our CI.', "We'll use pnpm.", 'Never use pnpm, it breaks our CI.'],
  ['Never use semicolons.', 'Always use semicolons.', 'Never use semicolons.'],
  ['Use Redis for caching.', 'No Redis.', 'Use Redis for caching.'],
  ['Use npm.\nUse pnpm.', "We'll use pnpm.", 'loaded'],
  ['Use pnpm for package management.', "We'll use pnpm.", 'loaded'],
  ['Use pnpm, not npm.', 'Never use npm.', 'loaded'],
  ['Use pnpm instead of npm.', "We'll use pnpm, not npm.", 'loaded'],
  ['- [Tests](tests.md) — Never mock the database in tests', 'Never mock the database in tests.', 'loaded'],
  ['Nunca uses jQuery en el panel.', 'Nunca uses jQuery en el panel.', 'loaded'],
  ['日志里不要写邮箱。', '日志里不要写邮箱。', 'loaded'],
  ['Use pnpm, not npm, in the docs folder.', "We'll use pnpm.", 'sent'],
  ['Use pnpm for the docs site.', "We'll use pnpm.", 'sent'],
  ['Use Redis.', "We'll use Redis for caching.", 'sent'],
  ['The docs site is built apart. Use npm.', "We'll use pnpm.", 'sent'],
  ['Use npm or pnpm.', "We'll use pnpm.", 'sent'],
  ['Use npm to publish.', "We'll use pnpm.", 'sent'],
  ['We used to use npm.', "We'll use pnpm.", 'sent'],
  ['Never use pnpm unless the user asks.', "We'll use pnpm.", 'sent'],
  ['Never use pnpm - except in tools/.', 'Never use pnpm.', 'sent'],
  ['- Never use pnpm.\n  - Exception: the docs site.', 'Never use pnpm.', 'sent'],
  ['In the docs site:\n\n- Use npm.', "We'll use npm.", 'sent'],
  ['In the docs site:\n\nUse npm.', "We'll use npm.", 'sent'],
  ['These rules are out of date.\n\n- Use npm.', "We'll use npm.", 'sent'],
  ["## Dos and don'ts\n- Use npm.", "We'll use npm.", 'sent'],
  ['## Tests\n- Never use Redis.', 'Never use Redis.', 'sent'],
  ['## Tests\n- Never use Redis.', "We'll use Redis for caching.", 'sent'],
  ['## Docs site\n- Never call the API directly.', 'Never call the API directly.', 'sent'],
  ['Text.\n\n    Use npm.', "We'll use npm.", 'sent'],
  ['Keep coverage > 80%.', 'Keep coverage < 80%.', 'sent'],
  ['Use C++.', 'Use C.', 'sent'],
  ['Never commit .env.', 'Never commit env.', 'sent'],
  ['Never edit `*.ts`.', 'Never edit `*.js`.', 'sent'],
  ['Services call repositories.', 'Repositories call services.', 'sent'],
  ['Never use port 3000.', 'Never use port 8080.', 'sent'],
  ['Always support Node 20.', 'Always support Node 22.', 'sent'],
  ['Do not always retry requests.', 'Never retry requests.', 'sent'],
])('%j and "%s": %s', (text, fact, outcome) => expect(judge(text, fact)).toBe(outcome));

test.each([
  [{ kind: 'task' }],
  [{ commitment: 'locked' }],
  [{ reason: 'it is faster' }],
  [{ appliesTo: { path: 'packages/api' } }],
  [{ appliesTo: { branch: 'hotfix' } }],
])('a fact with %j says more than the same words in a file', (fields) => {
  expect(judge('Use pnpm.', 'Use pnpm.', fields)).toBe('sent');
});

test('a rule for some paths, or a scoped fact, is contradicted only by a ban', () => {
  expect(judge('Use pnpm.', 'Use pnpm.', {}, 'sometimes')).toBe('sent');
  expect(judge('Use npm.', 'Use pnpm.', {}, 'sometimes')).toBe('sent');
  expect(judge('Never use pnpm.', 'Use pnpm.', {}, 'sometimes')).toBe('Never use pnpm.');
  expect(judge('Use npm.', 'Use pnpm.', { appliesTo: { path: 'docs' } })).toBe('sent');
  expect(judge('Never use pnpm.', 'Use pnpm.', { appliesTo: { branch: 'spike' } })).toBe('sent');
});
