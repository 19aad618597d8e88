import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  DECISION,
  databaseFile,
  expectSound,
  factTexts,
  fill,
  hook,
  memoryFolder,
  prompt,
  RULE,
  seeded,
  turnTexts,
  withDatabase,
} from '../../support/faults.mjs';
import { Session } from '../../support/host.mjs';
import { startedSession } from '../../support/scratch.mjs';

const PAGE = 4096;
const TURNS = 300;

function garbled(bytes, start, length, random = seeded(1)) {
  for (let index = start; index < start + length; index++) bytes[index] = random() * 256;
  return bytes;
}

function damage(project, change) {
  writeFileSync(databaseFile(project), change(readFileSync(databaseFile(project))));
}

/** Garbles the page of `table` that holds its middle row. */
function middleOf(table) {
  return (bytes, project) => {
    const sql = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf'";
    const pages = withDatabase(project, (db) => db.prepare(sql).pluck().all(table));
    return garbled(bytes, (pages[pages.length >> 1] - 1) * PAGE, PAGE);
  };
}

test.each([
  ['a garbled header', (bytes) => garbled(bytes, 0, 100), 1],
  ['a garbled version number', (bytes) => garbled(bytes, 60, 4), 1],
  ['a zeroed first page', (bytes) => bytes.fill(0, 0, PAGE), 1],
  ['a garbled page of turns', middleOf('turns'), 0.8],
  ['a garbled page of events', middleOf('events'), 0.8],
  ['a garbled page of facts', middleOf('facts'), 1],
  ['a garbled page of an index', middleOf('events_by_subject'), 1],
  ['a garbled row', (bytes) => garbled(bytes, bytes.lastIndexOf('"mentions"'), 1), 1],
  ['its last quarter cut off', (bytes) => bytes.subarray(0, bytes.length * 0.75), 0.4],
  ['nothing left but noise', (bytes) => garbled(bytes, 0, bytes.length), 0],
])('doctor --fix keeps and salvages a database with %s', async (_, change, share) => {
  const first = await startedSession();
  const { project } = first;
  await fill(first, TURNS);
  damage(project, (bytes) => change(bytes, project));
  await prompt(new Session(project), DECISION);
  const damaged = readFileSync(databaseFile(project));

  expect(project.run(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('forge doctor --fix') });
  const kept = /kept as (\S+)/.exec(project.forge('doctor', '--fix'))[1];
  expect(readFileSync(join(project.dir, kept)).equals(damaged)).toBe(true);
  expect(turnTexts(project).length).toBeGreaterThan(TURNS * share);
  expect(project.facts().length).toBeGreaterThan(TURNS * share);
  expect(factTexts(project)).toContain('Postgres');
  expectSound(project);

  // A session that goes on has its transcript read again.
  await hook(first, 'Stop', {});
  await hook(first, 'Stop', {});
  const turns = turnTexts(project);
  expect([turns.length, new Set(turns).size]).toEqual([TURNS + 1, TURNS + 1]);
  expect(project.facts().filter(({ mentions }) => mentions > 1)).toEqual([]);
});

test('doctor --fix ends with a sound database wherever the damage falls', async () => {
  const session = await startedSession();
  const { project } = session;
  await fill(session, 100);
  const sound = readFileSync(databaseFile(project));
  const random = seeded(2);
  for (let round = 0; round < 12; round++) {
    const bytes = Buffer.from(sound);
    for (let spot = 0; spot < 20; spot++) garbled(bytes, Math.floor(random() * (bytes.length - 40)), 40, random);
    writeFileSync(databaseFile(project), bytes);
    await hook(session, 'SessionStart', { source: 'compact' });

    expect(project.run(['doctor', '--fix']), `round ${round}`).toMatchObject({ status: 0 });
    expect(await hook(session, 'SessionStart', { source: 'compact' }), `round ${round}`).toMatchObject({
      notice: expect.not.stringContaining('cannot'),
    });
  }
});

test('the user is told once about a damaged database, with the cure', async () => {
  const session = await startedSession();
  damage(session.project, (bytes) => garbled(bytes, 0, 100));

  expect((await prompt(session, DECISION)).notice).toMatch(/damaged.*forge doctor --fix/);
  expect((await prompt(session, RULE)).notice).toBe('');
  expect(session.project.run(['list'])).toMatchObject({ status: 1, stderr: expect.stringContaining('damaged') });
});

test('turns wait while a repair is under way, or was cut short', async () => {
  const session = await startedSession();
  const { project } = session;
  await prompt(session, DECISION);
  writeFileSync(`${databaseFile(project)}.repair`, 'half written');
  await prompt(session, RULE);

  expect(withDatabase(project, (db) => db.prepare('SELECT * FROM turns').all())).toHaveLength(1);
  project.forge('doctor', '--fix');
  expect(turnTexts(project)).toEqual([DECISION, RULE]);
});

test('a database that was cut to nothing is not started afresh in silence', async () => {
  const session = await startedSession();
  damage(session.project, () => '');

  expect((await hook(session, 'SessionStart', { source: 'resume' })).notice).toContain('was empty');
});

test('a turn that the extractor trips on is kept, and holds up no other', async () => {
  const session = await startedSession();
  const { project } = session;
  await prompt(session, DECISION);
  withDatabase(project, (db) => db.exec("UPDATE facts SET body = 'garbled'"));

  expect((await prompt(session, DECISION)).notice).toContain('could not take facts');
  await hook(session, 'Stop', { last_assistant_message: 'Noted.' });
  expect(turnTexts(project)).toEqual([DECISION, DECISION, 'Noted.']);
});

test('a garbled waiting file holds up no other', async () => {
  const session = await startedSession();
  const { project } = session;
  damage(project, (bytes) => garbled(bytes, 0, 100));
  await prompt(session, DECISION);
  const contents = ['', '{"sessionId":"a","at', '{"sessionId":"a","at":"2020","speech":{"kind":"prompt","text":7}}'];
  for (const [index, content] of contents.entries()) {
    writeFileSync(join(memoryFolder(project), 'waiting', `0${index}.json`), content);
  }

  project.forge('doctor', '--fix');
  expect(turnTexts(project)).toEqual([DECISION]);
});

test.each([
  ['the next session', (session) => session.start()],
  ['doctor --fix', ({ project }) => project.forge('doctor', '--fix')],
])('a cut-off state.json stops no capture, and is rebuilt by %s', async (_, mend) => {
  const session = await startedSession();
  const { project } = session;
  const file = join(memoryFolder(project), 'state.json');
  project.forge('init', 'Ledger');
  writeFileSync(file, readFileSync(file).subarray(0, 9));

  expect((await prompt(session, DECISION)).notice).toBe('');
  expect(project.run(['doctor']).status).toBe(1);
  await mend(session);
  expect(JSON.parse(readFileSync(file, 'utf8')).name).toBe('Ledger');
  expect(project.run(['doctor']).status).toBe(0);
  expect(turnTexts(project)).toEqual([DECISION]);
});

test('a database from a newer Forge keeps every byte, and every face says why', async () => {
  const session = await startedSession();
  const { project } = session;
  withDatabase(project, (db) => db.pragma('user_version = 999'));
  const before = readFileSync(databaseFile(project));

  expect((await prompt(session, DECISION)).notice).toMatch(/newer Forge.*Upgrade/);
  await session.compact();
  await session.end();
  for (const args of [['list'], ['remember', RULE], ['rebuild'], ['doctor', '--fix']]) {
    const { status, stdout, stderr } = project.run(args);
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining('newer Forge')]);
  }
  project.run(['init', 'Another name']);
  expect(readFileSync(databaseFile(project)).equals(before)).toBe(true);
  expect(readdirSync(memoryFolder(project)).filter((name) => name.startsWith('forge.db'))).toEqual(['forge.db']);
});
