import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, put, rewrite, snapshot } from '../../support/files.mjs';
import { scratchProject } from '../../support/scratch.mjs';

const PLUGIN = '.opencode/plugins/forge.js';
const INIT = ['init', '--agent', 'opencode'];

const filesOf = (project) => snapshot(project.dir, (name) => !/^\.git(?:\/|$)/.test(name));
const checkOf = (project, name) =>
  JSON.parse(project.run(['doctor', '--json']).stdout).find((check) => check.name === `opencode ${name}`);

test('init writes one file, a dry run none, and uninstall leaves the project as it was', () => {
  const project = scratchProject({ init: false });
  put(project.dir, 'opencode.jsonc', '// Ours.\n{ "mcp": {}, }\n');
  const before = filesOf(project);
  project.forge(...INIT, '--dry-run');
  expect(filesOf(project)).toEqual(before);
  project.forge(...INIT);
  const source = readFileSync(new URL('../../../src/hosts/opencode/plugin.mjs', import.meta.url), 'latin1');
  expect(filesOf(project)).toEqual({ ...before, '.opencode': null, '.opencode/plugins': null, [PLUGIN]: source });
  project.forge('uninstall');
  expect(filesOf(project)).toEqual(before);
});

test('--local hides it from git', () => {
  const project = scratchProject({ init: false });
  project.forge(...INIT, '--local');
  expect([PLUGIN in filesOf(project), git(project, 'status', '--porcelain')]).toEqual([true, '']);
});

test("somebody else's plugin of that name is neither overwritten nor removed", () => {
  const project = scratchProject();
  const path = put(project.dir, PLUGIN, '// Runs launcher.cjs.\n');
  expect(project.run(INIT).stderr).toContain("is not Forge's plugin");
  project.forge('uninstall');
  expect(readFileSync(path, 'utf8')).toBe('// Runs launcher.cjs.\n');
});

test('doctor accepts a reformatted plugin, and repairs a changed or missing one', () => {
  const project = scratchProject({ init: false });
  project.forge(...INIT);
  const path = join(project.dir, PLUGIN);
  rewrite(path, /'/g, '"');
  rewrite(path, /;?\n/g, '\r\n');
  expect(checkOf(project, 'hook').ok).toBe(true);
  for (const damage of [() => rewrite(path, /async dispose.*/s, ''), () => rmSync(path)]) {
    damage();
    expect(checkOf(project, 'hook').ok).toBe(false);
    project.forge('doctor', '--fix');
    expect(checkOf(project, 'hook').ok).toBe(true);
  }
});

test("doctor says when the user's settings keep the server out", () => {
  const project = scratchProject({ init: false });
  project.forge(...INIT);
  expect(checkOf(project, 'MCP').detail).toBe('registered by the plugin');
  put(project.dir, 'opencode.json', '{"mcp": {"forge": {"type": "local", "command": ["anvil"]}}}');
  expect(checkOf(project, 'MCP').detail).toContain('another server');
  put(project.dir, 'opencode.jsonc', '// Off.\n{"mcp": {"forge": {"enabled": false,},},}');
  expect(checkOf(project, 'MCP').detail).toContain('switched off');
});
