// Stores in memory that sync through a real bare repository.

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { exportLog } from '../../src/features/export/export';
import { syncMemory } from '../../src/features/sync/sync';
import { allTurns } from '../../src/store/turns';
import { Conversation } from './conversation';

export const START = Date.UTC(2026, 0, 1);
const ROOT_COMMIT = 'a'.repeat(40);

export class Remote {
  constructor(folder) {
    this.folder = folder;
    this.git(['init', '-q', '--bare']);
  }

  git(args, input) {
    const options = { input, encoding: 'utf8', maxBuffer: 2 ** 30 };
    return execFileSync(
      'git',
      ['--git-dir', this.folder, '-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', ...args],
      options,
    ).trim();
  }

  refs() {
    return this.git(['for-each-ref']);
  }

  /** The content of every object that a ref leads to. */
  reachable() {
    return this.git(['cat-file', '--batch'], `${this.git(['rev-list', '--all', '--objects', '--no-object-names'])}\n`);
  }

  /** Points a ref at a commit with these files. */
  plant(ref, files) {
    const entries = Object.entries(files).map(
      ([name, text]) => `100644 blob ${this.git(['hash-object', '-w', '--stdin'], text)}\t${name}\n`,
    );
    this.git(['update-ref', ref, this.git(['commit-tree', '-m', 'Plant', this.git(['mktree'], entries.join(''))])]);
  }
}

class Machine extends Conversation {
  constructor(name, folder, remote) {
    super();
    mkdirSync(folder);
    Object.assign(this.project, { root: folder, checkout: folder, folder });
    Object.assign(this, { sessionId: name, remote });
  }

  /** Sets this machine's clock, in minutes from the start. It needs a faked `Date`. */
  at(minutes) {
    this.clock = START + Math.round(minutes * 60_000);
    vi.setSystemTime(this.clock);
    return this;
  }

  sync() {
    const target = { remote: this.remote.folder, rootCommit: ROOT_COMMIT, isProjectsOwn: false };
    return syncMemory(this.project, { target, address: target.remote, needsConsent: false }, false);
  }

  export() {
    return JSON.stringify([...exportLog(this.project)]);
  }

  texts() {
    return this.facts().map(({ text }) => text);
  }

  turns() {
    return [...allTurns(this.project.db)].map(({ text }) => text);
  }

  state() {
    const byId = (a, b) => (a.id < b.id ? -1 : 1);
    return { facts: this.facts({ all: true }).sort(byId), tensions: this.tensions().sort(byId) };
  }
}

export function machines(...names) {
  const scratch = mkdtempSync(join(tmpdir(), 'forge-sync-'));
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true }));
  vi.stubEnv('HOME', scratch);
  const remote = new Remote(join(scratch, 'remote.git'));
  return names.map((name) => new Machine(name, join(scratch, name), remote));
}

export async function syncInTurn(...all) {
  for (const machine of all) await machine.sync();
}
