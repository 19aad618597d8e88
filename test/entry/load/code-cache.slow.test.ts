import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { DECISION, filesUnder, hook, prompt, turnTexts } from '../../support/faults.mjs';
import { scratchProject, startedSession, useProcessesOnly } from '../../support/scratch.mjs';

useProcessesOnly();

const cacheFolder = (project) => join(project.home, '.forge', 'cache');
const recall = (session) => hook(session, 'SessionStart', { source: 'compact' });

test('runs add to the cache until it stops growing, and then leave it alone', async () => {
  const session = await startedSession();
  await hook(session, 'Stop', {});
  const file = filesUnder(cacheFolder(session.project)).find((path) => basename(path).startsWith('capture-'));
  const versions = [statSync(file)];
  // A prompt runs far more code than an empty Stop.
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
