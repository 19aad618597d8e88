import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  DECISION,
  damage,
  databaseFile,
  expectSound,
  factTexts,
  fill,
  garbled,
  hook,
  prompt,
  seeded,
  turnTexts,
  withDatabase,
} from '../../support/faults.mjs';
import { Session } from '../../support/host.mjs';
import { startedSession } from '../../support/scratch.mjs';

const PAGE = 4096;
const TURNS = 300;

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
  const second = new Session(project);
  await prompt(second, DECISION);
  await hook(second, 'Stop', {});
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
