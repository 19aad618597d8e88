// The fixtures are one conversation with Codex 0.177.3 in each layout, without most of its bookkeeping rows.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codexTranscripts } from '../../../src/hosts/codex/transcripts';
import { put } from '../../support/files.mjs';
import { CHECKOUT } from '../../support/host.mjs';
import { exported, scratchProject, storedTurns } from '../../support/scratch.mjs';
import { imported, textsOf } from '../../support/transcripts.mjs';

const LAYOUTS = ['paginated', 'legacy'];

function readFixtures(layout) {
  const folder = join(CHECKOUT, 'test/fixtures/codex', layout);
  return readdirSync(folder).map((name) => ({ name, text: readFileSync(join(folder, name), 'utf8') }));
}

function keepSessions(project, files, cwd = project.dir) {
  const folder = join(project.home, '.codex/sessions/2026/12/29');
  return files.map(({ name, text }) => put(folder, name, text.replaceAll('"/project', `"${cwd}`)));
}

/** Reads as hooks do: a new reader takes over at each of `stops`. */
function read(lines, stops = []) {
  let reader = codexTranscripts.createReader(null, '2026-01-01T00:00:00.000Z');
  const entries = lines.flatMap((line, index) => {
    const taken = stops.includes(index) ? reader.take() : [];
    const resumePoint = { tip: reader.tip, earlierLines: () => lines.slice(0, index) };
    if (stops.includes(index)) reader = codexTranscripts.createReader(reader.promptId, '', resumePoint);
    expect(reader.feed(line, '')).not.toBe('unknown');
    return taken;
  });
  return [...entries, ...reader.take()];
}

const linesOf = (layout) => readFixtures(layout)[0].text.trim().split('\n');
const row = (type, payload) => JSON.stringify({ timestamp: '2025-10-01T10:00:00Z', type, payload });
const header = (fields) => row('session_meta', { id: 'thread', cwd: '/project', source: 'cli', ...fields });
const said = (message) => row('event_msg', { type: 'user_message', message });
const replied = (message) => row('event_msg', { type: 'agent_message', message });
const ran = (name, input, output) => [
  row('response_item', { type: 'function_call', name, call_id: 'call', arguments: JSON.stringify(input) }),
  row('response_item', { type: 'function_call_output', call_id: 'call', output }),
];

test.each(LAYOUTS)('a %s file gives turns, notes, commands, edits, answers, the plan and the summary', (layout) => {
  const lateCommand = layout === 'paginated' ? [{ command: 'sleep 1; exit 3', succeeded: false }] : [];
  expect(read(linesOf(layout)).slice(0, 21 + lateCommand.length)).toMatchObject([
    { kind: 'prompt', text: "I'd be happier with money in whole cents." },
    { author: 'agent', notes: [{ text: 'Money is kept in whole cents.' }] },
    { command: 'ls missing', succeeded: false },
    { command: 'echo fine', succeeded: true },
    { type: 'edit', path: '/project/src/ledger.ts' },
    { items: [{ state: 'done' }, { subject: 'Test the ledger', state: 'in_progress' }] },
    ...lateCommand,
    { kind: 'reply', text: 'The ledger is written.' },
    { type: 'blocked' },
    { kind: 'prompt', text: 'Plan the export.' },
    { kind: 'question', text: 'Which database?' },
    { kind: 'answer', text: 'Postgres' },
    { kind: 'feedback', text: 'Never use MySQL.' },
    { kind: 'reply', text: 'Here it is.\n' },
    { kind: 'prompt', text: 'Implement the plan.' },
    { kind: 'plan', text: '# Export\n1. Write the CSV.' },
    { kind: 'prompt', text: 'Always quote CSV fields.' },
    { kind: 'reply', text: 'Quoted.' },
    { kind: 'summary', text: expect.stringMatching(/^The ledger is half built/) },
    { author: 'summariser' },
    { kind: 'prompt', text: 'Stop soon.' },
    { kind: 'prompt', text: 'Never use Redis.' },
  ]);
});

test.each(LAYOUTS)('a %s file gives the same entries when it is read in pieces', (layout) => {
  const lines = linesOf(layout);
  // No hook runs between a call and its output.
  const stops = [...lines.keys()].filter((index) => index > 0 && !/_output|verified_answer/.test(lines[index]));
  const listIds = (entries) => [...new Set(entries.map(({ rowId, promptId }) => `${rowId} ${promptId}`))];
  const whole = read(lines);
  expect(listIds(read(lines, stops))).toEqual(listIds(whole));
  expect(whole.filter(({ type }) => type === 'blocked')).toHaveLength(1);
});

test("a plan that the user turns down is not kept, and one that comes with Codex's own prompt is", () => {
  const plan = row('event_msg', { type: 'item_completed', item: { type: 'Plan', text: 'Use XML.' } });
  const lines = [header(), plan, said('OK, but no XML.'), said('Yes.'), said('PLEASE IMPLEMENT THIS PLAN:\nUse CSV.')];
  expect(read(lines).map(({ kind, text }) => `${kind}: ${text}`)).toEqual([
    'prompt: OK, but no XML.',
    'prompt: Yes.',
    'plan: Use CSV.',
  ]);
});

test("in the legacy layout, only Codex's own words say how a command ended", () => {
  const lines = [
    header(),
    ...ran('shell', { command: ['bash', '-lc', 'make'] }, '{"output":"","metadata":{"exit_code":2}}'),
    ...ran('shell_command', { command: 'make all' }, 'Exit code: 0\nWall time: 1 seconds\nOutput:\n'),
    ...ran('exec_command', { cmd: 'npm test' }, 'Process running with session ID 7\nOutput:\nExit code: 0'),
    ...ran('write_stdin', { session_id: 7 }, 'Process exited with code 1\nOutput:\n'),
    ...ran('exec_command', { cmd: 'rm -r build' }, 'rejected by user'),
  ];
  expect(read(lines).map(({ command, succeeded }) => [command, succeeded])).toEqual([
    ['make', false],
    ['make all', true],
    ['npm test', false],
  ]);
});

test.each(LAYOUTS)("init offers this project's %s sessions, and a second import adds nothing", (layout) => {
  const project = scratchProject({ init: false });
  keepSessions(project, readFixtures(layout));
  keepSessions(project, [{ name: 'rollout-other.jsonl', text: `${header()}\n${said('Never use Go.')}\n` }], '/other');
  expect(project.forge('init', '--yes')).toContain('past sessions of this project');
  const texts = textsOf(project).join('\n');
  for (const kept of ['whole cents', 'Kafka', 'Mongo', 'MySQL']) expect(texts).toContain(kept);
  expect(texts).not.toMatch(/spaces|use Go/);
  // Only a paginated thread can be reverted.
  expect(texts.includes('Redis')).toBe(layout === 'legacy');
  const turns = storedTurns(project);
  expect(turns.filter((turn) => turn === 'prompt: Never use Kafka.')).toHaveLength(1);
  const [parent, fork] = exported(project, 'session');
  expect(fork.parentId).toBe(parent.id);
  expect(exported(project, 'edit')).toMatchObject([{ sessionId: parent.id, path: 'src/ledger.ts' }]);
  expect(imported(project).turns).toBe(0);
});

test('reverted turns do not count when their file is imported after the one that reverts them', () => {
  const project = scratchProject();
  const [, later] = keepSessions(project, readFixtures('paginated'));
  imported(project, later);
  imported(project);
  expect(textsOf(project).join()).toMatch(/MySQL/);
  expect(textsOf(project).join()).not.toMatch(/Redis/);
});

test('a rollback in a file without turn ids withdraws the last turns', () => {
  const rollback = row('event_msg', { type: 'thread_rolled_back', num_turns: 2 });
  const turns = ['Never use Redis.', 'Never use Kafka.', 'Never use Mongo.'].flatMap((text) => [
    said(text),
    replied('OK'),
  ]);
  const lines = [header(), ...turns, rollback, said('Never use Perl.')];
  expect(read(lines, [3, 7])).toEqual(read(lines));
  const project = scratchProject();
  imported(project, put(project.scratch, 'old.jsonl', lines.join('\n')));
  expect(textsOf(project).sort()).toEqual([expect.stringContaining('Perl'), expect.stringContaining('Redis')]);
});

test("the one prompt of `codex exec` is a script's", () => {
  const project = scratchProject();
  const text = [header({ source: 'exec' }), said('Never use Redis.'), replied('OK')].join('\n');
  keepSessions(project, [{ name: 'rollout-exec.jsonl', text }]);
  expect(imported(project).turns).toBe(2);
  expect(project.facts()).toEqual([]);
});

test('a compressed file is named, with the way to read it', () => {
  const project = scratchProject();
  const [path] = keepSessions(project, [{ name: 'rollout-old.jsonl.zst', text: '(' }]);
  expect(imported(project).skippedFiles).toEqual([{ path, why: expect.stringContaining('zstd -d') }]);
  expect(project.run(['import', path])).toMatchObject({ status: 1, stdout: expect.stringContaining('zstd -d') });
});
