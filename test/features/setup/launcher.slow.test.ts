import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addWorktree, git, put } from '../../support/files.mjs';
import { CHECKOUT } from '../../support/host.mjs';
import { scratchProject } from '../../support/scratch.mjs';

const RULE = 'Never edit files under generated/.';
const SILENT = { status: 0, stdout: '', stderr: '' };

/** Runs the installed command as the client does: Claude was started in `start`, and the agent is in `cwd`. */
function runHook(project, event, { start = project.dir, cwd = start, env } = {}) {
  const [[shell, ...args]] = project.hooks(event);
  const fields = event === 'UserPromptSubmit' ? { prompt: RULE } : { source: 'startup' };
  const input = JSON.stringify({ session_id: event, hook_event_name: event, cwd, ...fields });
  const options = { cwd, input, encoding: 'utf8', env: { ...project.env, CLAUDE_PROJECT_DIR: start, ...env } };
  const { status, stdout, stderr } = spawnSync(shell, args, options);
  return { status, stdout, stderr };
}

function expectLoop(project, where) {
  expect(runHook(project, 'UserPromptSubmit', where)).toEqual({
    ...SILENT,
    stdout: expect.stringContaining('Noted ('),
  });
  expect(runHook(project, 'SessionStart', where).stdout).toContain(RULE);
  expect(project.facts()).toHaveLength(1);
}

function expectNothing(project, where) {
  for (const event of ['UserPromptSubmit', 'SessionStart']) expect(runHook(project, event, where)).toEqual(SILENT);
}

function folderIn(parent, name) {
  mkdirSync(join(parent, name), { recursive: true });
  return join(parent, name);
}

/** A copy of the built package in `folder`'s node_modules. Returns its program. */
function installIn(folder) {
  const modules = join(folder, 'node_modules');
  for (const name of ['bin', 'dist', 'hooks', 'package.json']) {
    cpSync(join(CHECKOUT, name), join(modules, 'forge-recall', name), { recursive: true });
  }
  symlinkSync(join(CHECKOUT, 'node_modules', 'better-sqlite3'), join(modules, 'better-sqlite3'));
  return join(modules, 'forge-recall', 'bin', 'forge.js');
}

describe('hooks work', () => {
  test('with spaces and shell characters in paths, and no package.json', () => {
    const project = scratchProject({ init: false });
    project.env.HOME = folderIn(project.scratch, "Zoë's $home (2)");
    project.forge('init');
    expectLoop(project);
  });

  test('after the agent has left the project', () => {
    const project = scratchProject();
    expectLoop(project, { cwd: project.home });
  });

  test('from a subfolder', () => {
    const project = scratchProject();
    expectLoop(project, { start: folderIn(project.dir, 'packages/web') });
  });

  test('in a worktree', () => {
    const project = scratchProject();
    const start = addWorktree(project);
    expectLoop(project, { start });
    expect(existsSync(join(start, '.forge'))).toBe(false);
  });

  test('after the project has moved', () => {
    const project = scratchProject();
    renameSync(project.dir, `${project.dir} moved`);
    project.dir += ' moved';
    expectLoop(project);
  });

  test('after the copy that ran init is deleted', () => {
    const project = scratchProject({ init: false });
    const cache = join(project.scratch, 'npx cache');
    spawnSync(process.execPath, [installIn(cache), 'init'], { cwd: project.dir, env: project.env });
    rmSync(cache, { recursive: true });
    expectLoop(project);
  });

  test('with FORGE_HOME, which does not move the launcher', () => {
    const project = scratchProject({ init: false });
    project.env.FORGE_HOME = join(project.scratch, 'data');
    project.forge('init');
    expect(existsSync(join(project.home, '.forge', 'launcher.cjs'))).toBe(true);
    expectLoop(project);
  });
});

describe('hooks do nothing, silently', () => {
  test('for a teammate without Forge', () => {
    const project = scratchProject();
    expectNothing(project, { env: { HOME: folderIn(project.scratch, 'teammate') } });
    expect(project.facts()).toEqual([]);
  });

  test('in a clone where nobody ran init', () => {
    const project = scratchProject();
    rmSync(join(project.dir, '.git', 'forge'), { recursive: true });
    expectNothing(project);
    expect(existsSync(join(project.dir, '.git', 'forge'))).toBe(false);
  });

  test('in another repository inside the project', () => {
    const project = scratchProject();
    git(project, 'init', '-q', 'vendor');
    expectNothing(project, { start: join(project.dir, 'vendor') });
    expect(project.facts()).toEqual([]);
  });

  test.each([{ PATH: '/nowhere' }, { FORGE_DISABLE: '1' }])('with %j', (env) => {
    const project = scratchProject();
    expectNothing(project, { env });
    expect(project.facts()).toEqual([]);
  });
});

describe('which Forge runs', () => {
  test("the project's own comes first, also from a subfolder", () => {
    const project = scratchProject();
    const program = installIn(project.dir);
    rmSync(join(project.home, '.forge', 'runtime'), { recursive: true });
    expectLoop(project, { start: folderIn(project.dir, 'src') });
    expect(project.forge('doctor')).toContain(program);
  });

  test.each([
    ['99.0.0', true],
    ['0.0.1', false],
  ])('init finds a runtime of version %s, and keeps it: %s', (version, isKept) => {
    const project = scratchProject();
    const bundle = put(project.home, '.forge/runtime/dist/hook.cjs', '// another version');
    put(project.home, '.forge/runtime/package.json', JSON.stringify({ version }));
    project.forge('init');
    expect(readFileSync(bundle, 'utf8') === '// another version').toBe(isKept);
  });

  test('a missing runtime is reported at the start of a session only, and not when disabled', () => {
    const project = scratchProject();
    rmSync(join(project.home, '.forge', 'runtime'), { recursive: true });
    expect(JSON.parse(runHook(project, 'SessionStart').stdout).systemMessage).toContain('forge doctor --fix');
    expect(runHook(project, 'UserPromptSubmit')).toEqual(SILENT);
    expectNothing(project, { env: { FORGE_DISABLE: '1' } });
  });
});
