// A project that was set up without git, inside a folder that became a repository later.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git } from '../support/files.mjs';
import { scratchProject } from '../support/scratch.mjs';

const RULE = 'Never push to main.';

function setUpBeforeGit() {
  const project = scratchProject({ init: false });
  const cwd = join(project.dir, 'app');
  rmSync(join(project.dir, '.git'), { recursive: true });
  mkdirSync(cwd);
  const forge = (...args) => project.run(args, { cwd });
  forge('init', 'Billing');
  forge('remember', RULE);
  git(project, 'init', '-q');
  return { project, cwd, forge };
}

test('init moves its memory into the repository, where git clean leaves it', () => {
  const { project, forge } = setUpBeforeGit();
  expect(forge('init').stdout).toContain('the memory moves to .git/forge/');
  git(project, 'clean', '-ffdx');
  expect(project.facts()).toMatchObject([{ text: RULE }]);
  expect(project.forge('brief')).toContain('Billing');
});

test("it is not mixed with the repository's own memory, and doctor names a cure that works", () => {
  const { project, cwd, forge } = setUpBeforeGit();
  project.forge('init');
  forge('init');
  expect(project.facts()).toEqual([]);
  expect(forge('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('Run `git init` in') });
  git(project, 'init', '-q', cwd);
  expect(forge('list').stdout).toContain(RULE);
  expect(existsSync(join(cwd, '.forge'))).toBe(false);
});
