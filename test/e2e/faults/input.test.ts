import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { DECISION, hook, outcomeOf, RULE, seeded, startHook, turnTexts, writePrompt } from '../../support/faults.mjs';
import { startedSession } from '../../support/scratch.mjs';

const MEGABYTE = 'The log goes on and on.\\n'.repeat(40_000);
const MAX_MEGABYTES = 80;
const PROBE = JSON.stringify(resolve('bench/speed/probe.cjs'));

/** Feeds a hook under a cap on its heap, and checks its peak memory. */
async function fed(project, event, chunks, { close = true } = {}) {
  const peakFile = join(project.scratch, 'peak');
  const NODE_OPTIONS = `--max-old-space-size=64 --require ${PROBE}`;
  const child = startHook(project, event, { env: { NODE_OPTIONS, PROBE_FILE: peakFile } });
  const source = Readable.from(chunks);
  source.pipe(child.stdin, { end: close });
  const outcome = await outcomeOf(child).finally(() => source.destroy());
  expect(Number(readFileSync(peakFile, 'utf8')) / 1024).toBeLessThan(MAX_MEGABYTES);
  return outcome;
}

function* repeated(start, middle, times, end = '') {
  yield start;
  for (let count = 0; count < times; count++) yield middle;
  yield end;
}

/** The payload before and after the text of its prompt. */
const around = (session) => session.payload('UserPromptSubmit', { prompt: '§' }).split('§');

test('empty, malformed and binary input stores nothing, and the next session hears of it', async () => {
  const session = await startedSession();
  const { project } = session;
  // With no request for notes in it, a brief is empty for as long as nothing is stored.
  project.forge('init', '--no-notes');
  const random = seeded(1);
  const inputs = [
    ...['', '\n', 'null', '[]', '{}', '"text"', '{"prompt": "cut o', '{'.repeat(100_000), '['.repeat(100_000)],
    '{"session_id": 7, "prompt": {"a": 1}, "cwd": [], "transcript_path": null, "hook_event_name": false}',
    Buffer.from(Array.from({ length: 100_000 }, () => random() * 256)),
  ];
  for (const input of inputs) {
    for (const event of ['SessionStart', 'UserPromptSubmit', 'SessionEnd']) {
      expect((await fed(project, event, [input])).context).toBe('');
    }
  }

  expect(turnTexts(project)).toEqual([]);
  expect((await hook(session, 'SessionStart', { source: 'startup' })).notice).toContain('not JSON');
});

test.each([
  { transcript_path: '/dev/zero' },
  { transcript_path: '/' },
  { transcript_path: 'a\0b', cwd: 'a\0b' },
  { cwd: '/a'.repeat(500_000) },
])('a prompt is kept whatever paths come with it (%#)', async (fields) => {
  const session = await startedSession();
  await hook(session, 'UserPromptSubmit', { prompt: DECISION, ...fields });
  expect(turnTexts(session.project)).toEqual([DECISION]);
});

describe('input that never closes', () => {
  const options = { close: false };

  test('is not waited for once the JSON is whole, even if that comes in parts', async () => {
    const session = await startedSession();
    const [start, end] = around(session);
    // No pipe holds this much, so the hook has read the first part before the last is written.
    const padding = ' '.repeat(1_000_000);
    await fed(session.project, 'UserPromptSubmit', [start + DECISION + end.slice(0, -1), padding, '}'], options);
    expect(turnTexts(session.project)).toEqual([DECISION]);
  });

  test.each(['', '{"prompt": "half'])('is given up after %j', async (input) => {
    const { project } = await startedSession();
    await fed(project, 'UserPromptSubmit', [input], options);
    expect(turnTexts(project)).toEqual([]);
  });

  test('is refused visibly if it keeps coming', async () => {
    const session = await startedSession();
    const endless = repeated(around(session)[0], MEGABYTE, Number.POSITIVE_INFINITY);
    const { notice } = await fed(session.project, 'UserPromptSubmit', endless, options);
    expect(notice).toContain('too large');
  });
});

test('a payload that is huge for its structure is refused visibly', async () => {
  const { project } = await startedSession();
  const { notice } = await fed(project, 'UserPromptSubmit', repeated('{"a":[', '1,'.repeat(500_000), 50, '1]}'));
  expect(notice).toContain('too large');
});

test('a prompt of 1 MB keeps its start and its end, and the user is told', async () => {
  const session = await startedSession();
  const [start, end] = around(session);
  const chunks = [`${start + DECISION}\\n`, MEGABYTE, RULE + end];

  expect((await fed(session.project, 'UserPromptSubmit', chunks)).notice).toContain('only 200,000 characters');
  const [text] = turnTexts(session.project);
  expect([text.startsWith(DECISION), text.endsWith(RULE), text.length <= 200_000]).toEqual([true, true, true]);
});

test('a prompt just under the limit is stored once, although the transcript shows it too', async () => {
  const session = await startedSession();
  const [start, end] = around(session);
  await fed(session.project, 'UserPromptSubmit', repeated(`${start + DECISION}\\n`, MEGABYTE, 3, end));
  writePrompt(session, `${DECISION}\n${JSON.parse(`"${MEGABYTE}"`).repeat(3)}`);
  await fed(session.project, 'Stop', [session.payload('Stop', {})]);

  expect(turnTexts(session.project).map((text) => text.startsWith(DECISION))).toEqual([true]);
});

test('a prompt of 30 MB is refused visibly, and the transcript is read on after it', async () => {
  const session = await startedSession();
  const { project } = session;
  const [start, end] = around(session);

  expect((await fed(project, 'UserPromptSubmit', repeated(start, MEGABYTE, 30, end))).notice).toContain('too large');
  writePrompt(session, JSON.parse(`"${MEGABYTE}"`).repeat(30));
  writePrompt(session, DECISION);
  await fed(project, 'Stop', [session.payload('Stop', {})]);
  expect(turnTexts(project)).toEqual([DECISION]);
});

test.each([
  'a',
  'a ',
  'a.',
  '"',
  '`a',
  '(',
  '\n',
  '- a\n',
  'Never ',
  'use Redis or ',
  `${RULE} `,
  'no, ',
  '不要',
  '<private',
])('the longest prompt, made of %j, stays within the caps', async (unit) => {
  const session = await startedSession();
  const payload = session.payload('UserPromptSubmit', { prompt: `Look: ${unit.repeat(199_000 / unit.length)}` });
  expect((await fed(session.project, 'UserPromptSubmit', [payload])).notice).not.toMatch(/cannot|could not/);
  expect(turnTexts(session.project)).toHaveLength(1);
});
