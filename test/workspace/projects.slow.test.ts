import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { databaseFile, hook, memoryFolder, withDatabase } from '../support/faults.mjs';
import { put, snapshot } from '../support/files.mjs';
import { FORGE, Session } from '../support/host.mjs';
import { scratchProject } from '../support/scratch.mjs';

function workspace(...initOptions) {
  const here = scratchProject();
  const other = scratchProject({ home: here.home, init: false });
  other.forge('init', 'Shop', ...initOptions);
  other.forge('remember', "We'll use Zanzibar for the database.");
  return { here, other };
}

const sources = (project, ...options) =>
  JSON.parse(project.forge('search', 'database', '--all-projects', '--json', ...options)).map((hit) => hit.project);

test("--all-projects adds the others' hits after this project's, and leaves their files as they are", () => {
  const { here, other } = workspace();
  here.forge('turn', 'why is the database slow?');
  const before = snapshot(memoryFolder(other));
  expect(sources(here)).toEqual(['my app', 'Shop']);
  expect(sources(here, '--limit', '1')).toEqual(['my app']);
  expect(here.forge('search', 'zanzibar', '--all-projects')).toMatch(/^\d{4}-\d\d-\d\d {2}Shop .*Zanzibar/);
  expect(here.forge('search', 'zanzibar')).toContain('Nothing found');
  expect(snapshot(memoryFolder(other))).toEqual(before);
});

test('a write-ahead log that a killed process left is read, and not folded in', () => {
  const { here, other } = workspace();
  const files = [databaseFile(other), `${databaseFile(other)}-wal`];
  withDatabase(other, (db) => {
    db.exec("UPDATE meta SET value = 'Renamed' WHERE key = 'name'");
    for (const file of files) copyFileSync(file, `${file}.copy`);
  });
  for (const file of files) renameSync(`${file}.copy`, file);
  const before = files.map((file) => readFileSync(file, 'latin1'));
  expect(sources(here)).toEqual(['Renamed']);
  expect(files.map((file) => readFileSync(file, 'latin1'))).toEqual(before);
});

test.each([
  ['missing', (other) => rmSync(memoryFolder(other), { recursive: true })],
  ['without its database', (other) => rmSync(databaseFile(other))],
  ['empty', (other) => writeFileSync(databaseFile(other), '')],
  ['damaged', (other) => writeFileSync(databaseFile(other), readFileSync(databaseFile(other)).fill(7, 4096))],
  ['newer', (other) => withDatabase(other, (db) => db.pragma('user_version = 99'))],
])('a project that is %s is skipped and untouched', (_, spoil) => {
  const { here, other } = workspace();
  spoil(other);
  const before = snapshot(other.dir);
  expect(sources(here)).toEqual([]);
  expect(snapshot(other.dir)).toEqual(before);
});

test('a locked project is skipped', () => {
  const { here, other } = workspace();
  const holder = new Sqlite(databaseFile(other)).exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
  expect(sources(here)).toEqual([]);
  holder.close();
  expect(sources(here)).toEqual(['Shop']);
});

test('a private project stays so until --no-private', async () => {
  const { here, other } = workspace('--private');
  writeFileSync(join(memoryFolder(other), 'state.json'), '{');
  await new Session(other).start();
  other.forge('init');
  other.forge('init', '--no-private', '--dry-run');
  expect(sources(here)).toEqual([]);
  expect(sources(other)).toEqual(['Shop']);
  other.forge('init', '--no-private');
  expect(sources(here)).toEqual(['Shop']);
});

test('a project that has moved is found after its next session start, and only once', async () => {
  const { here, other } = workspace();
  const old = other.dir;
  other.dir = join(other.scratch, 'moved');
  renameSync(old, other.dir);
  expect(sources(here)).toEqual([]);
  await new Session(other).start();
  expect(sources(here)).toEqual(['Shop']);
  symlinkSync(other.dir, old);
  expect(sources(here)).toEqual(['Shop']);
  expect(sources(other)).toEqual(['Shop']);
});

test('inits at the same time are all listed, under FORGE_HOME', async () => {
  const first = scratchProject({ init: false });
  const projects = [first, ...[1, 2, 3].map(() => scratchProject({ home: first.home, init: false }))];
  const inits = projects.map(({ dir, env }, index) => {
    env.FORGE_HOME = join(first.scratch, 'data');
    return promisify(execFile)(process.execPath, [FORGE, 'init', `p${index}`], { cwd: dir, env });
  });
  await Promise.all(inits);
  for (const project of projects) project.forge('turn', 'is the database up?');
  expect(sources(first).sort()).toEqual(['p0', 'p1', 'p2', 'p3']);
  delete first.env.FORGE_HOME;
  expect(sources(first)).toEqual(['p0']);
});

test('a list that cannot be written does not disturb a session start', async () => {
  const { other } = workspace();
  other.env.FORGE_HOME = put(other.scratch, 'a file', '');
  const { notice, context } = await hook(new Session(other), 'SessionStart', { source: 'startup' });
  expect(notice).toBe('Forge restored 1 fact.');
  expect(context).toContain('Zanzibar');
});

test("hooks never inject another project's memory", async () => {
  const { here, other } = workspace();
  other.forge('turn', 'Never use Redis, because of Zanzibar.');
  const session = new Session(here);
  const injected = [
    await session.start(),
    await session.say('Never push to main.'),
    await session.say('Add a Redis cache. What did we decide about the database?'),
    await session.compact(),
    await session.fire('SubagentStart', { agent_id: 'a' }),
    await new Session(here).start(),
  ].join('\n');
  expect(sources(here)).toContain('Shop');
  expect(injected).toContain('push to main');
  expect(injected).not.toMatch(/zanzibar|shop/i);
});
