// `forge sync` as a user runs it: real clones, a bare repository as the remote, and git's own HTTP server on loopback.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { seeded } from '../support/faults.mjs';
import { addWorktree, commitAll, git, put, snapshot } from '../support/files.mjs';
import { FORGE, Session } from '../support/host.mjs';
import { scratchProject, startedSession } from '../support/scratch.mjs';
import { Remote } from '../support/sync-machines';
import { pull, push, shared, team } from '../support/team.mjs';

function clones(...names) {
  const all = team(...names);
  return [new Remote(join(all[0].scratch, 'memory.git')), ...all];
}

const sync = (project, ...args) => JSON.parse(project.forge('sync', '--json', ...args));
const texts = (project) =>
  project
    .facts()
    .map(({ text }) => text)
    .sort();
const readAll = (folder) => Object.values(snapshot(folder)).join('\n');

/** In a process group of its own, so that a kill reaches its git too. */
function start(project, ...args) {
  const child = spawn(process.execPath, [FORGE, ...args], { cwd: project.dir, env: project.env, detached: true });
  const ended = Promise.all([once(child, 'close'), child.stdout.toArray(), child.stderr.toArray()]);
  return { child, ended: ended.then(([[status], ...streams]) => ({ status, output: streams.flat().join('') })) };
}

test('the work carries over to another clone, and neither repository changes', async () => {
  const [remote, a, b] = clones('a', 'b');
  const session = await startedSession(a);
  await session.say('Never store money as floats. Now add the CSV export to the billing page');
  await session.reply('I added the CSV writer in billing/export.ts. The download button is still to do.');
  const isGitsOwn = (name) => !name.startsWith(join('.git', 'forge'));
  const before = [a, b].map(({ dir }) => snapshot(dir, isGitsOwn));

  expect(a.forge('sync', remote.folder, '--yes')).toMatch(/everything that you typed[\s\S]*Sent 2 turns/);
  expect(sync(b, remote.folder, '--yes')).toMatchObject({ machines: 1, received: { turns: 2, facts: 1 } });
  const refs = remote.refs();
  expect([a, b].map((one) => sync(one).pushed)).toEqual([false, false]);
  expect([remote.refs(), ...[a, b].map(({ dir }) => snapshot(dir, isGitsOwn))]).toEqual([refs, ...before]);
  expect(await new Session(b).start()).toMatch(/Where the work stands on main[\s\S]*download button is still to do/);

  expect(a.forge('forget', '--purge', 'floats', '--yes')).toContain('forge sync');
  for (const one of [a, b]) sync(one);
  expect(remote.reachable() + readAll(join(a.dir, '.git')) + readAll(join(b.dir, '.git'))).not.toContain('floats');
});

test.each([1, 2])(
  'three clones reach the same facts after random edits and syncs (seed %i)',
  (seed) => {
    const [remote, ...all] = clones('a', 'b', 'c');
    const random = seeded(seed);
    const pick = (items) => items[Math.floor(random() * items.length)];
    for (let step = 0; step < 24; step++) {
      const one = pick(all);
      const anyId = () => pick(one.facts())?.id ?? 'none';
      const commands = [
        () => ['turn', `We'll use ${pick(['MySQL', 'Postgres'])} for the database.`],
        () => ['remember', `Never edit ${pick(['vendor', 'dist', 'generated'])}/`],
        () => ['task', 'add', `Write export ${step}`],
        () => ['edit', anyId(), `Use ${step} spaces`],
        () => pick([['forget', anyId()], ['approve', anyId()], ['undo']]),
        () => ['sync', remote.folder],
        () => ['sync', remote.folder],
      ];
      one.run([...pick(commands)(), '--yes']);
    }
    for (const one of [...all, ...all]) sync(one, remote.folder, '--yes');
    const [first, ...others] = all.map((one) => one.facts('--all').sort((x, y) => x.id.localeCompare(y.id)));
    expect(first.length).toBeGreaterThan(2);
    expect(others).toEqual([first, first]);
  },
  300_000,
);

describe('nothing is sent', () => {
  test('without an answer or --yes', () => {
    const [remote, a] = clones('a');
    expect(a.run(['sync', remote.folder])).toMatchObject({ status: 1, stderr: expect.stringContaining('--yes') });
    expect([a.run(['sync', '--yes']).stderr, remote.refs()]).toEqual([expect.stringContaining('no sync remote'), '']);
  });

  test("to the project's own repository, however it is spelt", () => {
    const [remote, a] = clones('a');
    const origin = git(a, 'remote', 'get-url', 'origin').trim();
    const library = scratchProject({ init: false });
    commitAll(library);
    git(a, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.dir, 'lib');
    symlinkSync(origin, join(a.scratch, 'link'));
    git(a, 'config', '--global', `url.${origin}.insteadOf`, 'short:');
    git(a, 'config', '--global', `url.${origin}.pushInsteadOf`, 'pushed:');
    const own = [
      'origin',
      origin.slice(0, -4),
      `file://${origin}/`,
      '../link',
      'short:',
      'pushed:',
      '.',
      '.git',
      'inner.git',
    ];
    for (const spelling of [...own, addWorktree(a), library.dir])
      expect(a.run(['sync', spelling, '--yes']).stderr, spelling).toContain('--yes does not cover');
    expect(new Remote(origin).refs()).not.toContain('refs/forge');

    sync(a, remote.folder, '--yes');
    git(a, 'remote', 'add', 'backup', remote.folder);
    expect(a.run(['sync', '--yes']).stderr).toContain('--yes does not cover');
  });

  test('from a project whose first commit is unknown, or without git', () => {
    const [remote, a] = clones('a');
    const other = scratchProject();
    const complaint = (options) => other.run(['sync', remote.folder, '--yes'], options).stderr;
    expect(complaint()).toContain('no commit yet');
    expect(complaint({ env: { ...other.env, PATH: other.home } })).toContain('not on the PATH');
    commitAll(a);
    git(other, 'fetch', '-q', '--depth', '1', '--update-shallow', `file://${a.dir}`, 'main:main');
    expect([complaint(), remote.refs()]).toEqual([expect.stringContaining('--unshallow'), '']);
  });
});

test("only an answer in a terminal allows the project's own remote", () => {
  const [, a] = clones('a');
  const origin = new Remote(git(a, 'remote', 'get-url', 'origin').trim());
  const command = `"${process.execPath}" "${FORGE}" sync origin --yes`;
  const answer = (input) => spawnSync('script', ['-qec', command, '/dev/null'], { cwd: a.dir, env: a.env, input });
  expect([answer('n\n').status, origin.refs()]).toEqual([1, expect.not.stringContaining('refs/forge')]);
  expect([answer('y\n').status, origin.refs()]).toEqual([0, expect.stringContaining('refs/forge')]);
  expect(sync(a).pushed).toBe(false);
});

test('one remote serves two projects, even if one has merged the other or is on a branch with its own root', () => {
  const [remote, a, b] = clones('a', 'b');
  const other = scratchProject();
  put(other.dir, 'other.txt', 'other');
  git(other, 'add', 'other.txt');
  git(other, 'commit', '-q', '-m', 'Begin');
  other.forge('remember', 'Use spaces');
  git(a, 'pull', '-q', '--no-rebase', '--no-edit', '--allow-unrelated-histories', other.dir);
  git(b, 'checkout', '-q', '--orphan', 'pages');
  commitAll(b);
  a.forge('remember', 'Use tabs');
  for (const one of [other, a, b, other]) sync(one, remote.folder, '--yes');
  expect([a, b, other].map(texts)).toEqual([['Use tabs'], ['Use tabs'], ['Use spaces']]);
});

test("the user's git settings do not get in the way", () => {
  const [remote, a, b] = clones('a', 'b');
  for (const name of ['pre-push', 'reference-transaction'])
    chmodSync(put(a.home, `hooks/${name}`, '#!/bin/sh\ncase "$GIT_DIR" in *sync.git) exit 1;; esac\n'), 0o755);
  const settings = {
    'core.hooksPath': join(a.home, 'hooks'),
    'core.autocrlf': 'true',
    'commit.gpgSign': 'true',
    'push.gpgSign': 'true',
    'user.useConfigOnly': 'true',
    'safe.bareRepository': 'explicit',
    'transfer.fsckObjects': 'true',
    'color.ui': 'always',
  };
  for (const setting of Object.entries(settings)) git(a, 'config', '--global', ...setting);
  remote.git(['config', 'transfer.fsckObjects', 'true']);
  b.forge('remember', 'Use tabs');
  for (const one of [b, a]) sync(one, remote.folder, '--yes');
  expect(texts(a)).toEqual(['Use tabs']);
});

test("checkouts that differ in a teammate's shared fact do not correct each other for ever", () => {
  const [remote, a, b, teammate] = clones('a', 'b', 'teammate');
  shared(teammate, 'Never push to main');
  push(teammate);
  git(a, 'clean', '-qfd');
  pull(a);
  for (const one of [a, b]) sync(one, remote.folder, '--yes');
  expect([a, b, a, b].map((one) => sync(one).pushed)).toEqual([false, false, false, false]);
  b.forge('remember', 'Use tabs');
  expect([b, a, a, b].map((one) => sync(one).pushed)).toEqual([true, false, false, false]);
  expect(texts(a)).toEqual(['Never push to main', 'Use tabs']);
});

test('a copy of the whole clone becomes a machine of its own', () => {
  const [remote, a, copy] = clones('a', 'copy');
  const { ref } = sync(a, remote.folder, '--yes');
  rmSync(join(copy.dir, '.git'), { recursive: true });
  cpSync(join(a.dir, '.git'), join(copy.dir, '.git'), { recursive: true });
  a.forge('remember', 'Use tabs');
  copy.forge('remember', 'Never push to main');
  expect([a, copy, a].map((one) => sync(one).ref === ref)).toEqual([true, false, true]);
  for (const one of [a, copy]) expect(texts(one)).toEqual(['Never push to main', 'Use tabs']);
});

test('being offline, a rejected push, two syncs at once and kills lose nothing', async () => {
  const [remote, a, b] = clones('a', 'b');
  sync(a, remote.folder, '--yes');
  a.forge('task', 'add', 'Write export');
  renameSync(remote.folder, `${remote.folder}-away`);
  expect(a.run(['sync'])).toMatchObject({ status: 1, stderr: expect.stringContaining('cannot reach') });
  renameSync(`${remote.folder}-away`, remote.folder);
  const hook = put(remote.folder, 'hooks/pre-receive', '#!/bin/sh\necho over quota; exit 1\n');
  chmodSync(hook, 0o755);
  expect(a.run(['sync'])).toMatchObject({ status: 1, stderr: expect.stringContaining('over quota') });
  rmSync(hook);

  const began = performance.now();
  const together = [a, a, b].map((one) => start(one, 'sync', remote.folder, '--yes').ended);
  expect((await Promise.all(together)).map(({ status }) => status)).toEqual([0, 0, 0]);
  const spanMs = (performance.now() - began) / 2;
  const KILLS = 10;
  for (let round = 0; round < KILLS; round++) {
    const one = [a, b][round % 2];
    one.forge('task', 'add', `Write report ${round}`);
    const { child, ended } = start(one, 'sync');
    await sleep(spanMs * (0.3 + (0.7 * round) / KILLS));
    child.kill('SIGKILL');
    await ended;
  }
  for (const one of [a, b, a]) sync(one);
  expect([texts(a).length, texts(b)]).toEqual([KILLS + 1, texts(a)]);
}, 300_000);

test('a password in the URL is used, and never printed or stored', async () => {
  const [remote, a] = clones('a');
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('dev:s3cretword')}`)
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const service = /git-(\w+-pack)/.exec(request.url)[1];
    const isListing = request.method === 'GET';
    response.setHeader('content-type', `application/x-git-${service}-${isListing ? 'advertisement' : 'result'}`);
    const opening = `# service=git-${service}\n`;
    if (isListing) response.write(`${(opening.length + 4).toString(16).padStart(4, '0')}${opening}0000`);
    const child = spawn(
      'git',
      [service, '--stateless-rpc', ...(isListing ? ['--advertise-refs'] : []), remote.folder],
      { env: a.env },
    );
    request.pipe(child.stdin);
    child.stdout.pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const urlWith = (password) => `http://dev:${password}@127.0.0.1:${server.address().port}/memory.git`;

  const results = [];
  for (const args of [[urlWith('s3cretwrong'), '--yes'], [urlWith('s3cretword'), '--json'], []])
    results.push(await start(a, 'sync', ...args).ended);
  expect(results.map(({ status }) => status)).toEqual([1, 0, 1]);
  expect(remote.refs()).toContain('refs/forge/');
  expect(JSON.stringify(results) + readAll(a.scratch)).not.toContain('s3cret');
});
