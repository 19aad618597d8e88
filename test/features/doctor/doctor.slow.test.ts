import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addWorktree, git, put } from '../../support/files.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';

function examine(project, ...flags) {
  const { status, stdout } = project.run(['doctor', '--json', ...flags]);
  return { status, faults: JSON.parse(stdout).filter(({ ok }) => !ok) };
}

const HEALTHY = { status: 0, faults: [] };
const remove = (...path) => rmSync(join(...path), { recursive: true });

test('reports the driver, the last capture and the last error', async () => {
  const session = await startedSession();
  await session.say('Hello.');
  await session.project.fire('Stop', '{"cut off');
  const report = session.project.forge('doctor');
  for (const line of [/driver +\S*sqlite/, /last capture +\d{4}-/, /last error .*not JSON/])
    expect(report).toMatch(line);
});

test.each([
  ['lost settings', 'hooks', ({ dir }) => remove(dir, '.claude')],
  ['a lost launcher', 'launcher', ({ home }) => remove(home, '.forge')],
  ['a cut-off state file', 'state', ({ dir }) => put(dir, '.git/forge/state.json', '{"na')],
  [
    'a newer runtime that has lost files',
    'launcher',
    ({ home }) => {
      put(home, '.forge/runtime/package.json', '{"version":"99.0.0"}');
      remove(home, '.forge/runtime/dist');
    },
  ],
])('finds %s, and --fix cures it', (_what, name, damage) => {
  const project = scratchProject();
  damage(project);
  const { status, faults } = examine(project);
  expect([status, faults[0]]).toMatchObject([1, { name, cure: expect.stringContaining('forge doctor --fix') }]);
  expect(examine(project, '--fix')).toEqual(HEALTHY);
  expect(examine(project)).toEqual(HEALTHY);
});

test.each([
  ['disableAllHooks', ({ home }) => put(home, '.claude/settings.json', '{"disableAllHooks":true}')],
  [
    'disableAllHooks',
    ({ home }) => put(home, '.claude/settings.json', Buffer.from('\uFEFF{"disableAllHooks":true}', 'utf16le')),
  ],
  [
    'disableAllHooks',
    ({ home, env }) => {
      env.CLAUDE_CONFIG_DIR = '';
      put(home, '.claude/settings.json', '{"disableAllHooks":true}');
    },
  ],
  ['line 1: a trailing comma', ({ dir }) => put(dir, '.claude/settings.json', '{"a":1,}')],
  ['uninstalled', (project) => project.forge('uninstall')],
])('names "%s", which --fix leaves to the user', (cause, change) => {
  const project = scratchProject();
  change(project);
  expect(examine(project, '--fix')).toMatchObject({ status: 1, faults: [{ detail: expect.stringContaining(cause) }] });
});

test('--fix keeps a --local set-up out of git', () => {
  const project = scratchProject({ init: false });
  project.forge('init', '--local');
  remove(project.dir, '.claude');
  expect(examine(project, '--fix')).toEqual(HEALTHY);
  expect(git(project, 'status', '--porcelain')).toBe('');
});

test("finds no fault in a worktree whose branch predates Forge, where the main checkout's hooks apply", () => {
  const project = scratchProject({ init: false });
  const cwd = addWorktree(project);
  project.forge('init');
  expect(project.run(['doctor'], { cwd })).toMatchObject({ status: 0 });
});

test('outside a project, says to run init', () => {
  const result = scratchProject({ init: false }).run(['doctor']);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('forge init') });
});
