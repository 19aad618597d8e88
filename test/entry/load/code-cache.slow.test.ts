import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { DECISION, filesUnder, hook, prompt, turnTexts } from '../../support/faults.mjs';
import { scratchProject, startedSession, useProcessesOnly } from '../../support/scratch.mjs';

useProcessesOnly();

const cacheFolder = (project) => join(project.home, '.forge', 'cache');
const findCache = (project, kind) => filesUnder(cacheFolder(project)).find((path) => basename(path).startsWith(kind));
const recall = (session) => hook(session, 'SessionStart', { source: 'compact' });

test('runs add to the cache until it stops growing, and then leave it alone', async () => {
  const session = await startedSession();
  await prompt(session, '');
  const file = findCache(session.project, 'capture-UserPromptSubmit-');
  const versions = [statSync(file)];
  // A decision runs far more code than an empty prompt.
  do {
    await prompt(session, DECISION);
    versions.push(statSync(file));
  } while (versions.length < 12 && versions.at(-1).mtimeMs !== versions.at(-2).mtimeMs);

  expect(versions.at(-1).size).toBeGreaterThan(versions[0].size);
  expect(versions.at(-1).mtimeMs).toBe(versions.at(-2).mtimeMs);
});

test.each([
  ['empty', () => ''],
  ['cut off', (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ['garbled', (bytes) => bytes.fill(0xff, 2000, 50_000)],
])('a cache that is %s is replaced', async (_, change) => {
  const session = await startedSession();
  await recall(session);
  const file = findCache(session.project, 'recall-SessionStart-compact-');
  writeFileSync(file, change(readFileSync(file)));
  const damaged = readFileSync(file);
  await prompt(session, DECISION);
  await recall(session);

  expect(readFileSync(file).equals(damaged)).toBe(false);
  expect((await recall(session)).context).toContain('Postgres');
});

test('a cache of another build of the same length is not run', async () => {
  const session = await startedSession();
  await prompt(session, DECISION);
  await recall(session);
  const bundle = join(session.project.home, '.forge', 'runtime', 'dist', 'hook.cjs');
  const edited = readFileSync(bundle, 'utf8').replace('Forge restored', 'Forge RESTORED');
  writeFileSync(bundle, edited.replace(/\w{16}$/, '0'.repeat(16)));

  expect((await recall(session)).notice).toContain('RESTORED');
});

test('the oldest caches go once there are many', async () => {
  const session = await startedSession();
  for (let index = 0; index < 100; index++) writeFileSync(join(cacheFolder(session.project), `old-${index}`), '');
  await prompt(session, DECISION);

  expect(filesUnder(cacheFolder(session.project))).toHaveLength(60);
  expect(findCache(session.project, 'capture-UserPromptSubmit-')).toBeDefined();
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
