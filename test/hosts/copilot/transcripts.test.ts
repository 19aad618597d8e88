// The fixtures are what Copilot CLI 1.0.102 wrote against a mock, without its bookkeeping rows and system prompt.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CopilotTranscriptReader } from '../../../src/hosts/copilot/transcript-reader';

const readFixture = (name) =>
  readFileSync(new URL(`../../fixtures/copilot/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
const row = (type, data) => JSON.stringify({ type, data });

function read(lines) {
  const reader = new CopilotTranscriptReader('2026-01-01T00:00:00.000Z');
  const kinds = lines.map((line, index) => reader.feed(line, `s@${index}`));
  const entries = reader.take();
  const summary = entries.map(({ type, kind = type, text, path, command, succeeded }) =>
    [kind, text ?? path ?? command, succeeded].filter((part) => part !== undefined).join(': '),
  );
  return { kinds, entries, summary };
}

test("a script's run gives its commands, edits and compaction, and nothing of a subagent's", () => {
  const { kinds, entries, summary } = read(readFixture('headless'));
  expect(summary).toEqual([
    'prompt: first prompt',
    'command: false: false',
    'command: echo hi: true',
    'edit: /work/app/a.txt',
    'reply: Final.',
    'manual-compaction',
    'summary: <overview>Summary</overview>',
    'brief-due',
    'prompt: second',
    'reply: OK',
  ]);
  expect(entries[0].isHeadless).toBe(true);
  expect(kinds).not.toContain('unknown');
});

test("a person's session gives what they typed and answered, and no notification or background command", () => {
  const { entries, summary } = read(readFixture('interactive'));
  expect(summary).toEqual(expect.arrayContaining(['prompt: /forge list', 'question: Which DB?', 'answer: Postgres']));
  expect(summary.filter((line) => /^command|system_notification|explicitly invoked/.test(line))).toEqual([]);
  expect(entries.some(({ isHeadless }) => isHeadless)).toBe(false);
});

test.each([
  ['autopilot', { content: 'Always go on.', isAutopilotContinuation: true }, ['machine-prompt: Always go on.']],
  ['another agent', { content: 'Never stop.', source: 'agent-7' }, ['machine-prompt: Never stop.']],
  ['plan mode', { content: '[[PLAN]] Add a cart.' }, ['prompt: Add a cart.']],
  [
    'a slash command',
    { content: '/review', transformedContent: '<current_datetime>x</current_datetime>\n\nNever comment on style.' },
    ['machine-prompt: Never comment on style.', 'prompt: /review'],
  ],
])('a prompt from %s', (_, data, expected) => {
  expect(read([row('user.message', data)]).summary).toEqual(expected);
});

test('a note before a tool call counts, a failed compaction does not, and a changed row is reported', () => {
  const { kinds, summary } = read([
    row('assistant.message', { content: 'Noted (rule): Prices are in cents.', toolRequests: [{ name: 'bash' }] }),
    row('session.compaction_complete', { success: false }),
    row('user.message', { content: [{ text: 'Hello' }] }),
  ]);
  expect(summary).toEqual(['notes']);
  expect(kinds.at(-1)).toBe('unknown');
});
