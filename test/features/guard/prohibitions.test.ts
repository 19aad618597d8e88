import { expect, test } from 'vitest';
import { findGuardQuestion } from '../../../src/features/guard/guard';
import { Conversation } from '../../support/conversation';

const asks = (said, call) => findGuardQuestion(new Conversation().play(said).project, call);

test.each([
  ['No Redis in this project.', 'npm install redis'],
  ['No Redis in this project.', 'cd api && pnpm add -D redis@4'],
  ['No Redis in this project.', 'npm i ioredis'],
  ['Never use lodash.', 'yarn add lodash-es'],
  ['No Moment.js, the bundle gets too big.', 'npm i moment'],
  ["We won't use Prisma.", 'npm install @prisma/client'],
  ["We'll use httpx instead of requests.", 'python3 -m pip install "requests>=2"'],
  ['Never use lodash.', '(cd web; npm install \\\n  lodash)'],
  ["Don't use React Router.", 'npm i react-router-dom'],
  ['never use left-pad', 'bun add left-pad'],
])('after "%s" it asks before `%s`', (said, command) => {
  expect(asks(said, { command })).toContain(said);
});

test.each([
  ['No Redis in this project.', 'npm uninstall redis'],
  ['No Redis in this project.', 'grep -r "npm install redis" docs'],
  ['No Redis in this project.', 'npm install'],
  ["Don't use React Router.", 'npm i react'],
  ['Never use Redux.', 'npm install react'],
  ["We'll use httpx instead of requests.", 'pip install httpx'],
  ["We'll use Redis for caching.", 'npm install redis'],
])('after "%s" it lets `%s` pass', (said, command) => {
  expect(asks(said, { command })).toBeUndefined();
});

test.each([
  ['Never edit files under generated/.', 'src/generated/api.ts', true],
  ['Never edit files under generated/.', 'src/generator.ts', false],
  ['Never touch the migrations folder.', 'db/migrations/001.sql', true],
  ['Never modify `package-lock.json` by hand.', 'package-lock.json', true],
  ['Never modify `package-lock.json` by hand.', 'package.json', false],
  ['Never edit *.snap files.', 'test/page.snap', true],
  ['Files in vendor/ must not be edited.', 'vendor/qr.py', true],
  ['Never edit dist/, edit src/ instead.', 'src/main.ts', false],
  ['Never change .env files except .env.example.', '.env', true],
  ['Never change .env files except .env.example.', '.env.example', false],
  ['Never modify the tests in src/ without asking.', 'src/index.ts', false],
  ['Never write secrets to config.json', 'config.json', false],
  ['Never edit anything outside of app/.', 'app/main.ts', false],
  ['Never edit anything outside of app/.', 'lib/main.ts', true],
  ['Always put tests under test/.', 'test/page.test.ts', false],
])('after "%s", an edit of %s: asks = %s', (said, path, expected) => {
  expect(asks(said, { editedPath: `/my app/${path}` }) !== undefined).toBe(expected);
});

test('a prohibition that is no outright form guards once the agent has noted it', () => {
  const said = "Don't touch the migrations folder.";
  const edit = { editedPath: '/my app/db/migrations/001.sql' };
  expect(asks(said, edit)).toBeUndefined();
  const { project } = new Conversation().play(said, { agent: `Noted (rule): ${said}` });
  expect(findGuardQuestion(project, edit)).toContain(said);
});
