import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { claude } from '../../../src/hosts/claude/host';

const FOLDER = new URL('../../fixtures/payloads/', import.meta.url);
const fixture = (name) => readFileSync(new URL(name, FOLDER), 'utf8');

const SPEECH = {
  'post-compact-auto.json': 'summary',
  'post-compact-manual.json': 'summary',
  'stop.json': 'reply',
  'stop-with-background-task.json': 'reply',
  'user-prompt-expansion.json': 'prompt',
  'user-prompt-submit-pasted.json': 'prompt',
  'user-prompt-submit-queued-mid-turn.json': 'prompt',
  // Only the transcript shows that nobody typed it.
  'user-prompt-submit-scheduled.json': 'prompt',
  'user-prompt-submit-slash-command.json': 'prompt',
  'user-prompt-submit-typed.json': 'prompt',
};

test.each(readdirSync(FOLDER))('reads %s', (name) => {
  const fields = JSON.parse(fixture(name));
  const payload = claude.parsePayload(fixture(name));
  expect(payload).toMatchObject({ event: fields.hook_event_name, sessionId: fields.session_id });
  expect(payload.speech?.kind).toBe(SPEECH[name]);
});

test.each([
  ['user', 'Hello.'],
  ['sdk', 'Hello.'],
  ['schedule_wakeup', undefined],
])('heeds the source %s of a prompt', (source, text) => {
  expect(claude.parsePayload(JSON.stringify({ prompt: 'Hello.', source })).speech?.text).toBe(text);
});

test.each(['', 'null', '[]', '{"a":'])('%j is no payload', (json) => {
  expect(claude.parsePayload(json)).toBeUndefined();
});
