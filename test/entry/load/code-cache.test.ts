import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DECISION, filesUnder, hook, prompt, turnTexts } from '../../support/faults.mjs';
import { scratchProject, startedSession, useProcessesOnly } from '../../support/scratch.mjs';

useProcessesOnly();

const cacheFolder = (project) => join(project.home, '.forge', 'cache');
const recall = (session) => hook(session, 'SessionStart', { source: 'compact' });
const isFull = (file) =>
  readFileSync(file, 'latin1')
    .match(/^.*/)[0]
    .match(/compact \d":5/g)?.length === 3;

test('a few runs fill the cache, and later runs of the same kind leave it alone', async () => {
  const session = await startedSession();
  const [file] = filesUnder(cacheFolder(session.project));
  const first = statSync(file);
  await prompt(session, DECISION);
  for (let run = 0; run < 30 && !isFull(file); run++) await recall(session);
  const { ino, mtimeMs, size } = statSync(file);
  await recall(session);

  expect(size).toBeGreaterThan(first.size);
  expect(statSync(file)).toMatchObject({ ino, mtimeMs });
});

test.each([
  ['empty', () => ''],
  ['cut off', (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ['garbled', (bytes) => bytes.fill(0xff, 2000, 50_000)],
])('a cache that is %s is replaced', async (_, change) => {
  const session = await startedSession();
  const [file] = filesUnder(cacheFolder(session.project));
  writeFileSync(file, change(readFileSync(file)));
  const damaged = readFileSync(file);
  await prompt(session, DECISION);
  await recall(session);

  expect(readFileSync(file).equals(damaged)).toBe(false);
  expect((await recall(session)).context).toContain('Postgres');
});

test('a cache of another bundle of the same length is not run', async () => {
  const session = await startedSession();
  await prompt(session, DECISION);
  const bundle = join(session.project.home, '.forge', 'runtime', 'dist', 'hook.cjs');
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace('Forge restored', 'Forge RESTORED'));

  expect((await recall(session)).notice).toContain('RESTORED');
});

test('hooks work where no cache can be written', async () => {
  const session = await startedSession();
  rmSync(cacheFolder(session.project), { recursive: true });
  writeFileSync(cacheFolder(session.project), '');
  await prompt(session, DECISION);

  expect(turnTexts(session.project)).toEqual([DECISION]);
});

test('nothing makes ~/.forge for the sake of a cache', () => {
  const project = scratchProject({ init: false });
  project.forge('init', '--dry-run');
  project.run(['brief']);

  expect(existsSync(join(project.home, '.forge'))).toBe(false);
});
