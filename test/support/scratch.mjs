import { existsSync, linkSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, inject, onTestFinished, vi } from 'vitest';
import { Project, Session } from './host.mjs';
import { runInThread } from './run-in-thread.mjs';

/** These read file descriptor 0, serve, or end their process. */
const PROCESS_COMMANDS = ['capture', 'recall', 'end-session', 'guard', 'mcp', 'ui', 'work'];

/** Runs the CLI's commands in a thread. Hooks and servers are processes, and hooks start with a warm code cache. */
class QuickProject extends Project {
  run(args, options) {
    const settings = { cwd: this.dir, env: this.env, ...options };
    const needsProcess = PROCESS_COMMANDS.includes(args[0]) || settings.env.NODE_OPTIONS;
    return needsProcess ? super.run(args, options) : runInThread(args, settings);
  }

  hooks(event, subject) {
    const cache = join(this.home, '.forge', 'cache');
    if (existsSync(join(this.home, '.forge', 'runtime')) && !existsSync(cache)) {
      // A hook replaces a cache file and never writes into one, so links to them are safe.
      mkdirSync(cache);
      for (const name of readdirSync(inject('codeCache'))) linkSync(join(inject('codeCache'), name), join(cache, name));
    }
    return super.hooks(event, subject);
  }
}

/** For tests that are about how the program starts: every command is a process, and no cache is prepared. */
export function useProcessesOnly() {
  beforeEach(() => {
    vi.stubEnv('TEST_PROCESSES_ONLY', '1');
  });
}

/** A scratch project with its own HOME, removed when the test ends. */
export function scratchProject(options) {
  const project = process.env.TEST_PROCESSES_ONLY ? new Project(options) : new QuickProject(options);
  onTestFinished(() => project.remove());
  return project;
}

export async function startedSession(project = scratchProject()) {
  const session = new Session(project);
  await session.start();
  return session;
}

/** The records of one sort that `forge export` prints: turn, event, session, edit or purge. */
export function exported(project, sort) {
  const records = project
    .forge('export')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return records.filter(({ record }) => record === sort);
}

/** Every stored turn, in order, as "kind: text". */
export function storedTurns(project) {
  return exported(project, 'turn').map(({ kind, text }) => `${kind}: ${text}`);
}
