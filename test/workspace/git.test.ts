import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { branchAt, findPlace } from '../../src/workspace/locate';
import { addWorktree, commitAll, git } from '../support/files.mjs';
import { scratchProject } from '../support/scratch.mjs';

const [major, minor] = /(\d+)\.(\d+)/
  .exec(spawnSync('git', ['--version']).stdout)
  .slice(1)
  .map(Number);
const HAS_REFTABLE = major > 2 || minor >= 45;

function projectMadeWith(...options) {
  const project = scratchProject({ init: false });
  rmSync(join(project.dir, '.git'), { recursive: true });
  git(project, 'init', '-q', ...options);
  return project;
}

/** The submodule, as a project that the helpers for git accept. */
function addSubmodule(project, name) {
  const origin = scratchProject({ init: false });
  commitAll(origin);
  git(project, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', origin.dir, name);
  return { ...project, dir: join(project.dir, name) };
}

test.skipIf(!HAS_REFTABLE)('a reftable repository has its real branches (needs git 2.45)', () => {
  const project = projectMadeWith('--ref-format=reftable', '-b', 'trunk');
  expect(branchAt(project.dir)).toBe('trunk');
  expect(branchAt(addWorktree(project, 'feature'))).toBe('feature');
  git(project, 'checkout', '-q', '--detach');
  expect(branchAt(project.dir)).toBeNull();
});

test('a --separate-git-dir repository shares its memory with its worktrees', () => {
  const project = projectMadeWith('--separate-git-dir', '../store.git');
  project.forge('init');
  for (const start of [project.dir, addWorktree(project)])
    expect(findPlace(start)?.folder).toBe(join(project.scratch, 'store.git', 'forge'));
});

test.each(['lib', 'site.github.io'])('the submodule %s and its worktrees belong to the project around', (name) => {
  const project = scratchProject();
  const submodule = addSubmodule(project, name);
  for (const start of [submodule.dir, addWorktree(submodule)])
    expect(findPlace(start)?.folder).toBe(join(project.dir, '.git', 'forge'));
});

test('a submodule that has a memory of its own shares it with its worktrees', () => {
  const project = scratchProject();
  const submodule = addSubmodule(project, 'lib');
  project.run(['init'], { cwd: submodule.dir });
  expect(findPlace(addWorktree(submodule))).toMatchObject({
    root: submodule.dir,
    folder: join(project.dir, '.git', 'modules', 'lib', 'forge'),
  });
});
