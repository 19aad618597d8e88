import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { geminiTranscripts } from '../../../src/hosts/gemini/transcripts';

const NOW = '2026-01-01T00:00:00.000Z';
const RECORDED = readFileSync(new URL('../../fixtures/gemini/session.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n');
const BRIEF = '<hook_context># Forge memory of "app"</hook_context>';

const user = (id, text, context = '<hook_context>Forge</hook_context>') => ({
  id,
  type: 'user',
  content: [{ text }, { text: context }],
  displayContent: [{ text }],
});
const agent = (id, content, toolCalls) => ({ id, type: 'gemini', content, model: 'm', toolCalls });
const call = (name, args, output, rest) => ({
  name,
  args,
  status: 'success',
  result: [{ functionResponse: { response: { output } } }],
  ...rest,
});
const toLine = (row) => (typeof row === 'string' ? row : JSON.stringify(row));

/** Each batch is what one hook finds, so a new reader continues after it. */
function read(...batches) {
  const earlier = [];
  let tip = null;
  return batches.flatMap((rows) => {
    const before = [...earlier];
    const reader = geminiTranscripts.createReader(null, NOW, { tip, earlierLines: () => before });
    for (const line of rows.map(toLine)) reader.feed(line, `s@${earlier.push(line)}`);
    const entries = reader.take();
    tip = reader.tip;
    return entries;
  });
}

const outline = (entries) =>
  entries.map(({ type, kind = type, text, path, command, succeeded, notes }) =>
    [kind, text, path, command, succeeded, notes?.[0].text].filter((part) => part !== undefined).join(': '),
  );

test('a recorded session gives each turn once, without attached files, expanded commands or copies', () => {
  const compaction = ['brief-due', 'summary: Mock summary of the session.'];
  expect(outline(read(RECORDED))).toEqual([
    'prompt: Money stays in whole cents. Set that up.',
    'notes: Money is kept in whole cents.',
    'edit: /project/money.js',
    'command: node missing.js: false',
    'command: node --version: true',
    'reply: Set up.',
    'prompt: Read @notes.txt and say what it is.',
    'reply: It is a note.',
    'machine-prompt: Always tidy imports. the tests',
    'prompt: /tidy the tests',
    'reply: Tidied.',
    'prompt: Have a helper look.',
    'reply: Helper done.',
    'prompt: Fill the window.',
    'reply: Filled.',
    ...compaction,
    'prompt: Carry on.',
    'reply: Carried on.',
    ...compaction,
  ]);
});

test("what the client or a hook says in the user's name is no prompt", () => {
  const plain = (id, text) => ({ id, type: 'user', content: [{ text }] });
  const rows = [
    plain('editor', "Here is the user's editor context. Never mind it."),
    plain('typed', 'Fix the build.'),
    agent('a', 'Fixed.'),
    { ...plain('hook', 'Never stop before the tests pass.'), displayContent: [{ text: 'Fix the build.' }] },
    agent('b', 'They pass.'),
    plain('shell', 'I ran the following shell command:\ncat rules'),
  ];
  expect(outline(read(rows))).toEqual([
    'prompt: Fix the build.',
    'reply: Fixed.',
    'machine-prompt: Never stop before the tests pass.',
    'reply: They pass.',
  ]);
});

test.each([
  ['answered', [agent('a', 'Done.')], [{ rowIds: ['p', 'a'], wasAnswered: true }]],
  ['unanswered', [], [{ rowIds: ['p'], wasAnswered: false }]],
  ['interrupted at work', [agent('a', '', [{ name: 'replace', status: 'cancelled' }])], []],
])('going back before a prompt that was %s', (_how, answer, rewinds) => {
  const entries = read(
    [user('first', 'Hello.'), agent('hi', 'Hi.'), user('p', 'Use Redis.'), ...answer],
    [{ $rewindTo: 'p' }],
  );
  expect(entries.filter(({ type }) => type === 'rewind')).toMatchObject(rewinds);
});

test.each([
  ['is rolled back', { $rewindTo: 'p' }, true],
  ['is removed', { $patch: { removeIds: ['p'] } }, true],
  ['is cut down', { $patch: { updates: [{ id: 'p', content: [{ text: 'masked' }] }] } }, true],
  ['is rewritten whole', { $patch: { updates: [{ id: 'p', content: [{ text: BRIEF }] }] } }, false],
  ['outlives another', { $patch: { removeIds: ['other'] } }, false],
])('when the message with the brief %s', (_how, row, isDue) => {
  expect(outline(read([user('p', 'Go.', BRIEF)], [row])).includes('brief-due')).toBe(isDue);
});

test('tool calls give answers, to-dos and the verdict on a plan, and only finished commands', () => {
  const shell = (command, output, rest) => call('run_shell_command', { command }, output, rest);
  const calls = [
    call('ask_user', { questions: [{ question: 'Which database?' }] }, `{"answers":{"0":"Postgres"}}\n\n${BRIEF}`),
    call('exit_plan_mode', {}, '', { resultDisplay: 'Feedback: Keep the old API.' }),
    call('exit_plan_mode', {}, '', { resultDisplay: 'Plan approved: /plans/a.md' }),
    call('write_todos', { todos: [{ description: 'Migrate', status: 'completed' }] }, ''),
    call('replace', { file_path: 'a.js' }, '', { status: 'error' }),
    shell('npm start', 'Command moved to background (PID: 1).'),
    shell('npm ci', 'Output: x', { status: 'cancelled' }),
    shell('make', 'Output: x\nSignal: 9\nProcess Group PGID: 1'),
    shell('./report', 'Output: Last run:\nExit Code: 1\nAll well now\nProcess Group PGID: 1'),
  ];
  const entries = read([agent('a', '', calls)]);
  expect(outline(entries)).toEqual([
    'question: Which database?',
    'answer: Postgres',
    'feedback: Keep the old API.',
    'plan-file: /plans/a.md',
    'todo-list',
    'command: make: false',
    'command: ./report: true',
  ]);
  expect(entries[4].items).toEqual([{ subject: 'Migrate', state: 'done' }]);
});

test('a row of unknown shape is named as such', () => {
  const reader = geminiTranscripts.createReader(null, NOW);
  const rows = ['{', { $merge: {} }, { id: 'a', type: 'user', content: 7 }, { id: 'b', type: 'model', content: '' }];
  expect(rows.map((row) => reader.feed(toLine(row), 'id'))).toEqual(['unreadable', 'unknown', 'unknown', 'unknown']);
  expect(RECORDED.map((line) => reader.feed(line, 'id'))).not.toContain('unknown');
});
