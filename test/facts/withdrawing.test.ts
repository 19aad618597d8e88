import { describe, expect, test } from 'vitest';
import { forgetFacts } from '../../src/features/edit/forget';
import { Conversation } from '../support/conversation';

const SCHEMA = 'Never touch the schema.';
const REDIS = "Don't use Redis.";
const STRIPE = "We'll use Stripe for payments.";
const textsOf = (talk, filter) => talk.facts(filter).map(({ text }) => text);

test.each([
  [SCHEMA, 'Forget the rule about never touching the schema.'],
  [SCHEMA, 'ok, please drop the schema rule'],
  [SCHEMA, 'Scrap the "never touch the schema" rule.'],
  [SCHEMA, 'Forget what I said about never touching the schema.'],
  [SCHEMA, 'The rule about never touching the schema no longer applies.'],
  [SCHEMA, "The rule that you must never touch the schema doesn't apply anymore."],
  [SCHEMA, 'Remove the rule: never touch the schema.'],
  [SCHEMA, '"Never touch the schema" no longer applies.'],
  [SCHEMA, 'You can forget about the rule to never touch the schema, we need a migration.'],
  [REDIS, "I'm lifting the ban on Redis."],
  [REDIS, 'Drop the no-Redis rule.'],
  [REDIS, 'The Redis ban is lifted.'],
  [REDIS, 'Forget that we rejected Redis.'],
  [STRIPE, 'Scrap the decision to use Stripe.'],
  [STRIPE, "Let's drop the Stripe decision."],
  [STRIPE, 'Our decision to use Stripe for payments no longer holds.'],
])('"%s" is withdrawn by "%s", which is no fact', (fact, words) => {
  const talk = new Conversation().play(SCHEMA, REDIS, STRIPE, 'thanks', words);
  expect(textsOf(talk)).toEqual([SCHEMA, REDIS, STRIPE].filter((text) => text !== fact));
  expect(textsOf(talk, { all: true })).toHaveLength(3);
});

test.each([
  "Don't forget the rule about the schema.",
  'Should we drop the rule about never touching the schema?',
  'Ignore the rule about never touching the schema for now.',
  'Drop the unique constraint on the email column in the schema.',
  'Forget the rule about never pushing to main.',
])('"%s" leaves the rule', (words) => {
  expect(textsOf(new Conversation().play(SCHEMA, words))).toContain(SCHEMA);
});

test('what follows a withdrawal in the same sentence counts', () => {
  const talk = new Conversation().play(SCHEMA, 'Forget the schema rule, always write a migration.');
  expect(textsOf(talk)).toEqual([expect.stringMatching(/^always write a migration/i)]);
});

describe('forgetting a switch', () => {
  const [BOSS, SWITCH] = ["We'll use pg-boss for jobs.", 'Switch from pg-boss to Temporal.'];
  const forgetting = (talk, word) =>
    forgetFacts(talk.project, [talk.facts({ all: true }).findLast(({ text }) => word.test(text)).id]);

  test('brings back what it replaced, and says so', () => {
    const talk = new Conversation().play(BOSS, SWITCH);
    expect(forgetting(talk, /Temporal/).facts.map(({ event }) => event)).toEqual(['forgotten', 'restored']);
    expect(textsOf(talk)).toEqual([BOSS]);
  });

  test.each(['Never use pg-boss.', 'Switch from Temporal to BullMQ.'])('does not, after "%s"', (third) => {
    const talk = new Conversation().play(BOSS, SWITCH, third);
    forgetting(talk, /to Temporal/);
    expect(textsOf(talk)).toHaveLength(1);
    expect(textsOf(talk)).not.toContain(BOSS);
  });
});
