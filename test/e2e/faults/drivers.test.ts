import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NATIVE_BINARY } from '../../../src/store/driver';
import {
  DECISION,
  databaseFile,
  filesHolding,
  hook,
  memoryFolder,
  prompt,
  RULE,
  turnTexts,
  withDatabase,
  writePrompt,
} from '../../support/faults.mjs';
import { snapshot } from '../../support/files.mjs';
import { FORGE, Session } from '../../support/host.mjs';
import { scratchProject } from '../../support/scratch.mjs';
import { nodeOf } from '../install-runtimes.mjs';

const CHECKOUT = dirname(dirname(FORGE));

/** This checkout's binary. For the one Node that it fits, its header is changed to name no known machine. */
function foreignBinary(major) {
  const binary = readFileSync(join(CHECKOUT, NATIVE_BINARY));
  return process.versions.node.startsWith(`${major}.`) ? binary.fill(0, 4, 20) : binary;
}

const BINARIES = [
  ['no native binary', () => undefined],
  ['a binary for another Node or machine', foreignBinary],
];

/** A project whose commands and hooks run on that Node, from a copy of Forge with that binary. */
function projectOn(major, binary) {
  const project = scratchProject({ init: false });
  const copy = join(project.scratch, 'forge');
  for (const name of ['bin', 'dist', 'hooks', 'package.json'])
    cpSync(join(CHECKOUT, name), join(copy, name), { recursive: true });
  project.env.PATH = dirname(nodeOf(major)) + delimiter + project.env.PATH;
  project.run = (args) =>
    spawnSync(nodeOf(major), [join(copy, 'bin', 'forge.js'), ...args], {
      cwd: project.dir,
      env: project.env,
      encoding: 'utf8',
    });
  project.forge('init');
  // After init, as when Node is upgraded under a set-up that worked.
  for (const file of binary
    ? [copy, join(project.home, '.forge', 'runtime')].map((root) => join(root, NATIVE_BINARY))
    : []) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, binary);
  }
  return project;
}

describe.each([22, 24])('on Node %i', (major) => {
  test.each(BINARIES)('with %s, the loop runs on node:sqlite', async (_, binaryFor) => {
    const project = projectOn(major, binaryFor(major));
    const session = new Session(project);
    await session.start();
    expect((await prompt(session, DECISION)).notice).toMatch(/^Forge kept [^\n]*$/);
    writePrompt(session, DECISION);
    await session.reply('Noted.');
    await session.say(RULE);

    expect(await session.compact()).toMatch(/generated.*Postgres/s);
    await session.end();
    expect(await new Session(project).start()).toContain('Postgres');
    expect(project.run(['search', 'noted'])).toMatchObject({ stdout: expect.stringContaining('Noted.'), stderr: '' });
    expect(project.forge('doctor')).toContain(`node:sqlite on Node ${major}`);
  });

  test('node:sqlite searches another project, open or closed, without changing it', () => {
    const project = projectOn(major);
    const other = scratchProject({ home: project.home });
    other.forge('turn', DECISION);
    const found = () => project.run(['search', 'which db did we pick for invoices?', '--all-projects']).stdout;
    const before = snapshot(memoryFolder(other));
    expect(found()).toMatch(/decision.*Postgres.*prompt.*Postgres/s);
    expect(snapshot(memoryFolder(other))).toEqual(before);
    withDatabase(other, (db) => {
      db.exec("UPDATE meta SET value = 'Renamed' WHERE key = 'name'");
      expect(found()).toContain('Renamed');
    });
  });

  test('node:sqlite purges and salvages', async () => {
    const project = projectOn(major);
    const session = new Session(project);
    await prompt(session, RULE);
    await prompt(session, "We'll use Zanzibarq for the database.");
    project.forge('forget', project.facts().at(-1).id, '--purge');
    expect(filesHolding(memoryFolder(project), 'zanzibarq')).toEqual([]);

    for (const change of [(bytes) => bytes.fill(7, 0, 100), (bytes) => bytes.subarray(0, -4096)]) {
      writeFileSync(databaseFile(project), change(readFileSync(databaseFile(project))));
      expect(project.forge('doctor', '--fix')).toContain('salvaged 1 turn');
      expect(project.facts()).toMatchObject([{ quote: RULE }]);
      expect(project.forge('search', 'generated')).toMatch(/constraint.*prompt/s);
    }
  });
});

test.each(BINARIES)('on Node 20 with %s, turns wait and doctor gives the cure', async (_, binaryFor) => {
  const project = projectOn(20, binaryFor(20));
  const session = new Session(project);
  expect((await hook(session, 'SessionStart', { source: 'startup' })).notice).toContain('no SQLite driver');
  expect((await prompt(session, DECISION)).notice).toBe('');
  expect(project.run(['doctor'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('npm rebuild better-sqlite3'),
  });

  // One of the cures that doctor names: a newer Node.
  project.env.PATH = dirname(nodeOf(24)) + delimiter + project.env.PATH;
  delete project.run;
  await prompt(session, RULE);
  expect(turnTexts(project)).toEqual([DECISION, RULE]);
});
