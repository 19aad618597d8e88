import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { computePauseMs } from '../../src/features/model/worker';
import { withDatabase } from '../support/faults.mjs';
import { Session } from '../support/host.mjs';
import {
  eventually,
  forge,
  modelCheck,
  OBLIQUE,
  OBLIQUE_FACT,
  projectUsing,
  refuse,
  startModel,
  workerGone,
  workersOf,
} from '../support/model.mjs';
import { startedSession } from '../support/scratch.mjs';

const edit = ({ turns }) => ({
  add: turns.filter(({ user }) => user === OBLIQUE).map(({ turn }) => ({ ...OBLIQUE_FACT, turn })),
});

async function sayAndAnswer(session, prompt) {
  await session.say(prompt);
  await session.reply('Done.');
  return session;
}

async function saidTo(model, prompt) {
  return sayAndAnswer(await startedSession(projectUsing(model)), prompt);
}

test('hooks do not wait, one worker takes the turns in batches, and it exits when they are done', async () => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const model = await startModel({ edit, fault: () => held });
  const { project } = await saidTo(model, 'look at the header');
  await eventually(() => expect(model.requests).toHaveLength(1));
  await Promise.all(
    [OBLIQUE, 'run the tests', 'open the log'].map((prompt) => sayAndAnswer(new Session(project), prompt)),
  );
  expect(await workersOf(project)).toHaveLength(1);

  release();
  await workerGone(project);
  expect(model.requests.map(({ input }) => input.turns.length)).toEqual([1, 1, 3, 3]);
  expect(project.facts()).toMatchObject([{ text: OBLIQUE_FACT.text }]);
});

test('it sends redacted prose only, and turns that do not matter go no further', async () => {
  const model = await startModel({ fault: () => ({ text: '{"durable":[]}' }) });
  const session = await startedSession(projectUsing(model));
  await session.reply('Here it is:\n```\nconst fileContents = 1;\n```\nAnything else?');
  await sayAndAnswer(
    session,
    'why does DB_PASSWORD=not-a-real-pw-91 fail? <private>ask the auditor</private>\n```\npasted tool output\n```',
  );
  await workerGone(session.project);
  expect(model.requests.map(({ input }) => input)).toEqual([
    { turns: [{ turn: 1, agent: 'Here it is:\nAnything else?', user: 'why does DB_PASSWORD=[redacted] fail?' }] },
  ]);
});

describe('a prompt', () => {
  const RULE = 'Never mention the merger.';
  /** Runs the prompt's hook, which the client does before it writes anything about the prompt. */
  function submit(session, prompt) {
    session.promptId = randomUUID();
    return session.fire('UserPromptSubmit', { prompt });
  }

  test.each([
    [
      'blocked',
      { type: 'system', subtype: 'informational', content: 'UserPromptSubmit operation blocked by hook:\nno' },
    ],
    ["a program's", { type: 'user', message: { role: 'user', content: RULE }, origin: { kind: 'task-notification' } }],
  ])('that turns out to be %s is never sent, and neither is its fact', async (_, row) => {
    const model = await startModel();
    const session = await startedSession(projectUsing(model));
    await session.say(OBLIQUE);
    await submit(session, RULE);
    await workerGone(session.project);
    expect(session.project.facts()).toMatchObject([{ text: RULE }]);

    session.write({ ...row, promptId: session.promptId });
    await sayAndAnswer(session, 'run the tests');
    await workerGone(session.project);
    expect(model.requests.map(({ input }) => input.turns[0].user)).toEqual([
      OBLIQUE,
      OBLIQUE,
      'run the tests',
      'run the tests',
    ]);
    expect(model.requests.filter(({ raw }) => raw.includes('merger'))).toEqual([]);
  });

  test('that is stored but not yet queued has its fact held back too', async () => {
    const model = await startModel();
    const session = await startedSession(projectUsing(model));
    await submit(session, RULE);
    withDatabase(session.project, (db) => db.exec("DELETE FROM refinements; UPDATE turns SET at = '2999'"));
    await forge(session.project, 'turn', OBLIQUE);
    expect(model.requests.map(({ raw }) => raw.includes('merger'))).toEqual([false, false]);
  });

  test('with no row in the transcript is sent once the agent answers it, and not when it answers another', async () => {
    const model = await startModel({ fault: () => ({ text: '{"durable":[]}' }) });
    const session = await startedSession(projectUsing(model));
    for (const prompt of [OBLIQUE, 'run the tests']) await submit(session, prompt);
    expect([await workersOf(session.project), model.requests]).toEqual([[], []]);

    await session.fire('Stop', { last_assistant_message: 'Done.' });
    await workerGone(session.project);
    expect(model.requests.map(({ input }) => input.turns)).toEqual([[{ turn: 1, user: 'run the tests' }]]);
  });
});

describe('retries', () => {
  test('wait for Retry-After when that is longer than the usual pause', () => {
    expect([{}, { retryAfterMs: 3000 }].map((failure) => computePauseMs(failure, 0))).toEqual([1000, 3000]);
  });

  test('succeed after a rate limit', async () => {
    const model = await startModel({
      edit,
      fault: (_, response) =>
        (model.requests.length === 1 && refuse(response, 429, { 'retry-after': '1' })) || undefined,
    });
    const { project } = await saidTo(model, OBLIQUE);
    await workerGone(project);
    expect([project.facts().length, modelCheck(project).ok]).toEqual([1, true]);
  });

  test('do not hammer a provider that refuses the key', async () => {
    const model = await startModel({ fault: (_, response) => refuse(response, 401) });
    const session = await saidTo(model, OBLIQUE);
    await workerGone(session.project);
    await sayAndAnswer(session, 'run the tests');
    expect([model.requests.length, await workersOf(session.project)]).toEqual([1, []]);
  });

  test('are not made by forge turn before Retry-After either', async () => {
    const model = await startModel({ fault: (_, response) => refuse(response, 429, { 'retry-after': '3600' }) });
    const project = projectUsing(model);
    for (const text of [OBLIQUE, 'run the tests']) await forge(project, 'turn', text);
    expect(model.requests).toHaveLength(1);
  });

  test.each([
    ['go on after doctor --fix', [['doctor', '--fix']], 1],
    ['do not go to another provider', [['init', '--llm', 'openai']], 0],
    ['end with uninstall', [['uninstall'], ['init']], 0],
  ])('%s', async (_, commands, facts) => {
    const model = await startModel({
      edit,
      fault: (_, response) => (model.requests.length === 1 && refuse(response, 401)) || undefined,
    });
    const session = await saidTo(model, OBLIQUE);
    await workerGone(session.project);
    for (const command of commands) session.project.forge(...command);
    await session.fire('PreCompact');
    await workerGone(session.project);
    expect(session.project.facts()).toHaveLength(facts);
  });

  test('follow a killed worker, at the next hook', async () => {
    const model = await startModel({ edit, fault: () => model.requests.length === 1 || undefined });
    const session = await saidTo(model, OBLIQUE);
    await eventually(() => expect(model.requests).toHaveLength(1));
    process.kill((await workersOf(session.project))[0], 'SIGKILL');
    await workerGone(session.project);
    await eventually(async () => {
      await session.fire('PreCompact');
      expect(session.project.facts()).toHaveLength(1);
    });
  });
});

test.each([
  ['FORGE_DAILY_CALLS', '3', 3],
  ['FORGE_DAILY_TOKENS', '100', 0],
])('%s=%s holds across processes', async (name, value, requests) => {
  const model = await startModel();
  const project = projectUsing(model);
  project.env[name] = value;
  for (const text of ['look at the header', 'run the tests', 'open the log']) await forge(project, 'turn', text);
  expect(model.requests).toHaveLength(requests);
  expect(modelCheck(project).detail).toContain("today's cap");
});

test('old turns are sent only by forge refine, after its estimate, and only once', async () => {
  const model = await startModel({ edit });
  const session = await startedSession(projectUsing(model, null));
  const { project } = session;
  await session.say(OBLIQUE);
  project.forge('init', '--llm', 'anthropic');
  await sayAndAnswer(session, 'run the tests');
  await workerGone(project);
  expect(await forge(project, 'refine')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/1 turn for anthropic: about 2 calls.*--yes/s),
  });
  expect(model.requests.filter(({ raw }) => raw.includes(OBLIQUE))).toEqual([]);

  expect((await forge(project, 'refine', '--yes')).stderr).toContain('#] 1/1');
  expect(project.facts()).toMatchObject([{ text: OBLIQUE_FACT.text }]);
  expect((await forge(project, 'refine', '--yes')).stdout).toBe('The model has read every turn.');
});
