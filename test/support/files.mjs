import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes a file, with the folders above it, and returns its path. */
export function put(folder, name, content) {
  const file = join(folder, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

export function rewrite(file, from, to) {
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
}

/** Every entry under a folder, with a file's bytes, for comparing before and after. */
export function snapshot(folder, keep = (_name) => true) {
  const names = readdirSync(folder, { recursive: true }).filter(keep);
  const contentOf = (path) => (lstatSync(path).isFile() ? readFileSync(path, 'latin1') : null);
  return Object.fromEntries(names.map((name) => [name, contentOf(join(folder, name))]));
}

export function git(project, ...args) {
  const identity = ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd: project.dir, env: project.env, encoding: 'utf8' });
}

export function commitAll(project) {
  git(project, 'add', '-A');
  git(project, 'commit', '-q', '--allow-empty', '-m', 'Save');
}

/** Commits what there is, and checks it out on a new branch beside the project. */
export function addWorktree(project, branch = 'feature') {
  const folder = join(project.scratch, `${branch} tree`);
  commitAll(project);
  git(project, 'worktree', 'add', '-q', '-b', branch, folder);
  return folder;
}
