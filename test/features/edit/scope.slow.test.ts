import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Session } from '../../support/host.mjs';
import { overStdio } from '../../support/mcp.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';

function monorepo(options) {
  const project = scratchProject(options);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Tester', '-c', 'user.email=tester@example.com', ...args], {
      cwd: project.dir,
      env: project.env,
    });
  for (const folder of ['packages/api', 'packages/web']) mkdirSync(join(project.dir, folder), { recursive: true });
  git('checkout', '-qb', 'main');
  git('commit', '-q', '--allow-empty', '-m', 'Start');
  git('branch', 'hotfix/login');
  return Object.assign(project, { git, json: (...args) => JSON.parse(project.forge(...args, '--json')) });
}

const listSharedFiles = ({ dir }) => {
  const folder = join(dir, 'project-memory/facts');
  return readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
};

test('remember and edit set a scope and take it away again', () => {
  const project = monorepo();
  const inApi = project.run(['remember', '--path', '.', '--branch', 'Never throw strings', '--json'], {
    cwd: join(project.dir, 'packages/api'),
  });
  const { id, appliesTo } = JSON.parse(inApi.stdout);
  expect(appliesTo).toEqual({ path: 'packages/api', branch: 'main' });
  expect(project.json('edit', id, '--path', './packages/web/', '--branch', 'hotfix/login', '--personal')).toMatchObject(
    {
      appliesTo: { path: 'packages/web', branch: 'hotfix/login' },
      personal: true,
    },
  );
  expect(project.forge('list')).toContain('(in packages/web, only on branch hotfix/login, personal)');
  expect(project.json('edit', id, '--kind', 'lesson', '--no-branch').appliesTo).toEqual({ path: 'packages/web' });
  const wide = project.json('edit', id, '--no-path', '--no-personal');
  expect([wide.appliesTo, wide.personal]).toEqual([undefined, undefined]);
  project.forge('undo');
  const before = project.facts();
  expect(before).toMatchObject([{ appliesTo: { path: 'packages/web' }, personal: true }]);

  const copy = scratchProject();
  writeFileSync(join(copy.scratch, 'log.jsonl'), project.forge('export'));
  copy.forge('import', join(copy.scratch, 'log.jsonl'));
  expect(copy.facts()).toEqual(before);
});

test('narrowing a fact brings back the wider one that it had replaced', () => {
  const project = monorepo();
  project.forge('remember', "We'll use Postgres for the database");
  const { id } = project.json('remember', "We'll use SQLite for the database");
  project.forge('edit', id, '--branch', 'hotfix/login');
  expect(project.forge('brief')).toMatch(/^(?!.*SQLite).*Postgres/s);
});

test('a path or a branch that does not exist is refused, and nothing is kept', () => {
  const project = monorepo();
  const refusal = (...options) => project.run(['remember', 'Never throw strings', ...options]).stderr;
  expect(refusal('--path', 'packages/apy')).toContain('no folder or file "packages/apy"');
  expect(refusal('--path', '..')).toContain('outside this project');
  expect(refusal('--branch', 'hotfix')).toContain('no branch "hotfix"');
  expect(refusal('--global', '--path', 'packages/api')).toContain('no path or branch');
  project.git('checkout', '-q', '--detach');
  expect(refusal('--branch')).toContain('no branch is checked out');
  expect(project.facts('--all')).toEqual([]);
});

test("a folder's facts come first where the work is, however many others there are", async () => {
  const project = monorepo();
  project.forge('remember', 'Prefer small handlers', '--kind', 'rule', '--path', 'packages/api', '--strength', 'soft');
  for (let count = 0; count < 8; count++)
    project.forge('remember', `Never rename the w${count}x table, ${`since q${count}z reads it `.repeat(20)}`);
  const brief = project.run(['brief', '--for', 'subagent'], { cwd: join(project.dir, 'packages/api') }).stdout;
  expect(brief.split('\n').find((line) => line.startsWith('- '))).toMatch(/small handlers \(in packages\/api/);
});

test('a global fact holds in every project, yields to a project of its own, and can be changed from any', async () => {
  const [one, other] = ((first) => [first, monorepo({ home: first.home })])(monorepo());
  const { id, appliesTo } = one.json('remember', '--global', "We'll use pnpm as the package manager");
  expect(appliesTo).toEqual({ everywhere: true });
  expect(await new Session(other).start()).toContain(`pnpm as the package manager (in all projects) [${id}]`);
  other.forge('remember', "We'll use Yarn as the package manager");
  expect(other.forge('brief')).not.toContain('pnpm');
  expect(one.forge('brief', '--for', 'subagent')).toContain('pnpm');
  expect(other.json('why', id).text).toContain('pnpm');
  expect(one.forge('export') + one.forge('share', '--yes')).not.toContain('pnpm');

  other.forge('forget', id);
  expect(one.facts()).toEqual([]);
  other.forge('undo');
  expect(one.facts()).toHaveLength(1);
  other.forge('undo');
  expect(other.run(['undo']).stderr).toContain('nothing to undo');
  one.forge('undo');
  expect(other.facts()).toEqual([]);
});

test('a fact moves to all projects and back under its id, and a purge reaches it there', () => {
  const project = monorepo();
  const { id } = project.json('remember', 'Never mention the Zanzibar deal');
  expect(project.json('edit', id, '--global')).toMatchObject({ id, appliesTo: { everywhere: true } });
  project.forge('undo');
  expect(project.facts('--all').map((fact) => [fact.status, fact.appliesTo])).toEqual([['active', undefined]]);
  project.forge('edit', id, '--global');
  project.forge('edit', id, '--no-global', '--path', 'packages/api');
  expect(project.facts('--all')).toMatchObject([{ id, status: 'active', appliesTo: { path: 'packages/api' } }]);
  project.forge('edit', id, '--global');
  expect(project.facts('--global')).toMatchObject([{ id }]);

  const elsewhere = scratchProject();
  const file = join(elsewhere.scratch, 'global.jsonl');
  writeFileSync(file, project.forge('export', '--global'));
  expect(elsewhere.run(['import', file]).stderr).toContain('--global');
  elsewhere.forge('import', '--global', file);
  expect(elsewhere.facts()).toEqual(project.facts());

  project.forge('forget', '--purge', 'Zanzibar', '--yes');
  expect(project.forge('export') + project.forge('export', '--global')).not.toContain('Zanzibar');
});

test('words and notes never write outside the project: the user is given the command', async () => {
  const session = await startedSession(monorepo());
  const { project } = session;
  const prompt = 'In all my projects, never add emojis to commit messages.';
  const { stdout } = project.run(['capture'], { input: session.payload('UserPromptSubmit', { prompt }) });
  const [fact] = project.facts();
  expect([fact.personal, fact.appliesTo]).toEqual([true, undefined]);
  expect(JSON.parse(stdout).systemMessage).toContain(`forge edit ${fact.id} --global`);
  expect(existsSync(join(project.home, '.forge', 'global'))).toBe(false);

  project.forge('edit', fact.id, '--global');
  await session.say('Emojis in commit messages are fine now.');
  await session.reply(`Noted (done, replaces ${fact.id}): Emojis in commit messages are fine.`);
  expect(project.facts('--global')).toMatchObject([{ id: fact.id, status: 'active' }]);
});

test("share --yes gives the team what is the team's, with its folder", () => {
  const project = monorepo();
  project.git('checkout', '-q', 'hotfix/login');
  for (const prompt of [
    'Always answer me in short bullet points',
    'No Redis',
    "In packages/api we'll use Zod for validation.",
    'For this hotfix only: never touch the schema.',
  ])
    project.forge('turn', prompt);
  project.forge('share', '--yes');
  expect(listSharedFiles(project)).toEqual([
    expect.stringContaining('No Redis'),
    expect.stringMatching(/\npath: packages\/api\n.*Zod/s),
  ]);
  const [personal, redis] = project.facts();
  expect(project.run(['share', personal.id]).stderr).toContain('is personal');
  project.forge('edit', redis.id, '--personal');
  project.forge('share', '--yes');
  expect(listSharedFiles(project)).toHaveLength(1);
});

test("a shared file's path limits its fact, and follows the file", () => {
  const project = monorepo();
  project.forge('turn', "In packages/web we'll use Yup for validation.");
  const file = join(project.dir, 'project-memory/facts/zod.md');
  mkdirSync(join(file, '..'), { recursive: true });
  const save = (field) => writeFileSync(file, `---\nkind: decision\n${field}\n---\nWe'll use Zod for validation.\n`);
  save('path: ./packages/api/');
  expect(project.facts()[1].appliesTo).toEqual({ path: 'packages/api' });
  expect(project.json('tensions')).toEqual([]);
  save('path: ../elsewhere');
  expect(project.run(['list']).stderr).toContain('its path is not inside the repository');
  save('');
  expect(project.facts()[1].appliesTo).toBeUndefined();
});

test('the guard asks only where a fact holds', () => {
  const project = monorepo();
  const session = new Session(project);
  const asks = (tool_name, tool_input) =>
    project
      .run(['guard'], { input: session.payload('PreToolUse', { tool_name, tool_input }) })
      .stdout.includes('"ask"');
  const installs = (command) => asks('Bash', { command });
  const edits = (path) => asks('Edit', { file_path: join(project.dir, path) });
  project.forge('remember', 'No lodash', '--path', 'packages/web');
  project.forge('remember', 'No Redis', '--global');
  project.forge('remember', "We'll use Redis for caching", '--path', 'packages/api');
  project.forge('remember', 'Never edit schema.sql', '--branch', 'hotfix/login');

  expect(installs('cd packages/web && npm i lodash')).toBe(true);
  expect(installs('pnpm --filter @shop/web add lodash')).toBe(true);
  expect(installs('npm i lodash -w packages/api')).toBe(false);
  expect([installs('npm i redis'), installs('npm --prefix packages/api i redis')]).toEqual([true, false]);
  expect(edits('db/schema.sql')).toBe(false);
  project.git('checkout', '-q', 'hotfix/login');
  expect(edits('db/schema.sql')).toBe(true);
});

test('over MCP an agent can name a scope that the user gave, and cannot change a global fact', async () => {
  const project = monorepo();
  const { id } = project.json('remember', '--global', 'Never use tabs');
  const { call } = await overStdio(project);
  await call('process_turn', { text: 'Handlers in the API package return typed errors.' });
  const note = { kind: 'rule', text: 'Handlers return typed errors.' };
  expect((await call('remember', { ...note, path: 'packages/apy' })).error).toContain('no folder');
  expect(await call('remember', { ...note, path: 'packages/api' })).toMatchObject({
    changes: [{ speaker: 'user', appliesTo: { path: 'packages/api' } }],
  });
  expect(JSON.stringify(await call('search', { query: 'typed errors' }))).toMatch(
    /"path":"packages\/api"|in packages\/api/,
  );

  await call('process_turn', { text: 'In this project tabs are fine now, for Makefiles and the rest.' });
  expect((await call('remember', { retires: id })).error).toContain("holds in all the user's projects");
  await call('remember', { kind: 'rule', text: 'Tabs are fine in this project.', replaces: id });
  expect(project.facts('--global')).toMatchObject([{ id, status: 'active' }]);
  expect(project.forge('brief')).not.toContain('Never use tabs');
});

test('an edit of a global fact loses a secret that only the project knows', () => {
  const project = monorepo();
  const secret = 'Wint3r-is-c0ming';
  project.forge('turn', `the staging password is ${secret}`);
  const { id } = project.json('remember', '--global', 'Always answer briefly.');
  project.forge('edit', id, '--text', `Always type ${secret} first.`, '--reason', `${secret} opens it`);
  expect(project.facts()).toContainEqual(
    expect.objectContaining({ id, text: 'Always type [redacted] first.', reason: '[redacted] opens it' }),
  );
});
