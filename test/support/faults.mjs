import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished } from 'vitest';
import { exported } from './scratch.mjs';

export const DECISION = "We'll use Postgres for the database.";
export const RULE = 'Never edit files under generated/.';

export const memoryFolder = (project) => join(project.dir, '.git', 'forge');
export const databaseFile = (project) => join(memoryFolder(project), 'forge.db');

/** Starts an event's hook as init installed it. `through` is a command that runs the one after it. */
export function startHook(project, event, { through = [], env } = {}) {
  const [program, ...args] = [...through, ...project.hooks(event)[0]];
  const hookEnv = { ...project.env, CLAUDE_PROJECT_DIR: project.dir, TMPDIR: project.scratch, ...env };
  const child = spawn(program, args, { cwd: project.dir, env: hookEnv });
  child.stdin.on('error', () => {});
  onTestFinished(() => child.kill('SIGKILL'));
  return child;
}

/** What the user and the model get from a hook, which must exit 0 and keep stderr empty. */
export async function outcomeOf(child) {
  const [stdout, stderr, [code]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  expect({ code, stderr: stderr.join('') }).toEqual({ code: 0, stderr: '' });
  const output = JSON.parse(Buffer.concat(stdout).toString() || '{}');
  return { notice: output.systemMessage ?? '', context: output.hookSpecificOutput?.additionalContext ?? '' };
}

export function hook(session, event, fields, options) {
  const child = startHook(session.project, event, options);
  child.stdin.end(session.payload(event, fields));
  return outcomeOf(child);
}

/** A prompt that only the hook sees: no transcript can make up for its loss. */
export function prompt(session, text, options) {
  session.promptId = randomUUID();
  return hook(session, 'UserPromptSubmit', { prompt: text }, options);
}

export function writePrompt(session, content) {
  session.write({ type: 'user', promptId: session.promptId, message: { role: 'user', content } });
}

export const rules = (count, prefix = 'area') =>
  Array.from({ length: count }, (_, index) => `Never edit files under ${prefix}${index}/.`);

/** Gives the store `count` rules by way of the transcript, and returns them. */
export async function fill(session, count) {
  const said = rules(count);
  for (const rule of said) {
    session.promptId = randomUUID();
    writePrompt(session, rule);
  }
  // A hook reads for a limited time.
  for (let tries = 0; tries < 10 && !turnTexts(session.project).includes(said.at(-1)); tries++) {
    await hook(session, 'Stop', {});
  }
  return said;
}

export const turnTexts = (project) => exported(project, 'turn').map(({ text }) => text);
export const factTexts = (project) =>
  project
    .facts()
    .map(({ text }) => text)
    .join('\n');

export function withDatabase(project, work) {
  const db = new Sqlite(databaseFile(project));
  try {
    return work(db);
  } finally {
    db.close();
  }
}

export function expectSound(project) {
  expect(withDatabase(project, (db) => db.pragma('integrity_check', { simple: true }))).toBe('ok');
  const facts = project.facts('--all');
  project.forge('rebuild');
  expect(project.facts('--all')).toEqual(facts);
}

export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile());
}

/** In any case, since the search index holds words in lower case. */
export function filesHolding(folder, text) {
  return filesUnder(folder)
    .filter((file) => readFileSync(file, 'latin1').toLowerCase().includes(text.toLowerCase()))
    .map((file) => relative(folder, file));
}

/** Numbers from 0 to 1, the same for the same seed. */
export function seeded(seed) {
  let state = seed * 7919;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export function garbled(bytes, start, length, random = seeded(1)) {
  for (let index = start; index < start + length; index++) bytes[index] = random() * 256;
  return bytes;
}

export function damage(project, change) {
  writeFileSync(databaseFile(project), change(readFileSync(databaseFile(project))));
}
