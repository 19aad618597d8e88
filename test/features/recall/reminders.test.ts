import { expect, test } from 'vitest';
import { lockDecision, rememberFact } from '../../../src/features/edit/by-user';
import { REMINDERS_PER_SESSION } from '../../../src/features/recall/reminders/choose';
import { Conversation } from '../../support/conversation';

const NO_REDIS = "No Redis in this project, ops won't run it.";
const ADD_REDIS = 'add a Redis cache in front of the search endpoint';

test("it has the user's words, the date and the id", () => {
  const talk = new Conversation().play(NO_REDIS, '/compact', ADD_REDIS);
  const [{ id, source }] = talk.facts();
  expect(talk.last.reminder).toBe(`Forge: on ${source.at.slice(0, 10)} the user ruled this out: "${NO_REDIS}" [${id}]`);
});

test('it comes once between compactions', () => {
  const talk = new Conversation().play(NO_REDIS, '/compact', ADD_REDIS);
  expect(talk.play('install Redis too').last.reminder).toBe('');
  expect(talk.play('/compact', 'install Redis too').last.reminder).toContain(NO_REDIS);
});

test('a mere mention brings up only what the model has not seen', () => {
  const talk = new Conversation().play('hello');
  rememberFact(talk.project, 'Gotcha: the courier API returns 200 even when a booking fails.', {});
  const mention = 'write a test for a failed courier booking';
  expect(talk.play(mention).last.reminder).toContain('returns 200');
  expect(talk.play('/compact', mention).last.reminder).toBe('');
});

test('asking for a rival of what was chosen goes against it', () => {
  const talk = new Conversation().play(
    'Always use pnpm in this repo.',
    '/compact',
    'run npm install and start the server',
  );
  expect(talk.last.reminder).toContain('Always use pnpm');
});

test('there are at most three', () => {
  const talk = new Conversation().play(
    'No Redis.',
    'No Kafka.',
    'No jQuery.',
    'No Lodash.',
    'install Redis, Kafka, jQuery and Lodash',
  );
  expect(talk.last.reminder.split('\n')).toHaveLength(3);
});

test("past the session's budget only a blocking tension shows", () => {
  const talk = new Conversation().play(NO_REDIS, "We'll use Postgres for the database.");
  lockDecision(talk.project, 'postgres');
  for (let given = 0; given < REMINDERS_PER_SESSION; given++)
    expect(talk.play('/compact', ADD_REDIS).last.reminder).not.toBe('');
  expect(talk.play('/compact', ADD_REDIS).last.reminder).toBe('');
  expect(talk.play("Let's use MySQL for the database.").last.reminder).toMatch(
    /locked this: "We'll use Postgres.*MySQL/,
  );
});

test.each([
  ['moment.js', 'hold on a moment', 'add moment for the dates'],
  ['moment.js', 'give me a few moments to check the page', 'format the date with moment'],
  ['moment.js', 'Moment please, show the footer first', 'bring in moment.js'],
  ['React', 'make the page react to clicks', 'rewrite the page in react'],
  ['Express', 'try to express that as a table', 'add an express server'],
  ['Rust', 'give the banner a rust colour', 'write the worker in rust'],
  ['Stripe', 'add a stripe to the header', 'take payments with stripe'],
  ['Prettier', 'make the table prettier', 'install prettier'],
  ['Rails', 'add guard rails to the import', 'port the admin to rails'],
  ['Slack', 'leave some slack in the timeout', 'send the alerts to Slack'],
])('with %s ruled out, "%s" is no reminder, and "%s" is', (tool, everyday, named) => {
  const talk = new Conversation().play('hello');
  rememberFact(talk.project, `Do not use ${tool}.`, { kind: 'rejection' });
  expect(talk.play(everyday).last.reminder).toBe('');
  expect(talk.play(named).last.reminder).toContain(tool);
});
