import { appendFileSync, mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addWorktree, git, put } from '../../support/files.mjs';
import { CHECKOUT, Session } from '../../support/host.mjs';
import { exported, scratchProject, startedSession, storedTurns } from '../../support/scratch.mjs';
import {
  imported,
  pastSession,
  replied,
  said,
  skippedIn,
  textsOf,
  transcriptText,
} from '../../support/transcripts.mjs';

const DECISION = "We'll use Postgres for the database.";
const rule = (area) => `Never edit files under ${area}/.`;

describe('with no path', () => {
  test('finds the sessions of every checkout, subfolder and config folder, and no other', () => {
    const project = scratchProject();
    const config = join(project.scratch, 'config');
    const nested = join(project.dir, 'vendor');
    const worktree = addWorktree(project);
    mkdirSync(nested);
    git({ ...project, dir: nested }, 'init', '-q');
    pastSession(project, [rule('root')]);
    pastSession(project, [rule('configured')], { config });
    pastSession(project, [rule('worktree')], { cwd: worktree });
    pastSession(project, [rule('subfolder')], { cwd: join(project.dir, 'packages', 'web') });
    pastSession(project, [rule('deep')], { cwd: join(project.dir, 'a'.repeat(220)) });
    pastSession(project, [rule('sibling')], { cwd: `${project.dir}-2` });
    pastSession(project, [rule('namesake')], { cwd: project.dir.replace('my app', 'my_app') });
    pastSession(project, [rule('nested')], { cwd: nested });

    project.env.CLAUDE_CONFIG_DIR = config;
    expect(project.run(['import'], { cwd: worktree }).stdout).toContain('Read 5 transcripts');
    expect(textsOf(project).sort()).toEqual(['configured', 'deep', 'root', 'subfolder', 'worktree'].map(rule));
  });

  test("takes a transcript that was moved into this project's folder", () => {
    const project = scratchProject();
    const own = pastSession(project, ['Hello.']);
    renameSync(pastSession(project, [DECISION], { cwd: '/old/place' }), join(dirname(own), 'moved.jsonl'));
    imported(project);
    expect(textsOf(project)).toEqual([DECISION]);
  });

  test('says where it looked when there is nothing', () => {
    const project = scratchProject();
    expect(project.forge('import')).toContain(`no transcript of this project in ${project.home}`);
  });
});

describe('forge init', () => {
  function withPast() {
    const project = scratchProject({ init: false });
    pastSession(project, [DECISION]);
    return project;
  }

  test('imports with --yes, so that the first brief is full', async () => {
    const project = withPast();
    expect(project.forge('init', '--yes')).toMatch(/1 past session[\s\S]*Found 1 fact/);
    expect(await new Session(project).start()).toContain(DECISION);
  });

  test('names the command where it cannot ask, and offers only once', () => {
    const project = withPast();
    expect(project.forge('init', '--dry-run', '--yes')).not.toContain('past session');
    expect(project.forge('init')).toContain('`forge import` takes in');
    project.forge('init', '--yes');
    expect(project.facts()).toEqual([]);
  });

  test('keeps its JSON whole', () => {
    const project = withPast();
    expect(JSON.parse(project.forge('init', '--yes', '--json'))[0].action).toBe('create');
    expect(textsOf(project)).toEqual([DECISION]);
  });
});

test('keeps times, branches and order, also across sessions that overlap', async () => {
  const project = scratchProject();
  const late = said('Actually, switch to SQLite for the database instead.', { timestamp: '2025-03-05T09:00:00Z' });
  pastSession(project, [DECISION, replied('Postgres it is.'), late], { id: 'long' });
  pastSession(project, ['Actually, switch to MySQL for the database instead.'], { start: '2025-03-03T09:00:00Z' });

  expect(imported(project)).toMatchObject({ sessions: 2, turns: 4, facts: { decision: 1 }, pastFacts: 2 });
  const [postgres, mysql, sqlite] = project.facts('--all');
  expect([postgres.supersededBy, mysql.supersededBy, sqlite.status]).toEqual([mysql.id, sqlite.id, 'active']);
  expect(postgres.source).toMatchObject({ sessionId: 'long', at: '2025-03-01T10:00:00.000Z' });
  expect(exported(project, 'session')[0]).toMatchObject({ branch: 'main', lastAt: '2025-03-05T09:00:00.000Z' });
  expect(await new Session(project).start()).toMatch(/SQLite[\s\S]*work stands on \w+ \(2025-03-05/);
});

test('old words never undo what has been said since', async () => {
  const session = await startedSession();
  await session.say('No Postgres in this project.');
  pastSession(session.project, [DECISION]);
  imported(session.project);
  expect(textsOf(session.project)).toEqual(['No Postgres in this project.']);
});

test('a late import does not bring back what has been lifted, finished or forgotten since', async () => {
  const session = await startedSession();
  const { project } = session;
  const old = ['Never use tabs.', 'Remind me to add rate limiting before launch.', 'No Redis in this project.'];
  pastSession(project, [...old, rule('generated'), rule('vendor')]);
  for (const text of [
    'Forget the rule about tabs, tabs are fine now.',
    'Rate limiting is done.',
    'Redis is fine now.',
    rule('generated'),
  ])
    await session.say(text);
  project.forge('forget', project.facts().find(({ text }) => text === rule('generated')).id);
  expect(imported(project)).toMatchObject({ facts: { constraint: 1 }, pastFacts: 4 });
  expect(textsOf(project)).toEqual([rule('vendor')]);
});

test('adds nothing the second time, or on top of live capture', async () => {
  const session = await startedSession();
  const { project } = session;
  await session.say(DECISION);
  await session.reply('Done.');
  await session.compact('Postgres was chosen.');
  await session.say(rule('generated'));
  const live = storedTurns(project);
  expect(imported(project)).toMatchObject({ transcripts: 1, turns: 0, facts: {} });
  expect(storedTurns(project)).toEqual(live);
  expect(exported(project, 'session')).toMatchObject([{ endReason: null }]);

  const sample = join(CHECKOUT, 'test/fixtures/transcript-sample.jsonl');
  expect(imported(project, sample).turns).toBeGreaterThan(10);
  const before = project.forge('export');
  expect(project.forge('import', sample)).toContain('Nothing was new.');
  expect(project.forge('export')).toBe(before);
});

test('a session that is resumed after its import stores nothing twice', async () => {
  const project = scratchProject();
  const session = new Session(project);
  pastSession(project, [DECISION, replied('Done.')], { id: session.id });
  imported(project);
  expect(await session.start('resume')).toContain('Postgres');
  expect(storedTurns(project)).toEqual([`prompt: ${DECISION}`, 'reply: Done.']);
});

test("a fork's copied rows count once, for its parent", () => {
  const project = scratchProject();
  const parent = pastSession(project, [DECISION], { id: 'parent' });
  const own = transcriptText([rule('fork')], { start: '2025-03-02T10:00:00Z' });
  const fork = '0a0a0a0a-0000-4000-8000-000000000000';
  put(dirname(parent), `${fork}.jsonl`, readFileSync(parent, 'utf8') + own);
  imported(project);
  expect(project.facts().map(({ source, mentions }) => [source.sessionId, mentions])).toEqual([
    ['parent', 1],
    [fork, 1],
  ]);
  expect(exported(project, 'session')[1]).toMatchObject({ id: fork, parentId: 'parent' });
});

test('reads past sidechains, unknown rows, damage and huge lines, and says what it skipped', () => {
  const project = scratchProject();
  const output = (size) => said([{ type: 'tool_result', tool_use_id: 'call', content: 'x'.repeat(size) }]);
  const file = pastSession(project, [
    said(rule('subagent'), { isSidechain: true }),
    said(rule('skill'), { isMeta: true }),
    { type: 'hologram', message: { content: rule('hologram') } },
    output(12_000_000),
    { type: 'user', numbers: Array(2_500_000).fill(1) },
    DECISION,
  ]);
  appendFileSync(file, `not JSON\n\n${transcriptText([rule('after')])}`);
  const last = transcriptText([rule('unfinished')]);
  appendFileSync(file, last.slice(0, 200));
  const folder = dirname(file);
  put(folder, 'one/subagents/agent-a1.jsonl', transcriptText([said(rule('agent'), { isSidechain: true })]));
  put(folder, 'empty.jsonl', '');
  put(folder, 'data.jsonl', '{"price":1}\n');
  symlinkSync(folder, join(folder, 'loop'));

  const report = imported(project, folder);
  expect(textsOf(project)).toEqual([DECISION, rule('after')]);
  expect(skippedIn(report)).toEqual({ sidechain: 1, machine: 1, other: 1, tooLarge: 1, unreadable: 1, unfinished: 1 });
  expect(report.damagedFiles).toEqual([{ path: file, line: 5 }]);
  expect(report.skippedFiles.map(({ why }) => why)).toEqual([
    "neither an agent's transcript nor a Forge export",
    'empty',
    "a subagent's transcript, which holds none of your words",
  ]);

  appendFileSync(file, last.slice(200));
  const { stdout, stderr } = project.run(['import', file]);
  expect(stdout).toMatch(/Added 1 turn of 1 session[\s\S]*Turns that were already in the memory: 2/);
  expect(stderr).toMatch(/\[#{30}\] 17\.0 of 17\.0 MB\n$/);
});

test.each([
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['no last line end', (text) => text.trimEnd()],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text.trimEnd()}`, 'utf16le').swap16()],
])('reads a transcript saved with %s', (_, save) => {
  const project = scratchProject();
  const rows = [rule('données'), replied('é'.repeat(150_000)), DECISION];
  const report = imported(project, put(project.scratch, 'saved.jsonl', save(transcriptText(rows))));
  expect(report).toMatchObject({ turns: 3, skipped: [] });
  expect(textsOf(project)).toEqual([rule('données'), DECISION]);
});

test('a path that is missing, or holds nothing to import, is an error', () => {
  const project = scratchProject();
  const good = pastSession(project, [DECISION]);
  expect(project.run(['import', good, 'nowhere'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/there is no nowhere/),
  });
  const { status, stdout } = project.run(['import', put(project.scratch, 'notes.txt', 'Hello')]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('notes.txt: neither')]);
  expect(project.facts()).toEqual([]);
});

test('secrets are removed, and what was purged stays out', () => {
  const project = scratchProject();
  const file = pastSession(project, [rule('zanzibar'), 'The password=hunter2hunter2 is for staging']);
  imported(project);
  project.forge('forget', project.facts()[0].id, '--purge', '--yes');
  const copy = put(project.scratch, 'copy.jsonl', readFileSync(file, 'utf8').replace(/"uuid":"/g, '$&copy'));
  expect(skippedIn(imported(project, copy))).toMatchObject({ purged: 1 });
  expect(project.forge('export')).not.toMatch(/zanzibar|hunter2/);
});
