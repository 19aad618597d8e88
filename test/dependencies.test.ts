import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, sep } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { NATIVE_BINARY } from '../src/store/driver';
import { put } from './support/files.mjs';
import { CHECKOUT } from './support/host.mjs';
import { scratchProject } from './support/scratch.mjs';

const read = (name) => readFileSync(join(CHECKOUT, name), 'utf8');
const manifest = JSON.parse(read('package.json'));

test("an install fetches only the package that has SQLite's binary", () => {
  const { dependencies, optionalDependencies, peerDependencies } = manifest;
  const [, binaryPackage] = NATIVE_BINARY.split(sep);
  expect(Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })).toEqual([binaryPackage]);
});

test('the bundles load no package', async () => {
  const dist = join(CHECKOUT, 'dist');
  const { metafile } = await build({
    entryPoints: readdirSync(dist).flatMap((name) => (name.endsWith('.cjs') ? join(dist, name) : [])),
    outdir: 'unwritten',
    write: false,
    bundle: true,
    platform: 'node',
    external: ['*'],
    metafile: true,
    logLevel: 'error',
  });
  const loaded = Object.values(metafile.inputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  expect(loaded).toContain('node:fs');
  // better-sqlite3 would load `bindings` to find its binary, but Forge gives it the path.
  expect([...new Set(loaded)].filter((path) => !isBuiltin(path) && !/^(?:node:|[.<])/.test(path))).toEqual([
    'bindings',
  ]);
});

test('the licence notices cover the bundled libraries, although those are not installed', () => {
  const covered = read('dist/THIRD-PARTY-NOTICES.md').match(/(?<=^## ).+/gm);
  expect(covered).toEqual(expect.arrayContaining(['better-sqlite3', 'commander', 'openai', 'preact', 'zod']));
});

test('the lock file names no registry, and no coding agent', () => {
  expect(read('package-lock.json')).not.toMatch(/"resolved"|@anthropic-ai\/claude-code/);
});

test.each([
  ['list', 1],
  ['capture', 0],
])('in a copy that was never built, %s names the cure and exits with %i', (command, exitCode) => {
  const project = scratchProject({ init: false });
  const program = put(project.scratch, 'unbuilt/bin/forge.js', read('bin/forge.js'));
  const { status, stderr } = spawnSync(process.execPath, [program, command], { cwd: project.dir, env: project.env });

  expect([status, String(stderr)]).toEqual([exitCode, expect.stringContaining('without --ignore-scripts')]);
});
