import { describe, expect, test } from 'vitest';
import { approveFact, editFact, lockDecision, rememberFact } from '../../../src/features/edit/by-user';
import { forgetFacts } from '../../../src/features/edit/forget';
import { updateTask } from '../../../src/features/edit/task';
import { undoLatestChange } from '../../../src/features/edit/undo-latest';
import { buildBrief } from '../../../src/features/recall/recall';
import { Conversation } from '../../support/conversation';

const DAY_MS = 86_400_000;
const headings = (brief) =>
  brief
    .split('\n')
    .filter((line) => line.startsWith('## '))
    .map((line) => line.slice(3));

function crowded(count) {
  const talk = new Conversation();
  for (let index = 0; index < count; index++) {
    rememberFact(talk.project, `Never import module${index}x from package${index}y outside layer${index}z 😀`, {
      kind: 'constraint',
    });
  }
  return talk;
}

test('with nothing to say it is empty', () => {
  const talk = new Conversation();
  expect(['compaction', 'start', 'subagent'].map((occasion) => talk.brief(occasion))).toEqual(['', '', '']);
});

test('after a compaction it has every part, in order', () => {
  const talk = new Conversation().play(
    "We're building a booking app for dog groomers.",
    'Never edit files under generated/.',
    "No Redis, ops won't run it.",
    'Gotcha: the courier API returns 200 even when a booking fails.',
    "We'll use Vitest for tests.",
    "We'll use Stripe for payments.",
    "We'll use Postgres.",
    "We'll use MongoDB.",
    "I'm torn between Auth0 and Clerk.",
    'the calendar feels cramped on small phones, have a look',
    'now wire up the reminder emails',
  );
  rememberFact(talk.project, 'Billing export', { kind: 'task', priority: 'high', due: '2030-01-31' });
  updateTask(talk.project, rememberFact(talk.project, 'Write login tests', { kind: 'task' }).facts[0].fact.id, {
    state: 'done',
  });
  approveFact(talk.project, 'stripe');
  lockDecision(talk.project, 'mongodb');

  const brief = talk.brief('compaction');
  expect(headings(brief)).toEqual([
    ...[
      'Goals',
      'Rules the user set',
      'Ruled out',
      'Corrections and lessons',
      'Chosen',
      'Pending tasks',
      'Open questions',
    ],
    ...[
      'Just finished',
      'Tensions, not yet resolved',
      'Where this session stood',
      "This session's prompts, word for word",
    ],
  ]);
  expect(brief).toMatch(
    /## Chosen\n- We'll use MongoDB\. \(locked\) \[\w{5}\]\n- We'll use Stripe for payments\. \(decided\)/,
  );
  expect(brief).toContain('Billing export (high priority, due 2030-01-31)');
  expect(brief).toContain('Last request: "now wire up the reminder emails"');
  expect(brief).toContain('"the calendar feels cramped on small phones, have a look"');
});

test('the tenth compaction restores as much as the first', () => {
  const talk = new Conversation().play(
    "We'll use Postgres.",
    'the calendar feels cramped on small phones',
    'fix the header',
  );
  const first = talk.brief('compaction');
  expect(talk.play(...Array(8).fill('/compact')).brief('compaction')).toBe(first);
});

describe('budgets', () => {
  test.each([
    ['compaction', 27_000],
    ['start', 9000],
    ['subagent', 2000],
  ])('%s fills at most %i characters, and counts the rest', (occasion, limit) => {
    const { text, shown } = buildBrief(crowded(400).project, occasion);
    expect(text.length).toBeLessThanOrEqual(limit);
    expect(text.length).toBeGreaterThan(limit - 200);
    expect(text).toContain(`Left out: ${400 - shown.length} facts. The tool forge_search, or \`forge search <words>\``);
  });

  test('many rules crowd out neither a task, a locked decision nor the last request', () => {
    const talk = crowded(400).play(
      'TODO: add the billing export',
      "We'll use Postgres for the database.",
      'now fix the header',
    );
    lockDecision(talk.project, 'postgres');
    expect(talk.brief('compaction')).toMatch(/Postgres.*billing export.*now fix the header/s);
  });

  test('older rules do not crowd out what this session said', () => {
    const talk = crowded(400).play(
      'I want the export to have the same column order as the table, since users compare them',
      "We'll use Vitest for tests.",
      'now fix the header',
    );
    const brief = talk.brief('compaction');
    expect([brief.includes('same column order'), brief.includes('Vitest')]).toEqual([true, true]);
  });

  test('an old open question sinks, and an old rule does not', () => {
    const talk = crowded(130);
    talk.clock -= 200 * DAY_MS;
    talk.play("I'm torn between Auth0 and Clerk.", 'Never push to main.');
    talk.clock += 200 * DAY_MS;
    talk.play('/clear', "I'm torn between Vite and Parcel.");
    const { shown, leftOut } = buildBrief(talk.project, 'start');
    expect(leftOut).toBeGreaterThan(0);
    // The facts are chosen best first, and a short one may still fill the room that the last rule leaves.
    const ahead = shown.slice(0, -1);
    const isAhead = (words) => ahead.includes(talk.facts().find(({ text }) => text.includes(words)).id);
    expect(['Auth0', 'Parcel', 'Never push to main.'].map(isAhead)).toEqual([false, true, true]);
  });
});

describe('a sentence that no longer holds is not quoted', () => {
  test.each([
    ['forgotten', (talk, id) => forgetFacts(talk.project, [id])],
    ['undone', (talk) => undoLatestChange(talk.project)],
    ['edited', (talk, id) => editFact(talk.project, id, { text: 'Use Paddle for payments.' })],
    ['superseded', (talk) => talk.say('Drop Stripe.')],
  ])('once %s', (_, retire) => {
    const talk = new Conversation().play("We'll use Stripe for payments. Start with the checkout page.");
    retire(talk, talk.facts()[0].id);
    const brief = talk.brief('compaction');
    expect(brief).not.toContain('use Stripe');
    expect(brief).toContain('Start with the checkout page.');
  });
});

describe("a session's start", () => {
  test('says what changed and where the last session stopped', () => {
    const talk = new Conversation().play(
      "We'll use Stripe for payments.",
      '/clear',
      "Let's use Paddle for payments instead.",
      'now wire up the webhooks',
    );
    const brief = talk.clear();
    const [current] = talk.facts();
    expect(brief).toContain(`- Replaces an earlier fact: "${current.text}" (${current.id})`);
    expect(brief).not.toContain('Stripe');
    expect(brief).toMatch(/## Where the work stands .*\n- Last request: "now wire up the webhooks"/);
  });

  test("marks a parallel session's task as that session's", () => {
    const talk = new Conversation().play('TODO: finish the decimals rewrite');
    talk.sessionId = 'another';
    expect(talk.brief('start')).toContain('Finish the decimals rewrite (from a parallel session)');
  });

  test("has a parallel session's rules, and not its work", () => {
    const talk = new Conversation().play('Never push to main.', 'refactor the invoice renderer');
    talk.sessionId = 'another';
    for (const brief of [talk.brief('start'), talk.play('fix the header').brief('compaction')]) {
      expect(brief).toContain('Never push to main.');
      expect(brief).not.toContain('invoice renderer');
    }
  });
});

test('an approved plan loses the lines that a later change of mind outdates', () => {
  const talk = new Conversation().play("We'll use Stripe for payments.");
  talk.deliver({ speech: { kind: 'plan', text: '# Checkout\n1. Charge cards through Stripe\n2. Email a receipt' } });
  expect(talk.play("Actually, drop Stripe. We're going with Paddle.").brief('compaction')).toContain(
    'Approved plan: "Checkout: … 2. Email a receipt"',
  );
});

test('a subagent hears of a tension between its rules', () => {
  expect(new Conversation().play("We'll use Postgres.", "We'll use MongoDB.").brief('subagent')).toContain(
    '## Tensions',
  );
});

test('a subagent gets the rules and nothing about the session', () => {
  const talk = new Conversation().play('Never push to main.', 'TODO: add the billing export', 'fix the header');
  expect(headings(talk.brief('subagent'))).toEqual(['Rules the user set']);
});
