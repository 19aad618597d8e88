import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DECISION, filesUnder, hook, prompt, turnTexts } from '../../support/faults.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';

const cacheFolder = (project) => join(project.home, '.forge', 'cache');
const recall = (session) => hook(session, 'SessionStart', { source: 'compact' });

test('the first hook leaves a cache that the next ones accept', async () => {
  const session = await startedSession();
  const [file] = filesUnder(cacheFolder(session.project));
  const { ino, mtimeMs } = statSync(file);
  await prompt(session, DECISION);
  await recall(session);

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
