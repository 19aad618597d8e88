import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { NATIVE_BINARY } from '../../src/store/driver';
import { put } from '../support/files.mjs';
import { CHECKOUT } from '../support/host.mjs';
import { launchUi } from '../support/launch-ui.mjs';
import { scratchProject, startedSession } from '../support/scratch.mjs';
import { nodeOf } from './install-runtimes.mjs';

const manifest = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
const OFFLINE = { npm_config_offline: 'true', npm_config_update_notifier: 'false' };
const NOTE = 'Invoices are rounded to whole cents, because the bank rejects fractions.';
/** With better-sqlite3 as npm compiles it, which takes 30 MB, an install then stays under 50. */
const MAX_UNPACKED_BYTES = 16_000_000;

let packed: { tarball: string; unpackedSize: number };

// Packed from a copy without dependencies or scripts, so that nothing is fetched, compiled or rebuilt.
beforeAll(() => {
  const source = mkdtempSync(join(tmpdir(), 'forge-pack-'));
  for (const name of manifest.files) cpSync(join(CHECKOUT, name), join(source, name), { recursive: true });
  put(source, 'package.json', JSON.stringify({ ...manifest, dependencies: {}, scripts: {} }));
  const env = { PATH: process.env.PATH, HOME: source, ...OFFLINE };
  const { stdout } = execaSync('npm', ['pack', '--json'], { cwd: source, env, extendEnv: false });
  const [{ filename, unpackedSize }] = Object.values(JSON.parse(stdout));
  packed = { tarball: join(source, filename), unpackedSize };
  return () => rmSync(source, { recursive: true });
});

test('the package is small', () => {
  expect(packed.unpackedSize).toBeLessThan(MAX_UNPACKED_BYTES);
});

test.for([
  [20, 'as a dependency'],
  [20, 'with -g'],
  [22, 'as a dependency'],
  [24, 'with -g'],
])('under Node %i, the package installed %s goes from init to uninstall', async ([major, route], { skip }) => {
  // Node 20 gets this checkout's binary. The others get none, as where npm blocks install scripts.
  const needsBinary = major === 20;
  skip(needsBinary && !process.versions.node.startsWith('20.'), "this checkout's binary is for another Node");
  const project = scratchProject({ init: false });
  project.env.PATH = dirname(nodeOf(major)) + delimiter + project.env.PATH;
  const { root, run } = install(project, route);
  if (needsBinary) cpSync(join(CHECKOUT, NATIVE_BINARY), join(root, NATIVE_BINARY));
  const before = readdirSync(project.dir);

  run('init');
  expect(run('doctor')).toContain(needsBinary ? 'better-sqlite3' : 'node:sqlite');

  const session = await startedSession(project);
  await session.say("the bank rejects fractions, so I'd rather have invoices rounded to whole cents");
  await session.reply(`Noted (rule): ${NOTE}`);
  await session.say('Say hello.');
  expect(await session.compact()).toContain(NOTE);

  const program = join(root, 'node_modules', manifest.name, manifest.bin.forge);
  const page = await launchUi(project, ['--port', '0'], program, nodeOf(major));
  onTestFinished(() => page.child.kill());
  expect(await (await fetch(page.origin)).text()).toContain('<script');
  expect(JSON.stringify(await page.get('facts'))).toContain(NOTE);

  run('uninstall');
  expect(readdirSync(project.dir)).toEqual(before);
  expect(JSON.parse(run('list', '--json'))).toMatchObject([{ text: NOTE, origin: 'note' }]);
});

/** Returns the folder whose node_modules has the package, and a way to run its `forge`. */
function install(project, route) {
  const options = { cwd: project.dir, env: { ...project.env, ...OFFLINE }, extendEnv: false };
  const prefix = join(project.scratch, 'global');
  const isGlobal = route === 'with -g';
  put(project.dir, 'package.json', '{}');
  execaSync('npm', ['install', '--no-audit', packed.tarball, ...(isGlobal ? ['-g', '--prefix', prefix] : [])], options);
  const [program, ...first] = isGlobal ? [join(prefix, 'bin', 'forge')] : ['npx', '--no', 'forge'];
  return {
    root: isGlobal ? join(prefix, 'lib') : project.dir,
    run: (...args) => execaSync(program, [...first, ...args], options).stdout,
  };
}
