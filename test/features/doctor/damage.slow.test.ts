import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  DECISION,
  damage,
  databaseFile,
  garbled,
  hook,
  memoryFolder,
  prompt,
  RULE,
  turnTexts,
  withDatabase,
} from '../../support/faults.mjs';
import { startedSession } from '../../support/scratch.mjs';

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

  expect((await prompt(session, DECISION)).notice).toMatch(/^Forge kept [^\n]*$/);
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
