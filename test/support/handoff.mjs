// A scratch project that can hand tasks off, with a tmux server of its own.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { FORGE, Project } from './host.mjs';

const FAKE_AGENT = fileURLToPath(new URL('fake-agent.mjs', import.meta.url));

export const eventually = (read) => expect.poll(read, { timeout: 40_000, interval: 200 });

export class HandoffProject extends Project {
  constructor({ init = [], commit = true } = {}) {
    super({ init: false });
    this.bin = join(this.scratch, 'bin');
    mkdirSync(this.bin);
    // No agent that is installed on this machine is on this PATH.
    for (const name of ['git', 'tmux', 'stty', 'sh', 'bash', 'env', 'touch']) {
      const found = process.env.PATH.split(':').find((folder) => existsSync(join(folder, name)));
      if (found) symlinkSync(join(found, name), join(this.bin, name));
    }
    symlinkSync(process.execPath, join(this.bin, 'node'));
    Object.assign(this.env, { PATH: this.bin, TMUX_TMPDIR: this.scratch, SHELL: join(this.bin, 'bash') });
    if (commit) this.git('commit', '--allow-empty', '-m', 'Start');
    this.forge('init', '--yes', ...init);
    onTestFinished(async () => {
      const running = this.tmux('list-sessions', '-F', '#{session_name}').match(/(?<=^forge-)\w+/gm) ?? [];
      await Promise.all(running.map((id) => this.call('agents', 'stop', id)));
      this.tmux('kill-server');
      this.remove();
    });
  }

  git(...args) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    return spawnSync('git', [...identity, ...args], { cwd: this.dir, env: this.env, encoding: 'utf8' }).stdout.trim();
  }

  tmux(...args) {
    return spawnSync('tmux', args, { env: this.env, encoding: 'utf8' }).stdout ?? '';
  }

  screen(id) {
    return this.tmux('capture-pane', '-p', '-t', `forge-${id}`);
  }

  start(...args) {
    return execa(process.execPath, [FORGE, ...args], { cwd: this.dir, env: this.env, extendEnv: false, reject: false });
  }

  /** The command's JSON with its `status` and `stderr`. It does not block, so a mock in this process can answer. */
  async call(command, ...args) {
    const words = command === 'agents' ? [...args, '--json'] : ['--json', ...args];
    const { stdout, stderr, exitCode } = await this.start(command, ...words);
    return { ...JSON.parse(stdout || '{}'), status: exitCode, stderr };
  }

  agents(...flags) {
    return JSON.parse(this.forge('agents', '--json', ...flags));
  }

  addTask(text) {
    return JSON.parse(this.forge('task', 'add', text, '--json')).id;
  }

  stateOf(taskId) {
    return this.facts('--all').find(({ id }) => id === taskId).state;
  }

  defineTargets(targets) {
    writeFileSync(join(this.home, '.forge', 'agents.json'), JSON.stringify(targets));
  }

  /** Defines the target `fake`. Returns a function that reads what such agents have logged under a key. */
  defineFakeAgent(...traits) {
    const log = join(this.scratch, 'agent.log');
    writeFileSync(log, '');
    this.defineTargets({ fake: { command: ['node', FAKE_AGENT, log, FORGE, ...traits] } });
    const readEntries = () => readFileSync(log, 'utf8').split('\n').slice(0, -1).map(JSON.parse);
    return (key) => readEntries().flatMap((entry) => entry[key] ?? []);
  }
}
