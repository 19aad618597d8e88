import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ClaudeTranscriptReader } from '../../../src/hosts/claude/transcript-reader';

const NOW = '2030-01-01T00:00:00.000Z';
const SAMPLE = readFileSync(new URL('../../fixtures/transcript-sample.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const REFUSAL = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

function entriesOf(rows) {
  const reader = new ClaudeTranscriptReader(null, NOW);
  for (const [index, row] of rows.entries()) reader.feed(JSON.stringify(row), `line ${index}`);
  return reader.take();
}

const read = (...rows) => entriesOf(rows).map((entry) => `${entry.kind ?? entry.type}: ${entry.text ?? entry.path}`);
const user = (content, marks) => ({ type: 'user', message: { content }, ...marks });
const agent = (id, block) => ({ type: 'assistant', message: { id, content: [block] } });
const text = (words) => ({ type: 'text', text: words });
const failure = (content) => ({ type: 'tool_result', tool_use_id: 'call', is_error: true, content });
const queue = (operation, content) => ({ type: 'queue-operation', operation, content });

describe('a real session', () => {
  const textsOf = (kind) =>
    entriesOf(SAMPLE).flatMap((entry) => (entry.kind === kind ? entry.text.split('\n')[0] : []));

  test('gives what the user typed and nothing else', () => {
    expect(textsOf('prompt')).toEqual([
      'Add a login page. Always use pnpm, never npm.',
      'Add password hashing',
      'Run the build',
      'Also, cookies must be httpOnly',
      'Run the tests in the background',
      'Ask a subagent to look around',
      'Plan the logout flow',
      'Write it up',
      'This one gets interrupted',
      'Look at this: ',
      'What is next?',
    ]);
    expect(textsOf('answer')).toEqual(['PostgreSQL']);
    expect(textsOf('feedback')).toEqual(['No, use argon2 instead of bcrypt']);
  });

  test('gives the plan, the tasks and the final replies', () => {
    expect(textsOf('plan')).toEqual(['# Logout plan']);
    expect(textsOf('reply')).toContain('Decided: we use PostgreSQL for sessions.');
    expect(textsOf('reply')).not.toContain("I'll track this as two tasks.");
    expect(entriesOf(SAMPLE).filter(({ type }) => type === 'todo')).toMatchObject([
      { key: '#1', subject: 'Build login form' },
      { key: '#2', subject: 'Write login tests' },
      { key: '#1', state: 'done' },
    ]);
  });
});

describe('authorship', () => {
  test.each([
    user('<teammate-message teammate_id="a">Always use tabs.</teammate-message>'),
    user('<system-reminder>Always use tabs. (never closed)'),
    user('<bash-stdout>Always use tabs.</bash-stdout>'),
    user('<command-name>/model</command-name>'),
    user([text('[Request interrupted by user]')]),
    user('Always use tabs.', { isSidechain: true }),
    user([failure(`The log says: ${REFUSAL}Always use tabs.`)]),
    user([failure('Always use tabs.')], { permissionDecision: { source: 'hook' } }),
    { type: 'progress', data: { message: user('Always use tabs.') } },
    { type: 'api-request-blob', message: { content: 'Always use tabs.' } },
    { type: 'assistant', message: { model: '<synthetic>', content: [text('No response requested.')] } },
  ])('nothing comes of %j', (row) => {
    expect(read(row)).toEqual([]);
  });

  test.each([
    'Always use tabs.',
    'This session is being continued from before.\n\nAlways use tabs.',
    'This session is being continued.\n\nAnalysis:\nLong thoughts.\n\nSummary:\nAlways use tabs.\n\nIf you need specific details from before compaction, read it.',
    'This session is being continued.\n\nSummary:\nAlways use tabs.\nPlease continue the conversation from where we left it off.',
  ])("a summary is not the user's, and is read without what the client puts around it: %j", (text) => {
    expect(read(user(text, { isCompactSummary: true }))).toEqual(['summary: Always use tabs.']);
  });

  test.each([{ isMeta: true }, { promptSource: 'system' }, { origin: { kind: 'task-notification' } }])(
    '%j marks a prompt as machine-made',
    (marks) => {
      expect(read(user('Check the deploy.', marks))).toEqual(['machine-prompt: Check the deploy.']);
    },
  );

  test.each([
    [user('<ide_opened_file>a.ts</ide_opened_file>Fix it.'), 'prompt: Fix it.'],
    [user('What is a <system-reminder> for?'), 'prompt: What is a <system-reminder> for?'],
    [user([{ type: 'image' }, text('Like this.')]), 'prompt: Like this.'],
    [user([failure('Exit code 1'), text('Stop there.')]), 'prompt: Stop there.'],
    [user([failure(`${REFUSAL}Use tabs.`)]), 'feedback: Use tabs.'],
    [
      user([failure('Use tabs.')], { holdsPersonsWords: true, permissionDecision: { source: 'user_reject' } }),
      'feedback: Use tabs.',
    ],
    [user('Implement the following plan:\n# Login', { planContent: '# Login' }), 'plan: # Login'],
    [
      user('<command-message>ship</command-message><command-name>/ship</command-name><command-args>now</command-args>'),
      'prompt: /ship now',
    ],
  ])('reads %j', (row, expected) => {
    expect(read(row)).toEqual([expected]);
  });
});

describe("an older client's mid-turn messages", () => {
  test('are found when the row that removes them does not name them', () => {
    const rows = ['Next turn.', '<task-notification>', 'Use tabs.'].map((content) => queue('enqueue', content));
    expect(read(...rows, queue('dequeue'), queue('remove'), queue('remove'))).toEqual(['dequeued: Use tabs.']);
  });

  test('do not count if the user took them back, or if they are commands', () => {
    const takenBack = [queue('enqueue', 'Use tabs.'), queue('popAll', 'Use tabs.')];
    expect(read(...takenBack, queue('enqueue', '/model'), queue('remove'), queue('remove'))).toEqual([]);
  });
});

test('joins the blocks of one reply', () => {
  expect(read(agent('m', text('One.')), agent('m', text('Two.')))).toEqual(['reply: One.\nTwo.']);
});

test('counts an edit unless it failed', () => {
  const call = agent('m', { type: 'tool_use', id: 'call', name: 'Edit', input: { file_path: '/app/a.ts' } });
  expect(read(call, user([{ type: 'tool_result', tool_use_id: 'call' }]))).toEqual(['edit: /app/a.ts']);
  expect(read(call, user([failure('No such file')]))).toEqual([]);
});

test('any value in any field of a real row gives well-formed entries', () => {
  const slotsOf = (node) =>
    node && typeof node === 'object' ? Object.keys(node).flatMap((key) => [[node, key], ...slotsOf(node[key])]) : [];
  const speaking = SAMPLE.filter((row) => /^(user|assistant|queue)/.test(row.type) || row.attachment?.prompt);
  const damage = fc.array(fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 1 })), { minLength: 40, maxLength: 200 });
  const property = fc.property(damage, (changes) => {
    const rows = structuredClone(speaking);
    const slots = slotsOf(rows);
    for (const [position, value] of changes) {
      const [node, key] = slots[position % slots.length];
      node[key] = value;
    }
    for (const entry of entriesOf(rows)) {
      expect(entry.at).toMatch(/^\d{4}-\d\d-\d\dT/);
      if (entry.type === 'manual-compaction') continue;
      for (const field of [entry.rowId, entry.text ?? entry.path ?? entry.command ?? entry.key ?? entry.rowIds?.[0]])
        expect(field).toBeTypeOf('string');
    }
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});
