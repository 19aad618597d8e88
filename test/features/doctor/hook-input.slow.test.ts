import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startedSession, storedTurns } from '../../support/scratch.mjs';

const STEPS = ['one', 'two', 'three', 'four', 'five'];
const check = ({ project }) =>
  JSON.parse(project.run(['doctor', '--json']).stdout).find(({ name }) => name === 'hook input');

test('an unknown event or row costs no turn, and doctor names it', async () => {
  const session = await startedSession();
  await session.say('Hello.');
  expect(check(session)).toMatchObject({ ok: true, detail: 'all understood' });
  appendFileSync(session.transcript, '[1]\n{"kind":"speech"}\n{"type":"user","text":"Moved."}\n{"type":"ai-title"}\n');
  await session.reply('Hi.');
  expect(check(session)).toMatchObject({ ok: true, detail: expect.stringContaining('3 transcript rows') });
  await session.fire('Stop', { hook_event_name: 'TurnOver' });
  expect(check(session).detail).toContain('unknown event, TurnOver');
  expect(storedTurns(session.project)).toEqual(['prompt: Hello.', 'reply: Hi.']);
});

test("the client's copies of its requests are understood, and are not turns", async () => {
  const session = await startedSession();
  await session.say('Hello.');
  const message = { role: 'user', content: [{ type: 'text', text: 'Never push to main.' }] };
  appendFileSync(session.transcript, `${JSON.stringify({ type: 'api-request-blob', hash: '3a13', message })}\n`);
  await session.reply('Hi.');
  expect(check(session)).toMatchObject({ ok: true, detail: 'all understood' });
  expect(storedTurns(session.project)).toEqual(['prompt: Hello.', 'reply: Hi.']);
});

test('doctor fails while prompts arrive and replies do not', async () => {
  const session = await startedSession();
  for (const step of STEPS) await session.say(`Do step ${step}.`);
  // So far the transcript agrees that the agent was interrupted each time.
  expect(check(session).ok).toBe(true);

  appendFileSync(session.transcript, '{"kind":"speech"}\n');
  await session.fire('Stop');
  expect(check(session)).toMatchObject({ ok: false, detail: expect.stringContaining('5 prompts arrived, but no') });
  await session.reply('Done.');
  expect(check(session).ok).toBe(true);
});

test('doctor fails if the transcript shows none of the turns', async () => {
  const session = await startedSession();
  session.write({ type: 'speech' });
  await session.fire('UserPromptSubmit', { prompt: 'Go.' });
  for (const step of STEPS) await session.fire('Stop', { last_assistant_message: `Step ${step} is done.` });
  expect(check(session)).toMatchObject({ ok: false, detail: expect.stringContaining('none of the turns') });
});
