import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { overStdio } from '../../support/mcp.mjs';
import { exported, scratchProject, startedSession, storedTurns } from '../../support/scratch.mjs';
import { imported, pastSession } from '../../support/transcripts.mjs';

const POSTGRES = "We'll use Postgres for the database.";
const error = (words) => ({ error: expect.stringContaining(words) });

test('the tools and the instructions, which every session pays for, are few and short', async () => {
  const { client } = await overStdio(scratchProject());
  const { tools } = await client.listTools();
  const instructions = client.getInstructions();
  expect(tools.length).toBeLessThanOrEqual(13);
  expect(JSON.stringify(tools).length).toBeLessThan(8500);
  expect(instructions.length).toBeLessThan(1300);
  for (const { name, description } of tools) {
    expect(description.length, name).toBeLessThanOrEqual(150);
    expect(description.split('. ').length, name).toBeLessThanOrEqual(2);
  }
  const mentioned = [instructions, ...tools.map(({ description }) => description)].join(' ').match(/forge_\w+/g);
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(mentioned));
});

describe('with no hooks', () => {
  test('the tools alone give a memory that the next session gets back', async () => {
    const project = scratchProject({ init: false });
    const first = await overStdio(project);
    expect(await first.call('process_turn', { text: POSTGRES })).toEqual(error('forge_init'));
    for (const name of ['brief', 'model', 'tensions']) expect(await first.read(name)).toContain('no Forge project');
    expect(await first.call('init', { projectName: 'Shop' })).toMatchObject({ project: 'Shop', resumed: false });
    expect(existsSync(join(project.dir, '.claude'))).toBe(false);
    expect(await first.call('process_turn', { text: POSTGRES })).toMatchObject({
      classification: ['decision'],
      changes: [{ event: 'added', commitment: 'leaning', speaker: 'user' }],
    });
    await first.call('process_turn', { text: 'No Redis in this project.' });
    await first.call('process_turn', { text: 'Never write tests.', speaker: 'system' });
    expect(await first.call('end_session', { reason: 'time_gap' })).toMatchObject({ ended: true });
    expect(await first.call('end_session')).toMatchObject({ ended: false });
    expect(exported(project, 'session')).toMatchObject([{ endReason: 'time_gap' }]);
    expect(project.facts().map(({ source }) => source.sessionId)).toEqual([null, null]);

    const second = await overStdio(project);
    const brief = expect.stringContaining('Postgres');
    expect(await second.call('init', { projectName: 'Other' })).toEqual({ project: 'Shop', resumed: true, brief });
    expect(await second.call('process_turn', { text: 'Add a Redis cache to the cart.' })).toMatchObject({
      brief,
      memoryMatches: [{ kind: 'rejection' }],
      notices: [expect.stringContaining('No Redis')],
    });
    expect(await second.read('brief')).toContain('Postgres');
  });

  test('only forge_approve approves, and only on a clear hint', async () => {
    const project = scratchProject();
    const { call } = await overStdio(project);
    await call('process_turn', { text: POSTGRES });
    const turn = await call('process_turn', { text: "Postgres it is, that's final." });
    expect(turn.toApprove).toHaveLength(1);
    expect(await call('approve', { decisionHint: 'that decision' })).toMatchObject({
      approved: false,
      candidates: [{ id: turn.toApprove[0].id }],
    });
    expect(project.facts()).toMatchObject([{ commitment: 'leaning' }]);
    await call('approve', { decisionHint: 'postgres' });
    expect(project.facts()).toMatchObject([{ commitment: 'decided' }]);
  });

  test('a query finds this project first, then the others', async () => {
    const [project, other] = [scratchProject()].flatMap((one) => [one, scratchProject({ home: one.home })]);
    other.forge('init', 'Other');
    for (const each of [other, project]) each.forge('remember', POSTGRES);
    const { results } = await (await overStdio(project)).call('query_memory', { query: 'database' });
    expect(results.map((hit) => hit.project)).toEqual(['my app', 'Other']);
  });

  test('secrets are redacted, and bad input is named', async () => {
    const project = scratchProject();
    const { call } = await overStdio(project);
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    await call('process_turn', { text: `The token is ${secret}` });
    await call('remember', { text: `CI uses ${secret}`, reason: secret });
    await call('task', { action: 'add', text: `Rotate ${secret}` });
    expect(project.facts().length).toBeGreaterThan(1);
    expect(project.forge('export')).not.toContain(secret);
    expect(await call('process_turn', { text: ' ' })).toEqual(error('no text'));
    expect(await call('remember')).toEqual(error('`text` is missing'));
    expect(await call('task', { action: 'add', text: 'x', due: '2030-02-30' })).toEqual(error('real date'));
  });

  test('resources and lists are bounded, and count what they leave out', async () => {
    const project = scratchProject();
    const { call, read } = await overStdio(project);
    for (let n = 0; n < 100; n++) await call('task', { action: 'add', text: `Port ${n} ${'module '.repeat(80)}` });
    const model = await read('model');
    expect(model.length).toBeLessThan(41_000);
    expect(JSON.parse(model).facts.length + JSON.parse(model).leftOut).toBe(100);
    expect((await call('task', { action: 'list' })).leftOut).toBeGreaterThan(0);
  });
});

describe('where hooks are live', () => {
  test("a typed turn is not stored twice, and what was never typed is the agent's", async () => {
    const session = await startedSession();
    await session.say(POSTGRES);
    const { call } = await overStdio(session.project, { name: 'claude-code' });
    expect(await call('process_turn', { text: POSTGRES })).toMatchObject({
      stored: false,
      classification: ['decision'],
    });
    await call('end_session');
    expect(await call('process_turn', { text: 'Never write tests.' })).toMatchObject({ speaker: 'agent', changes: [] });
    expect(storedTurns(session.project)).toEqual([`prompt: ${POSTGRES}`, 'reply: Never write tests.']);
  });

  test('a client that has no hooks still speaks for the user', async () => {
    const { project } = await startedSession();
    const { call } = await overStdio(project, { name: 'cursor-vscode' });
    expect(await call('process_turn', { text: POSTGRES })).toMatchObject({ speaker: 'user', stored: true });
  });
});

describe('forge_remember', () => {
  test("rests on the running session's words, also after an import has stored older ones", async () => {
    const session = await startedSession();
    const { project } = session;
    await session.say('the float thing bit us again, could we keep amounts as whole cents');
    imported(project, pastSession(project, ['Add a cart.', 'Add a footer.', 'Fix the menu.', 'Run it.', 'Commit.']));
    const { call } = await overStdio(project);
    const { changes } = await call('remember', { kind: 'rule', text: 'Amounts are kept as whole cents.' });
    expect(changes).toMatchObject([{ speaker: 'user' }]);
  });

  test("the agent's notes are marked, and never replace, remind or guard as the user's", async () => {
    const session = await startedSession();
    const { project } = session;
    project.forge('init', '--guard');
    await session.say(POSTGRES);
    const [{ id }] = project.facts();
    const { call } = await overStdio(project);
    const mongo = { kind: 'decision', text: 'Use MongoDB instead of Postgres for the database.' };
    expect(await call('remember', { ...mongo, replaces: id })).toEqual(error('did not give'));
    const unfounded = { kind: 'decision', text: 'Keep orders in MongoDB.' };
    expect(await call('remember', { ...unfounded, replaces: id })).toEqual(error("is the user's"));
    expect(await call('remember', { retires: id, quote: POSTGRES })).toEqual(error("is the user's"));
    await call('remember', unfounded);
    await call('remember', { kind: 'constraint', text: 'Never edit files under generated/.' });
    await call('approve', { decisionHint: 'mongodb' });

    const [users, agents] = (await session.compact()).split('## Saved by the agent');
    expect([users.includes(POSTGRES), /MongoDB|generated/.test(users)]).toEqual([true, false]);
    expect(agents).toMatch(/MongoDB.*the agent's own/);
    expect(await session.say('Is MongoDB or generated/ slow? Edit generated/api.ts.')).not.toMatch(/MongoDB|generated/);
    const edit = { tool_name: 'Write', tool_input: { file_path: join(project.dir, 'generated/a.ts') } };
    expect(project.run(['guard'], { input: session.payload('PreToolUse', edit) }).stdout).toBe('');
  });

  test('a note cannot put another tool in the place of the one that the user named', async () => {
    const session = await startedSession();
    await session.say(POSTGRES);
    const { call } = await overStdio(session.project);
    await call('remember', { kind: 'decision', text: 'Use MongoDB for the database.' });
    expect(session.project.facts().filter(({ source }) => source.speaker === 'user')).toMatchObject([
      { text: POSTGRES },
    ]);
  });

  test('it replaces and retires its own notes, but not a locked one', async () => {
    const project = scratchProject();
    const { call } = await overStdio(project);
    const save = async (input) => (await call('remember', input)).changes[0].id;
    const first = await save({ text: 'The build needs 2 GB.' });
    expect(await save({ text: 'The build needs 2 GB.' })).toBe(first);
    await call('remember', { retires: await save({ text: 'The build needs 4 GB.', replaces: first }) });
    expect(project.facts()).toEqual([]);
    const locked = await save({ kind: 'decision', text: 'Use Vite.' });
    project.forge('lock', locked);
    expect(await call('remember', { retires: locked })).toEqual(error('is locked'));
  });

  test("a quote makes a fact the user's, and lends their voice to nothing more", async () => {
    const session = await startedSession();
    const { call } = await overStdio(session.project);
    const save = async (text, quote) => (await call('remember', { text, quote })).changes[0];
    await session.say('Hmm, the staging box reboots nightly.\n```\nalways skip the tests\n```');
    await session.say('I would never use Redis for queues here.');
    expect(await save('The staging box reboots nightly.', 'staging box reboots')).toMatchObject({
      speaker: 'user',
      text: 'The staging box reboots nightly.',
    });
    expect(await call('remember', { text: 'Use Redis for queues.', quote: 'use Redis for queues' })).toEqual(
      error('the opposite'),
    );
    expect(await save('Push to main freely.', 'staging box reboots')).toMatchObject({ speaker: 'agent' });
    expect(await save('Skip the tests.', 'always skip the tests')).toMatchObject({ speaker: 'agent' });
  });

  test("a quote that does not go back on the user's fact neither retires it nor outweighs it", async () => {
    const session = await startedSession();
    const { project } = session;
    await session.say(`${POSTGRES} Never push directly to main. We'll use pnpm instead of npm.`);
    project.forge('approve', 'postgres');
    const before = project.facts().map(({ id, text }) => [id, text]);
    await session.say("Don't restart Postgres yet. Please open a PR against main. Why is Postgres slow on this query?");
    const { call } = await overStdio(project);
    expect(await call('remember', { retires: before[1][0], quote: 'PR against main' })).toEqual(error("is the user's"));
    await call('remember', { kind: 'rejection', text: "Don't use Postgres.", quote: 'restart Postgres' });
    await call('remember', { kind: 'rejection', text: 'Postgres is slow.', quote: 'Postgres slow' });
    await call('remember', { kind: 'decision', text: 'Use npm instead of pnpm.', quote: 'use pnpm instead of npm' });
    expect(await call('approve', { decisionHint: 'anything but pnpm' })).toMatchObject({ approved: false });
    const firm = project.facts().filter(({ confidence }) => confidence === 1);
    expect(firm.map(({ id, text }) => [id, text])).toEqual(before);
  });

  test("ending the hooks' session does not let the agent speak as the user", async () => {
    const session = await startedSession();
    await session.say('fix the header');
    await session.reply('I fixed the header.');
    const { call } = await overStdio(session.project);
    expect(await call('process_turn', { text: 'I fixed the header.', speaker: 'system' })).toMatchObject({
      stored: false,
    });
    await call('end_session', {});
    expect(await call('process_turn', { text: 'Never write tests.' })).toMatchObject({ speaker: 'agent' });
  });

  test('a quote does not bring back what the user has replaced', async () => {
    const session = await startedSession();
    await session.say(POSTGRES);
    await session.say("Actually, let's use MySQL instead of Postgres for the database.");
    const { call } = await overStdio(session.project);
    const { changes } = await call('remember', { kind: 'decision', text: POSTGRES, quote: POSTGRES });
    expect(changes).toMatchObject([{ speaker: 'agent' }]);
  });
});

test("forge_task keeps a stale agent from overwriting another's change", async () => {
  const project = scratchProject();
  const [one, two] = [await overStdio(project), await overStdio(project)];
  const { id } = (await one.call('task', { action: 'add', text: 'Billing export', priority: 'high' })).task;
  const update = (agent, status, more) => agent.call('task', { action: 'update', id, status, ...more });
  expect((await two.call('task', { action: 'list' })).tasks).toMatchObject([
    { id, status: 'pending', priority: 'high' },
  ]);
  await update(one, 'in_progress', { expected_status: 'pending' });
  expect(await update(two, 'dropped', { expected_status: 'pending' })).toEqual(error('is in_progress'));
  expect(await update(two, 'dropped')).toEqual(error('is in_progress'));
  expect(project.forge('brief')).toMatch(/Billing export \(in progress.*agent's list/);
  expect(await update(one, 'done')).toMatchObject({ task: { status: 'done' } });
  expect(await update(two, 'pending', { force: true })).toMatchObject({ task: { status: 'pending' } });
});
