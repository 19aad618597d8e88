import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { put } from '../support/files.mjs';
import { CHECKOUT } from '../support/host.mjs';
import { scratchProject, startedSession } from '../support/scratch.mjs';

const manifest = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
const BINARY = 'better-sqlite3/build/Release/better_sqlite3.node';

test('installing Forge never fetches Claude Code', () => {
  expect(readFileSync(join(CHECKOUT, 'package-lock.json'), 'utf8')).not.toContain('@anthropic-ai/claude-code');
});

test.each(['as a dependency', 'with -g'])('the packed package, installed %s, runs the loop', async (route) => {
  const project = scratchProject({ init: false });
  const env = { ...project.env, npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  const run = (program, args, cwd = project.dir) => execaSync(program, args, { cwd, env, extendEnv: false }).stdout;

  // Packed from a copy without dependencies or scripts, so that nothing is fetched, compiled or rebuilt.
  // The bundles hold every dependency but SQLite's binary, which is put where npm would have built it.
  const source = join(project.scratch, 'source');
  for (const name of ['bin', 'dist', 'hooks']) cpSync(join(CHECKOUT, name), join(source, name), { recursive: true });
  put(source, 'package.json', JSON.stringify({ ...manifest, dependencies: {}, scripts: {} }));
  const tarball = join(source, run('npm', ['pack', '--silent'], source));

  const prefix = join(project.scratch, 'global');
  const isGlobal = route === 'with -g';
  const modules = join(isGlobal ? join(prefix, 'lib') : project.dir, 'node_modules');
  put(project.dir, 'package.json', '{}');
  run('npm', ['install', '--no-audit', tarball, ...(isGlobal ? ['-g', '--prefix', prefix] : [])]);
  const built = join(CHECKOUT, 'node_modules', BINARY);
  // Where npm blocks install scripts there is none, and Forge uses node:sqlite.
  if (existsSync(built)) cpSync(built, join(modules, BINARY));
  rmSync(source, { recursive: true });
  if (isGlobal) run(join(prefix, 'bin', 'forge'), ['init']);
  else run('npx', ['--no', 'forge', 'init']);

  const session = await startedSession(project);
  await session.say("We'll use Postgres for the database.");
  await session.say('Say hello.');
  expect(await session.compact()).toContain('Postgres');
});
