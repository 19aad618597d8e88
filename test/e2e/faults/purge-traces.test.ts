import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import {
  databaseFile,
  expectSound,
  factTexts,
  filesHolding,
  fill,
  hook,
  memoryFolder,
  prompt,
  RULE,
  turnTexts,
  withDatabase,
} from '../../support/faults.mjs';
import { FORGE, Session } from '../../support/host.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';
import { imported, pastSession, summarised } from '../../support/transcripts.mjs';

const WORD = 'Zanzibarq';
const SAID = `We'll use ${WORD} for the database.`;
const UNRELATED = [RULE, 'Understood.', 'Why is the build slow?', 'The cache was cold.'];
const LEFT = [
  ...UNRELATED.toSpliced(2, 0, 'Good: [erased] it is.'),
  'The [erased] client is installed.',
  'The user chose [erased].',
];

/** A session in which the fact was said, and repeated by two replies and a summary. */
async function talkedAbout(session) {
  await session.say(UNRELATED[0]);
  await session.reply(UNRELATED[1]);
  await session.say(SAID);
  await session.reply(`Good: ${WORD} it is.`);
  await session.say(UNRELATED[2]);
  await session.reply(UNRELATED[3]);
  await session.reply(`The ${WORD.toUpperCase()} client is installed.`);
  await session.compact(`The user chose ${WORD}.`);
  return session.project.facts().find(({ text }) => text.includes(WORD)).id;
}

// Without its first letters, which the index may share with the word before it.
const holders = (project) => filesHolding(memoryFolder(project), WORD.slice(2));

/** In a process of its own: reading the files here would release this process's locks on them. */
async function reader(project, sql) {
  const script = `const db = require('better-sqlite3')(process.argv[1]).exec(process.argv[2]);
    console.log('open'); process.stdin.on('end', () => db.close()).resume();`;
  const child = spawn(process.execPath, ['-e', script, databaseFile(project), sql]);
  onTestFinished(() => child.kill());
  await once(child.stdout, 'data');
  return () => once(child.stdin.end() && child, 'close');
}

test('a purge leaves no byte, lists the echoes that went, and keeps the rest', async () => {
  const session = await startedSession();
  const { project } = session;
  const id = await talkedAbout(session);
  const rules = await fill(new Session(project), 200);
  project.forge('edit', id, `${WORD} holds the data`, '--reason', `${WORD} is cheap`);
  expect(holders(project)).toEqual(['forge.db']);

  const output = project.forge('forget', id, '--purge');
  expect(output).toMatch(/prompt .*\n.*reply .*it is.*\n.*reply .*installed.*\n.*summary .*chose/);
  expect(output).toContain("Claude Code's own transcripts");
  expect(holders(project)).toEqual([]);
  expect(turnTexts(project)).toEqual([...LEFT, ...rules]);
  expect(project.forge('search', 'cold')).toContain('The cache was cold.');
  expectSound(project);
});

test('a purge empties the write-ahead log while another program has the database open', async () => {
  const session = await startedSession();
  const { project } = session;
  await reader(project, 'SELECT count(*) FROM turns');
  const id = await talkedAbout(session);
  expect(holders(project)).toContain('forge.db-wal');

  project.forge('forget', id, '--purge');
  expect(holders(project)).toEqual([]);
});

test('a reader in mid-transaction makes a purge say what is left, which goes when the reader does', async () => {
  const session = await startedSession();
  const { project } = session;
  const id = await talkedAbout(session);
  const close = await reader(project, 'BEGIN; SELECT count(*) FROM turns');

  expect(project.run(['forget', id, '--purge'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('write-ahead log'),
  });
  await close();
  expect(holders(project)).toEqual([]);
});

test('a purge that had no room to rewrite the file finishes when it is run again', async () => {
  const session = await startedSession();
  const { project } = session;
  await session.say(SAID);
  // The words stay in free pages, and the file becomes too large to be rewritten under the limit.
  withDatabase(project, (db) => {
    db.exec('CREATE TABLE ballast AS SELECT zeroblob(3000000)');
    db.exec(`CREATE TABLE dropped AS SELECT '${`${WORD} `.repeat(80_000)}' AS words; DROP TABLE dropped`);
  });
  const args = ['forget', WORD, '--purge', '--yes'];
  const limited = ['-c', 'ulimit -f 2000; exec "$@"', 'sh', process.execPath, FORGE, ...args];
  const purgeWithNoRoom = () => spawnSync('sh', limited, { cwd: project.dir, env: project.env, encoding: 'utf8' });

  expect(purgeWithNoRoom()).toMatchObject({ status: 1, stdout: expect.stringContaining('no room') });
  expect(purgeWithNoRoom().stderr).toContain('an earlier purge');
  expect(holders(project)).toContain('forge.db');
  expect(project.run(args).stderr).toContain('no fact or turn');
  expect(holders(project)).toEqual([]);
});

test('a purge reaches turns that are still waiting', async () => {
  const session = await startedSession();
  const { project } = session;
  const id = await talkedAbout(session);
  const close = await reader(project, 'BEGIN IMMEDIATE');
  await prompt(session, SAID);
  await close();
  expect(holders(project)).toHaveLength(2);

  project.forge('forget', id, '--purge');
  expect(holders(project)).toEqual([]);
});

test('what was purged is not read in again, but the user can say it anew', async () => {
  const session = await startedSession();
  const { project } = session;
  project.forge('forget', await talkedAbout(session), '--purge');
  withDatabase(project, (db) => db.exec('DELETE FROM sightings; UPDATE sessions SET read_offset = 0'));
  await hook(session, 'Stop', { last_assistant_message: `As you said: ${SAID}` });

  expect(holders(project)).toEqual([]);
  expect(turnTexts(project)).toEqual([...LEFT, 'As you said: [erased].']);
  await prompt(session, SAID);
  expect(factTexts(project)).toContain(WORD);
});

test('a purge names the damaged database that it cannot reach', async () => {
  const session = await startedSession();
  const { project } = session;
  const id = await talkedAbout(session);
  writeFileSync(databaseFile(project), readFileSync(databaseFile(project)).fill(0, 0, 100));
  project.forge('doctor', '--fix');

  const output = project.forge('forget', id, '--purge');
  expect(holders(project)).toEqual([expect.stringMatching(/^forge\.db\.damaged-/)]);
  expect(output).toContain(holders(project)[0]);
});

test('a purge takes a fact that was undone', () => {
  const project = scratchProject();
  const [{ id }] = JSON.parse(project.forge('turn', SAID, '--json')).facts;
  project.forge('undo');
  project.forge('forget', id, '--purge');
  expect(holders(project)).toEqual([]);
});

test('a purge leaves an earlier session that has the same terms by chance', () => {
  const project = scratchProject();
  const summary = 'Fixing a Postgres bug in billing. Separately the test database needs seeding.';
  imported(project, pastSession(project, [summarised(summary)]));
  const [{ id }] = JSON.parse(project.forge('turn', "We'll use Postgres for the database.", '--json')).facts;
  project.forge('forget', id, '--purge');
  expect(turnTexts(project)).toEqual([summary]);
});

test('once the user has said it anew, the agent may repeat it', async () => {
  const session = await startedSession();
  session.project.forge('forget', await talkedAbout(session), '--purge');
  await session.say(SAID);
  await session.compact(`The user said: ${SAID}`);
  expect(turnTexts(session.project)).toEqual([...LEFT, SAID, `The user said: ${SAID}`]);
});
