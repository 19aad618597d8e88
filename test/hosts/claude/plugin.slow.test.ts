import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withStore } from '../../../src/facts/open/store';
import { touchSession } from '../../../src/store/sessions';
import { placeAt } from '../../../src/workspace/locate';
import { updateState } from '../../../src/workspace/state';
import { git, put } from '../../support/files.mjs';
import { CHECKOUT, Session } from '../../support/host.mjs';
import { scratchProject } from '../../support/scratch.mjs';

const readJson = (name) => JSON.parse(readFileSync(join(CHECKOUT, name), 'utf8'));

/** The output of the plugin's SessionStart hook, which must exit 0. */
function startAsPlugin(session, extra = {}) {
  const { command } = readJson('hooks/hooks.json').hooks.SessionStart[0].hooks[0];
  const { dir, env } = session.project;
  const input = session.payload('SessionStart', { source: 'startup' });
  const options = { cwd: dir, env: { ...env, CLAUDE_PLUGIN_ROOT: CHECKOUT, ...extra }, input };
  // A shell that finds no Node may exit before it is sent its input, which execa would take for a failure.
  const { status, stdout } = spawnSync('/bin/sh', ['-c', command], { ...options, encoding: 'utf8' });
  expect(status).toBe(0);
  return stdout.trimEnd();
}

function remembering({ pluginHasRun = true } = {}) {
  const project = scratchProject();
  project.forge('turn', "We'll use Postgres for the database.");
  if (pluginHasRun) updateState(placeAt(project.dir), { plugin: { ranAt: new Date().toISOString() } });
  return new Session(project);
}

test("the plugin has the package's version", () => {
  expect(readJson('.claude-plugin/plugin.json').version).toBe(readJson('package.json').version);
});

test('init --agent plugin writes only the memory, and doctor asks for nothing more', () => {
  const project = scratchProject({ init: false });
  project.forge('init', '--agent', 'plugin');
  expect(project.forge('doctor', '--fix')).toMatch(/plugin +has not run here yet/);
  expect(git(project, 'status', '--porcelain', '--ignored')).toBe('');
  put(project.home, '.claude/settings.json', '{"disableAllHooks":true}');
  expect(project.run(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('disableAllHooks') });
});

test('whichever hook comes first gives the brief, however often an event repeats', async () => {
  const session = remembering();
  const [plugin, init] = [() => startAsPlugin(session), () => session.start()];
  const briefed = [];
  for (const hook of [plugin, init, init, plugin, plugin, plugin]) briefed.push((await hook()).includes('Postgres'));
  expect(briefed).toEqual([true, false, true, false, true, true]);
});

test("init's hooks make no claim where the plugin has not run lately", async () => {
  const session = remembering({ pluginHasRun: false });
  await session.start();
  updateState(placeAt(session.project.dir), { plugin: { ranAt: '2020-01-01T00:00:00.000Z' } });
  expect(await session.start()).toContain('Postgres');
  expect(existsSync(join(session.project.dir, '.git', 'forge', 'claims'))).toBe(false);
});

test("at its first start, the plugin gives the brief only if init's hook does not", () => {
  const [alone, beside] = [0, 1].map(() => remembering({ pluginHasRun: false }));
  expect(startAsPlugin(alone)).toContain('Postgres');
  // As a hook at work this very moment leaves it, however slow the machine.
  const soon = new Date(Date.now() + 60_000).toISOString();
  withStore(placeAt(beside.project.dir), 0, ({ db }) => db.write(() => touchSession(db, beside.id, soon, null)));
  expect(startAsPlugin(beside)).toBe('');
});

test('a claim holds only in its own client, and lapses', async () => {
  const session = remembering();
  await session.start();
  expect(startAsPlugin(session, { CLAUDE_PID: '2' })).toContain('Postgres');
  const claims = join(session.project.dir, '.git', 'forge', 'claims');
  for (const name of readdirSync(claims)) utimesSync(join(claims, name), 0, 0);
  expect(startAsPlugin(session)).toContain('Postgres');
  expect(readdirSync(claims)).toHaveLength(1);
});

test('uninstall says that the plugin goes on', () => {
  const session = remembering();
  expect(session.project.forge('uninstall')).toContain('the plugin feeds it');
});

test('a plugin that is not built says so, and one without Node is silent', () => {
  const session = new Session(scratchProject({ init: false }));
  const root = join(session.project.scratch, 'clone');
  for (const name of ['bin', 'hooks']) cpSync(join(CHECKOUT, name), join(root, name), { recursive: true });
  expect(startAsPlugin(session, { CLAUDE_PLUGIN_ROOT: root })).toContain('npm install');
  expect(startAsPlugin(session, { PATH: root })).toBe('');
});
