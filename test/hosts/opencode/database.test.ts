// OpenCode's database, as import and the hooks read it.
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { openCodeTranscripts } from '../../../src/hosts/opencode/transcripts';
import { put } from '../../support/files.mjs';
import { exported, scratchProject, storedTurns } from '../../support/scratch.mjs';

const SAMPLE = readFileSync(new URL('../../fixtures/opencode/database.sql', import.meta.url), 'utf8');
const SESSION = 'ses_d3c84857bffeGLWA6tCzXKfG5C';
const SAMPLE_TURNS = ['prompt: Never use "x" here.', 'summary: Summary or title', 'reply: Final.', 'reply: Done.'];

/** A project whose user has the sample database, to whose session `add` appends a message. */
function withSample(project = scratchProject({ init: false })) {
  const path = join(project.home, '.local/share/opencode/opencode.db');
  mkdirSync(dirname(path), { recursive: true });
  const db = new Database(path);
  onTestFinished(() => void db.close());
  db.exec(SAMPLE.replaceAll('/project', project.dir));
  let time = db.prepare('SELECT max(time_updated) FROM message').pluck().get();
  const add = (info, ...parts) => {
    const id = `msg_${++time}`;
    const data = JSON.stringify({ time: { created: time, completed: time }, ...info });
    db.prepare('INSERT INTO message VALUES (?, ?, ?, ?, ?)').run(id, SESSION, time, time, data);
    for (const [index, part] of parts.entries()) {
      const values = [`prt_${time}_${index}`, id, SESSION, time, time, JSON.stringify(part)];
      db.prepare('INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)').run(...values);
    }
    return id;
  };
  const read = (offset = 0, tip = null) => {
    const reader = openCodeTranscripts.createReader(null, new Date().toISOString(), { tip, earlierLines: () => [] });
    const lines = [...openCodeTranscripts.database.readLines(path, SESSION, offset)];
    const kinds = lines.map(({ text }) => reader.feed(text, ''));
    return { entries: reader.take(), kinds, offset: lines.at(-1).end, tip: reader.tip };
  };
  return { project, path, db, add, read };
}

const [USER, AGENT] = [{ role: 'user' }, { role: 'assistant' }];
const text = (words) => ({ type: 'text', text: words });
const tool = (name, input, metadata) => ({ type: 'tool', tool: name, state: { status: 'completed', input, metadata } });
const turnsOf = ({ entries }) =>
  entries.filter(({ type }) => type === 'turn').map((turn) => `${turn.kind}: ${turn.text}`);

test("import takes this project's sessions, once, and leaves the file as it was", () => {
  const { project, path, db } = withSample(scratchProject());
  const before = readFileSync(path);
  project.forge('import');
  expect(storedTurns(project)).toEqual(SAMPLE_TURNS);
  expect(exported(project, 'edit')).toMatchObject([{ path: 'a.txt' }]);
  expect(JSON.parse(project.forge('import', path, '--json'))).toMatchObject({ transcripts: 1, turns: 0 });
  expect(readFileSync(path).equals(before)).toBe(true);

  db.prepare('UPDATE session SET directory = ?').run(`${project.dir}-other`);
  expect(JSON.parse(project.forge('import', '--json'))).toMatchObject({ transcripts: 0 });
  expect(project.run(['import', path]).status).not.toBe(0);
});

test('a file that is no such database does not stop an import', () => {
  const { project } = withSample(scratchProject());
  put(project.home, '.local/share/opencode/opencode-dev.db', 'not a database');
  project.forge('import');
  expect(storedTurns(project)).toEqual(SAMPLE_TURNS);
});

test('commands have their outcome, and the task list is read', () => {
  const { entries } = withSample().read();
  expect(entries.filter(({ type }) => type === 'command' || type === 'todo-list')).toMatchObject([
    { command: 'false', succeeded: false },
    { items: [{ subject: 'Do it', state: 'pending' }] },
    { command: 'true', succeeded: true },
  ]);
  expect(new Set(entries.map(({ promptId }) => promptId)).size).toBe(1);
});

test('answers, reasons for a refusal and patches are read, and an interrupted command is not', () => {
  const { add, read } = withSample();
  const before = read().entries.length;
  const error = 'The user rejected permission to use this specific tool call with the following feedback: Use pnpm.';
  add(
    AGENT,
    tool('question', { questions: [{ question: 'Which?' }, { question: 'Why?' }] }, { answers: [['A', 'B'], []] }),
    { type: 'tool', tool: 'bash', state: { status: 'error', error } },
    tool('apply_patch', {}, { files: [{ filePath: '/old.ts', movePath: '/new.ts' }] }),
    tool('bash', { command: 'make' }, { exit: null }),
  );
  expect(read().entries.slice(before)).toMatchObject([
    { kind: 'question', text: 'Which?' },
    { kind: 'answer', text: 'A, B' },
    { kind: 'feedback', text: 'Use pnpm.' },
    { type: 'edit', path: '/new.ts' },
  ]);
});

test('a reply that is still being written is read later, and belongs to its own prompt', () => {
  const { db, add, read } = withSample();
  const promptId = add(USER, text('First.'));
  const reply = add({ ...AGENT, time: {} }, text('Answer.'));
  add(USER, text('Queued.'));
  const early = read();
  expect(turnsOf(early).slice(-2)).toEqual(['prompt: First.', 'prompt: Queued.']);
  db.prepare("UPDATE message SET data = json_set(data, '$.time.completed', time_created) WHERE id = ?").run(reply);
  expect(read(early.offset, early.tip).entries).toMatchObject([
    { text: 'Answer.', promptId },
    { rowId: early.entries.at(-1).rowId },
  ]);
});

test('the copy of a prompt after an overflow, a failed summary and an aborted reply are no turns', () => {
  const { add, read } = withSample();
  const overflow = { type: 'compaction', auto: true, overflow: true };
  add(USER, text('Long.'));
  add(USER, overflow);
  add({ ...AGENT, summary: true }, text('Short.'));
  add(USER, text('Long.'));
  add(USER, overflow);
  add({ ...AGENT, summary: true, error: {} }, text('Half a summ'));
  add(USER, text('Again.'));
  add({ ...AGENT, error: { name: 'MessageAbortedError' } }, text('Half a rep'));
  expect(turnsOf(read())).toEqual([...SAMPLE_TURNS, 'prompt: Long.', 'summary: Short.', 'prompt: Again.']);
});

test('a row of unknown shape costs only itself', () => {
  const { db, add, read } = withSample();
  add({ role: 'narrator' }, text('Hello.'));
  db.prepare("UPDATE message SET data = '{' WHERE id = ?").run(add(USER, text('Lost.')));
  add(USER, null, { type: 'text', text: 7 }, text('Kept.'));
  expect(read().kinds.slice(-3)).toEqual(['unknown', 'unreadable', 'conversation']);
  expect(turnsOf(read()).at(-1)).toBe('prompt: Kept.');
});

test("a custom command's template is not a prompt", () => {
  const { project, add, read } = withSample();
  const template = '---\r\ndescription: Audit\r\n---\r\nNever change code while you audit $ARGUMENTS.\r\n';
  put(project.dir, '.opencode/commands/audit.md', `\uFEFF${template}`);
  put(project.dir, '.opencode/commands/fix.md', 'Fix $1');
  add(USER, text('Never change code while you audit billing.'));
  add(USER, text('Fix the login.'));
  expect(turnsOf(read())).toEqual([...SAMPLE_TURNS, 'prompt: Fix the login.']);
});
