import { copyFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Session } from '../../support/host.mjs';
import { exported, scratchProject, startedSession, useProcessesOnly } from '../../support/scratch.mjs';

const json = (project, ...args) => JSON.parse(project.forge(...args, '--json'));

describe('reading', () => {
  test('why shows the quote, time, session and history', async () => {
    const session = await startedSession();
    await session.say("ok, we'll use Stripe for payments");
    const { promptId } = session;
    await session.say("Let's use Paddle for payments instead.");
    const { project } = session;
    const [old, current] = project.facts('--all');
    expect(old).toMatchObject({
      quote: "ok, we'll use Stripe for payments",
      source: { sessionId: session.id, promptId, speaker: 'user' },
    });
    expect(project.forge('why', old.id)).toMatch(
      new RegExp(`ok, we'll use Stripe.*${session.id}.*Superseded by ${current.id}.*History`, 's'),
    );
    expect(json(project, 'why', current.id).supersedes).toEqual([old.id]);
  });

  test('recall by hand prints what a compaction restores', async () => {
    const session = await startedSession();
    await session.say("We'll use Postgres. Then fix the header.");
    const restored = await session.compact();
    expect(session.project.forge('recall').trim()).toBe(restored);
    expect(session.project.forge('brief', '--for', 'compaction').trim()).toBe(restored);
  });

  test("a fork's compaction restores what it inherited", async () => {
    const parent = await startedSession();
    await parent.say('refactor the invoice renderer');
    await parent.reply('Started.');
    const fork = new Session(parent.project);
    await fork.start('fork');
    copyFileSync(parent.transcript, fork.transcript);
    await parent.say('now work on the unrelated importer');
    await fork.say('continue');
    expect(await fork.compact()).toContain('Last request: "refactor the invoice renderer" and then "continue"');
  });

  test('the user sees one line on what was restored', async () => {
    const session = await startedSession();
    await session.say("We'll use Postgres.");
    const { stdout } = session.project.run(['recall'], {
      input: session.payload('SessionStart', { source: 'compact' }),
    });
    expect(JSON.parse(stdout).systemMessage).toBe('Forge restored 1 fact and 1 prompt.');
  });

  test('search finds facts, then turns that gave none, and no query is a syntax error', () => {
    const project = scratchProject();
    for (const text of ["We'll use Postgres for invoices.", 'why is the invoice page slow?', '看一下发票页面'])
      project.forge('turn', text);
    expect(json(project, 'search', 'invoice').map(({ type }) => type)).toEqual(['fact', 'turn', 'turn']);
    expect(json(project, 'search', '发票')).toMatchObject([{ text: '看一下发票页面' }]);
    for (const query of ['kubernetes', '"AND (*', 'a:b NEAR(']) expect(json(project, 'search', query)).toEqual([]);
  });

  test('log lists turns and changes in order, and lists are arrays even when empty', () => {
    const project = scratchProject();
    for (const command of ['list', 'log', 'task', 'tensions']) expect(json(project, command)).toEqual([]);
    project.forge('turn', 'Never push to main.');
    expect(json(project, 'log').map(({ type }) => type)).toEqual(['turn', 'added']);
  });

  test('log names the fact that was undone, until it is purged', () => {
    const project = scratchProject();
    const { id } = json(project, 'remember', 'Keep commits small');
    project.forge('undo');
    expect(project.forge('log')).toMatch(
      new RegExp(`added +${id} +Keep commits small\n.*undone +${id} +Keep commits small`),
    );
    project.forge('forget', id, '--purge');
    expect(project.forge('log')).not.toContain('Keep commits small');
  });

  test('an open tension comes with the command that settles it', () => {
    const project = scratchProject();
    const { id } = json(project, 'remember', "We'll use Postgres for the database.");
    project.forge('lock', id);
    const [, command] = /`forge (.*) <its id>`/.exec(project.forge('remember', "We'll use MySQL for the database."));
    expect(project.forge('tensions')).toContain(command);
    expect(project.forge(...command.split(' '), id)).not.toContain(command);
    expect(project.facts()).toMatchObject([{ id }]);
  });

  test('there is no colour off a terminal, even in CI', () => {
    const project = scratchProject();
    project.forge('remember', 'Never push to main.');
    expect(project.run(['list'], { env: { ...project.env, CI: 'true' } }).stdout).toMatch(
      /^\w{5} {2}constraint {3}Never push to main\.\n$/,
    );
  });
});

describe('approve', () => {
  function withDecisions() {
    const project = scratchProject();
    project.forge(
      'turn',
      "We'll use Postgres instead of MongoDB for orders. We'll use ClickHouse for order analytics.",
    );
    return project;
  }

  test('takes an id or a hint that fits one decision', () => {
    const project = withDecisions();
    expect(json(project, 'approve', 'clickhouse').commitment).toBe('decided');
    expect(json(project, 'approve', project.facts()[0].id).commitment).toBe('decided');
  });

  test.each(['orders', 'it', 'the decision', 'kafka', 'mongodb'])(
    '"%s" approves nothing and lists the candidates',
    (hint) => {
      const project = withDecisions();
      const { status, stderr } = project.run(['approve', hint]);
      expect(status).toBe(1);
      for (const { id, commitment } of project.facts())
        expect([stderr.includes(id), commitment]).toEqual([true, 'leaning']);
    },
  );
});

describe('changing', () => {
  test('edit keeps the quote, and undo takes it back', () => {
    const project = scratchProject();
    const fact = json(project, 'remember', 'Use Postgres because it is free', '--kind', 'decision');
    const edited = json(project, 'edit', fact.id, 'Use Postgres 16');
    expect([edited.text, edited.quote, edited.reason]).toEqual(['Use Postgres 16', fact.quote, undefined]);
    project.forge('undo');
    expect(project.facts()).toEqual([fact]);
  });

  test("a new kind has only that kind's fields", () => {
    const project = scratchProject();
    const { id } = json(project, 'remember', 'Use Postgres', '--kind', 'decision');
    const task = json(project, 'edit', id, '--kind', 'task');
    expect([task.state, task.commitment]).toEqual(['pending', undefined]);
  });

  test('undoing a change of mind brings the old choice back', () => {
    const project = scratchProject();
    project.forge('turn', "We'll use Stripe for payments.");
    const before = project.facts('--all');
    project.forge('turn', "Drop Stripe. We're going with Paddle.");
    project.forge('undo');
    expect(project.facts('--all')).toEqual(before);
  });

  test('a forgotten fact stays forgotten through a rebuild, and stays in the log', () => {
    const project = scratchProject();
    project.forge('turn', 'Never push to main.');
    project.forge('forget', project.facts()[0].id, '--yes');
    project.forge('rebuild');
    expect(project.facts()).toEqual([]);
    expect(exported(project, 'event').map(({ type }) => type)).toEqual(['added', 'forgotten']);
  });

  test('options hold when the text is known already', () => {
    const project = scratchProject();
    project.forge('task', 'add', 'Billing export');
    project.forge('task', 'add', 'Billing export', '--priority', 'high');
    expect(project.facts()).toMatchObject([{ priority: 'high' }]);
  });

  test('a purge leaves the other facts of its prompt, and takes replies and paths that name it', async () => {
    const session = await startedSession();
    const { project } = session;
    await session.say("We're going with Zorblaxpay. Never push to main.");
    await session.say('go on');
    session.write({
      type: 'assistant',
      message: { content: [{ type: 'tool_use', id: 'a', name: 'Write', input: { file_path: 'src/zorblaxpay.ts' } }] },
    });
    await session.reply('Payments now go through Zorblaxpay.');
    const [{ id }, other] = project.facts();
    expect(project.forge('export')).toContain('src/zorblaxpay.ts');
    project.forge('forget', id, '--purge');
    expect(project.forge('export')).not.toMatch(/zorblaxpay/i);
    expect(project.facts()).toEqual([other]);
  });

  test('tasks are added, started, finished and dropped', () => {
    const project = scratchProject();
    const first = json(project, 'task', 'add', 'Billing export', '--priority', 'high', '--due', '2030-01-31');
    const second = json(project, 'task', 'add', 'Dark mode');
    expect(json(project, 'task', 'start', first.id)).toMatchObject({
      state: 'in_progress',
      priority: 'high',
      due: '2030-01-31',
    });
    project.forge('task', 'done', first.id);
    project.forge('task', 'drop', second.id);
    expect(json(project, 'task')).toEqual([]);
    expect(json(project, 'task', 'list', '--all').map(({ state }) => state)).toEqual(['done', 'dropped']);
  });

  test('a tension is acknowledged, then resolved in favour of one fact', () => {
    const project = scratchProject();
    for (const text of ["We'll use Postgres.", "We'll use MongoDB."]) project.forge('turn', text);
    const [{ id, facts }] = json(project, 'tensions');
    expect(json(project, 'tensions', 'ack', id).status).toBe('acknowledged');
    expect(project.forge('brief')).not.toContain('Tensions');
    project.forge('tensions', 'resolve', id, '--keep', facts[0].id);
    expect(json(project, 'tensions')).toEqual([]);
    expect(project.facts().map(({ text }) => text)).toEqual(["We'll use Postgres."]);
  });
});

describe('errors name the cause and the cure', () => {
  useProcessesOnly();

  test.each([
    [['why', 'zzzzz'], 1, /no fact has the id "zzzzz".*forge list/],
    [['undo'], 1, /nothing to undo.*forge log/],
    [['remember', ' '], 1, /no text to keep/],
    [['remember', 'Never push to main', '--due', '2030-01-31'], 1, /a constraint has no due.*is for a task/],
    [['list', '--kind', 'wish'], 2, /Allowed choices are goal/],
    [['task', 'add', 'Export', '--due', '2030-02-30'], 2, /real date/],
    [['edit', 'zzzzz'], 2, /give the new text/],
    [['frobnicate'], 2, /unknown command/],
  ])('forge %j exits %i', (args, code, message) => {
    const { status, stderr } = scratchProject().run(args);
    expect([status, stderr]).toEqual([code, expect.stringMatching(message)]);
  });

  test('outside a project', () => {
    const { status, stderr } = scratchProject({ init: false }).run(['list']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('Run `forge init`')]);
  });
});
