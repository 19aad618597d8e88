import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { outcomeOf, startHook } from './faults.mjs';
import { commitAll, git } from './files.mjs';
import { Session } from './host.mjs';
import { scratchProject } from './scratch.mjs';

/** A bare remote, and a clone of it with a memory for each name. */
export function team(...names) {
  const origin = scratchProject();
  const remote = join(origin.scratch, 'remote.git');
  git(origin, 'checkout', '-q', '-b', 'main');
  commitAll(origin);
  git(origin, 'clone', '-q', '--bare', '.', remote);
  return names.map((name) => {
    const project = scratchProject({ init: false });
    rmSync(join(project.dir, '.git'), { recursive: true });
    git(project, 'clone', '-q', remote, '.');
    git(project, 'config', 'user.name', name);
    project.forge('init', '--yes');
    return project;
  });
}

export const pull = (project) => git(project, 'pull', '-q', '--no-rebase', '--no-edit');

export function push(project) {
  commitAll(project);
  pull(project);
  git(project, 'push', '-q');
}

/** Remembers and shares a fact, and returns its id and its file. */
export function shared(project, text, ...flags) {
  const { id } = JSON.parse(project.forge('remember', text, '--json', ...flags));
  const [{ path }] = JSON.parse(project.forge('share', id, '--json'));
  return { id, path, file: join(project.dir, path) };
}

/** What the user and the model get when a session starts. */
export function sessionStart(project) {
  const child = startHook(project, 'SessionStart');
  child.stdin.end(new Session(project).payload('SessionStart', { source: 'startup' }));
  return outcomeOf(child);
}
