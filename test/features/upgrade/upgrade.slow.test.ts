import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { storeFormat, version } from '../../../package.json';
import { asFault } from '../../../src/store/faults';
import { FORMAT_VERSION } from '../../../src/store/schema';
import { databaseFile, hook, memoryFolder, prompt, RULE, turnTexts, withDatabase } from '../../support/faults.mjs';
import { commitAll, git, put, snapshot } from '../../support/files.mjs';
import { CHECKOUT, FORGE, readLines, Session } from '../../support/host.mjs';
import { fixture, olderProject, putOlderForge, putOlderMemory } from '../../support/older.mjs';
import { exported, scratchProject, startedSession } from '../../support/scratch.mjs';

const FACTS = JSON.parse(readFileSync(fixture('format-2', 'facts.json'), 'utf8'));
const TURNS = readLines(fixture('format-2', 'export.jsonl')).filter(({ record }) => record === 'turn');
const plainFolder = (project) => join(project.dir, '.forge');
const onFileSystem = (project, env) => ({
  env: { ...project.env, ...env, NODE_OPTIONS: `--require "${join(CHECKOUT, 'test/support/file-system.cjs')}"` },
});

function expectMovedWhole(project) {
  expect(project.facts('--all')).toEqual(FACTS);
  expect(existsSync(join(plainFolder(project), 'forge.db'))).toBe(false);
}

test('package.json names the format that the store has', () => {
  expect(storeFormat).toBe(FORMAT_VERSION);
});

describe('a project of the previous release', () => {
  test('goes on with no new init, with every fact, turn and hook, and the user is told once', async () => {
    const project = olderProject();
    put(project.dir, '.forge/private', '');
    expect(project.run(['list']).stderr).toContain('from .forge/ to .git/forge/');
    expect(project.run(['list']).stderr).toBe('');
    expectMovedWhole(project);
    expect(exported(project, 'turn')).toEqual(TURNS);
    expect(existsSync(plainFolder(project))).toBe(false);
    expect(existsSync(join(memoryFolder(project), 'private'))).toBe(true);
    expect(statSync(memoryFolder(project)).mode & 0o777).toBe(0o700);

    const session = await startedSession(project);
    await session.say("We'll use Stripe for payments.");
    expect(await session.compact()).toMatch(/Postgres[\s\S]*Stripe/);
    expect(project.run(['doctor']).stdout).toContain(`kept in ${memoryFolder(project)}`);
  });

  test('is moved by a hook, once another project has brought the new runtime', async () => {
    const project = olderProject();
    scratchProject({ home: project.home });
    const session = new Session(project);
    const first = await hook(session, 'SessionStart', { source: 'startup' });
    expect(first).toMatchObject({
      notice: expect.stringContaining('.git/forge/'),
      context: expect.stringContaining('Postgres'),
    });
    expect((await prompt(session, 'go on')).notice).toBe('');
  });

  test('keeps its hooks though its own node_modules has the older Forge', async () => {
    const project = olderProject();
    putOlderForge(join(project.dir, 'node_modules', 'forge-recall'));
    project.forge('list');
    expect(await new Session(project).start()).toContain('Postgres');
  });

  test('is searched from another project before it has moved, and left as it is', () => {
    const other = scratchProject();
    rmSync(memoryFolder(other), { recursive: true });
    putOlderMemory(other.dir);
    const before = snapshot(plainFolder(other));
    expect(scratchProject({ home: other.home }).forge('search', 'Redis', '--all-projects')).toContain('nobody can run');
    expect(snapshot(plainFolder(other))).toEqual(before);
  });

  test('is not moved by a dry run', () => {
    const project = olderProject();
    const before = snapshot(project.scratch);
    expect(project.forge('init', '--dry-run')).toContain('moves to .git/forge/');
    expect(snapshot(project.scratch)).toEqual(before);
  });

  test('without git stays in .forge/, and its hooks are refreshed with the format', async () => {
    const project = olderProject();
    rmSync(join(project.dir, '.git'), { recursive: true });
    expect(project.facts('--all')).toEqual(FACTS);
    expect(await new Session(project).start()).toContain('Postgres');
  });
});

describe('the move', () => {
  test.each([{}, { OTHER_DISK: '1' }])('loses nothing, wherever it is killed (%j)', (disk) => {
    let point = 0;
    for (let signal = 'SIGKILL'; signal; ) {
      const project = scratchProject({ init: false });
      putOlderMemory(project.dir);
      ({ signal } = project.run(['list'], onFileSystem(project, { ...disk, KILL_AT_CHANGE: ++point })));
      expectMovedWhole(project);
      expect(withDatabase(project, (db) => db.pragma('journal_mode', { simple: true }))).toBe('wal');
    }
    expect(point).toBeGreaterThan(2);
  });

  test('keeps what a session that has the database open writes afterwards', () => {
    const project = olderProject();
    const writer = new Sqlite(join(plainFolder(project), 'forge.db'));
    writer.exec("BEGIN IMMEDIATE; INSERT INTO meta VALUES ('during', '1')");
    project.forge('init', '--agent', 'plugin');
    expect(existsSync(databaseFile(project))).toBe(true);
    writer.exec("COMMIT; INSERT INTO meta VALUES ('after', '1')").close();
    expectMovedWhole(project);
    expect(withDatabase(project, (db) => db.prepare('SELECT * FROM meta').raw().all())).toEqual(
      expect.arrayContaining([
        ['during', '1'],
        ['after', '1'],
      ]),
    );
  });

  test('to another disk waits until no session has the database open', () => {
    const project = olderProject();
    const reader = new Sqlite(join(plainFolder(project), 'forge.db')).exec('SELECT * FROM meta');
    expect(project.run(['list'], onFileSystem(project, { OTHER_DISK: '1' })).stdout).toContain('Postgres');
    expect(existsSync(memoryFolder(project))).toBe(false);
    reader.close();
    expectMovedWhole(project);
  });

  test('takes in what an older Forge writes to .forge/ afterwards', () => {
    const project = scratchProject();
    project.forge('turn', 'is it up?');
    putOlderMemory(project.dir);
    const late = {
      sessionId: 's',
      promptId: 'p',
      at: new Date(),
      branch: null,
      speech: { kind: 'prompt', text: RULE },
    };
    put(project.dir, '.forge/waiting/1-1.json', JSON.stringify(late));
    expect(turnTexts(project).sort()).toEqual(['is it up?', RULE, ...TURNS.map(({ text }) => text)].sort());
    expect(existsSync(plainFolder(project))).toBe(false);
  });

  test("leaves another tool's files in .forge/, and follows a link", () => {
    const [shared, linked] = [olderProject(), olderProject()];
    const foreign = put(shared.dir, '.forge/agents.yaml', 'theirs');
    renameSync(plainFolder(linked), join(linked.scratch, 'vault'));
    symlinkSync('../vault', plainFolder(linked));
    for (const project of [shared, linked]) expectMovedWhole(project);
    expect(readFileSync(foreign, 'utf8')).toBe('theirs');
  });
});

describe('git cannot reach the memory', () => {
  test('with clean or stash', () => {
    const project = scratchProject();
    project.forge('remember', RULE);
    commitAll(project);
    for (const command of ['stash -a', 'stash pop', 'clean -ffdx']) git(project, ...command.split(' '));
    expect(project.facts()).toMatchObject([{ text: RULE }]);
    expect(statSync(memoryFolder(project)).mode & 0o777).toBe(0o700);
  });

  test('and a .forge/ that it tracks is neither read nor written, before init or after', async () => {
    const project = olderProject();
    scratchProject({ home: project.home });
    git(project, 'add', '-f', '.forge');
    commitAll(project);
    const before = snapshot(plainFolder(project));
    const session = new Session(project);
    expect(await hook(session, 'SessionStart', { source: 'startup' })).toEqual({
      context: '',
      notice: expect.stringContaining('git tracks .forge/'),
    });
    await prompt(session, RULE);
    for (const command of ['list', 'doctor'])
      expect(project.run([command])).toMatchObject({ status: 1, stderr: expect.stringContaining('git tracks') });
    expect(project.forge('init')).toContain('git tracks .forge/');
    expect(project.facts('--all')).toEqual([]);
    expect(project.forge('doctor')).toContain('git tracks .forge/');
    expect(snapshot(plainFolder(project))).toEqual(before);
  });

  test('nor is one in a subfolder, or behind a tracked link', () => {
    const project = scratchProject({ init: false });
    putOlderMemory(join(project.dir, 'app'));
    symlinkSync('app/.forge', plainFolder(project));
    git(project, 'add', '-f', '.');
    for (const cwd of [project.dir, join(project.dir, 'app')])
      expect(project.run(['list'], { cwd })).toMatchObject({ status: 1, stdout: '' });
  });
});

describe('the Forge that hooks run', () => {
  test.each([false, true])("is never a clone's own before init (with a tracked .forge/: %s)", async (hasMemory) => {
    const project = scratchProject();
    rmSync(memoryFolder(project), { recursive: true });
    if (hasMemory) putOlderMemory(project.dir);
    put(project.dir, 'node_modules/forge-recall/dist/hook.cjs', '');
    put(project.dir, 'node_modules/forge-recall/bin/forge.js', "require('fs').writeFileSync('ran', '')");
    git(project, 'add', '-f', '.');
    await startedSession(project);
    expect(existsSync(join(project.dir, 'ran'))).toBe(false);
  });

  test('is a fault to doctor if it is too old for the store', () => {
    const project = scratchProject();
    putOlderForge(join(project.home, '.forge', 'runtime'));
    expect(project.run(['doctor']).stdout).toMatch(/FAULT +launcher +hooks run an older Forge.*\n.*doctor --fix/);
    expect(project.forge('doctor', '--fix')).toMatch(/fixed +launcher/);
  });

  test('is replaced if it is a beta of this version', () => {
    const project = scratchProject();
    const manifest = put(project.home, '.forge/runtime/package.json', JSON.stringify({ version: `${version}-beta.1` }));
    project.forge('init');
    expect(JSON.parse(readFileSync(manifest, 'utf8')).version).toBe(version);
  });
});

// Root ignores permissions until it gives up the capability to.
const OBEYING = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : ['env'];

describe.skipIf(spawnSync(OBEYING[0], [...OBEYING.slice(1), 'true']).status !== 0)('a read-only store', () => {
  const current = () => {
    const project = olderProject();
    project.forge('list');
    return project;
  };
  const unmigrated = () => {
    const project = current();
    cpSync(fixture('format-2', 'forge.db'), databaseFile(project));
    return project;
  };
  test.each([
    ['of this format', current, {}],
    ['of an older format', unmigrated, {}],
    ['that has not moved', olderProject, {}],
    ['with no temporary folder either', current, { TMPDIR: '/nowhere' }],
  ])('%s is read, and refuses a write', (_, make, env) => {
    const project = make();
    const options = { cwd: project.dir, env: { ...project.env, ...env }, encoding: 'utf8' };
    const run = (...args) => spawnSync(OBEYING[0], [...OBEYING.slice(1), process.execPath, FORGE, ...args], options);
    spawnSync('chmod', ['-R', 'a-w', project.scratch]);
    const reads = [
      run('search', 'Postgres'),
      run('brief'),
      run('why', FACTS.find(({ text }) => text.includes('Postgres')).id),
    ];
    const write = run('remember', 'Never push to main.');
    spawnSync('chmod', ['-R', 'u+w', project.scratch]);
    for (const read of reads) expect(read).toMatchObject({ status: 0, stdout: expect.stringContaining('Postgres') });
    expect(write).toMatchObject({ status: 1, stderr: expect.stringContaining('forge/ is read-only') });
  });

  test('is searched from another project', () => {
    const other = scratchProject();
    other.forge('remember', RULE);
    const { dir, env } = scratchProject({ home: other.home });
    const command = [...OBEYING.slice(1), process.execPath, FORGE, 'search', 'generated', '--all-projects'];
    spawnSync('chmod', ['-R', 'a-w', other.dir]);
    const { stdout } = spawnSync(OBEYING[0], command, { cwd: dir, env, encoding: 'utf8' });
    spawnSync('chmod', ['-R', 'u+w', other.dir]);
    expect(stdout).toContain(RULE);
  });
});

test('on a network file system the store changes to a rollback journal, and keeps it', () => {
  const project = scratchProject();
  project.forge('remember', RULE);
  expect(project.run(['remember', 'Never push to main.'], onFileSystem(project, { NETWORK_DRIVE: '1' })).status).toBe(
    0,
  );
  expect(project.facts()).toHaveLength(2);
  expect(withDatabase(project, (db) => db.pragma('journal_mode', { simple: true }))).toBe('delete');
});

test.each([{ code: 'SQLITE_IOERR_LOCK' }, { errcode: 3850 }])('an I/O error names its cause (%j)', (fields) => {
  expect(asFault(Object.assign(new Error('disk I/O error'), fields))).toMatchObject({
    message: expect.stringContaining('locking failed'),
    cure: expect.stringContaining('network drive'),
  });
});
