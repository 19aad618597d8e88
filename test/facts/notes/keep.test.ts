import { describe, expect, test } from 'vitest';
import { loggedNotes } from '../../../src/facts/tables/notes';
import { approveFact, editFact, lockDecision, rememberFact } from '../../../src/features/edit/by-user';
import { forgetFacts } from '../../../src/features/edit/forget';
import { undoLatestChange } from '../../../src/features/edit/undo-latest';
import { rebuildFacts } from '../../../src/features/rebuild/rebuild';
import { Conversation } from '../../support/conversation';

const WISH = 'the float thing bit us again, could we keep amounts as whole cents';
const CENTS = 'Amounts are stored as whole cents, never as floats.';
const noted = (label, text) => ({ agent: `Sure.\n\nNoted (${label}): ${text}` });
const texts = (talk) => talk.facts().map(({ text }) => text);
const lastNote = (talk) => loggedNotes(talk.project.db).at(-1);

function withBrowserInvoices() {
  const talk = new Conversation().play(
    'I think the invoices can just be drawn in the browser',
    noted('decision', 'Invoices are drawn in the browser.'),
  );
  return { talk, id: talk.facts()[0].id };
}

test("a kept note is the user's fact, with their sentence as its quote", () => {
  const talk = new Conversation().play(WISH);
  const { promptId } = talk;
  talk.play(noted('rule', CENTS));
  expect(talk.facts()).toMatchObject([
    { kind: 'constraint', text: CENTS, quote: WISH, origin: 'note', source: { speaker: 'user', promptId } },
  ]);
});

test('a note may come a few prompts late, and no later', () => {
  const soon = new Conversation().play(WISH, 'go on', 'run the tests', noted('rule', CENTS));
  expect(soon.facts()).toMatchObject([{ quote: WISH }]);
  const late = new Conversation().play(WISH, ...['one', 'two', 'three', 'four', 'five'], noted('rule', CENTS));
  expect(late.facts()).toEqual([]);
});

test("the request's own example is no note", () => {
  const example = 'Logs never contain email addresses, because support staff can read them.';
  const talk = new Conversation().play('why do the logs contain email addresses?', noted('rule', example));
  expect([talk.facts(), lastNote(talk)]).toEqual([[], undefined]);
});

test('it takes the place of the outright fact from the same words, and of no other', () => {
  const talk = new Conversation().play("We'll use Postgres for the database. Never edit files under generated/.");
  const ids = talk.facts().map(({ id }) => id);
  talk.play(noted('decision', 'The database is Postgres.'));
  expect(talk.facts('--all')).toMatchObject([
    { id: ids[0], text: 'The database is Postgres.', commitment: 'leaning' },
    { id: ids[1], text: 'Never edit files under generated/.' },
  ]);
  undoLatestChange(talk.project);
  expect(talk.facts()).toEqual([]);
});

test.each([
  ['Never edit the billing module.', 'Never edit the search module.'],
  ['Never log passwords.', 'Never log usernames, because they are private.'],
  ['Never delete the audit logs.', 'Never read the audit logs.'],
  ['Never edit files under legacy/.', 'Never edit files under vendor/.'],
  ['Never edit files under legacy/ or vendor/.', 'Never edit files under legacy/.'],
  ['Never log passwords or email addresses.', 'Never log passwords.'],
  ['Always run the linter and the tests before a commit.', 'Always run the tests before a commit.'],
  ['Never deploy on Fridays.', 'Never deploy.'],
  ['Never push to main without a review.', 'Never push to main.'],
  ['Always keep functions under 40 lines.', 'Keep functions short.'],
])('the outright %j keeps its wording against the note %j', (said, note) => {
  expect(texts(new Conversation().play(said, noted('rule', note)))).toEqual([said]);
});

test.each([
  ['From now on write commit messages in English, because the team is mixed.', 'Commit messages are in English.'],
  ['Always use pnpm instead of npm.', 'The package manager is pnpm.'],
  ['Always run the tests before you commit.', 'Tests must pass before every commit.'],
  ['Never use Redis, nobody is there to run it.', 'No Redis: nobody is there to run it.'],
])('the outright %j gives way to the note %j, which loses nothing', (said, note) => {
  expect(texts(new Conversation().play(said, noted('rule', note)))).toEqual([note]);
});

test.each([
  ['Never edit the billing module.', 'task', 'Edit the tests of the billing module later.'],
  ['Never edit the billing module.', 'question', 'Should the billing module be split?'],
  [
    'Never log passwords or email addresses. Support staff read the logs.',
    'rule',
    'Never log passwords, because support staff read the logs.',
  ],
])('the rule in %j stands beside the %s %j', (said, kind, note) => {
  expect(texts(new Conversation().play(said, noted(kind, note)))).toEqual([said.replace(/\. .*/, '.'), note]);
});

test('a later note that gives the reason for half of a rule does not drop the other half', () => {
  const talk = new Conversation().play('No Redis or Kafka in this project.', 'one', 'two', 'three', 'four');
  talk.play('redis is out because nobody can run it', noted('rejection', 'No Redis, because nobody can run it.'));
  expect(texts(talk).join()).toMatch(/Redis or Kafka.*nobody can run it/);
});

test('two notes on one sentence both stand, and one that is said again is one fact', () => {
  const talk = new Conversation().play('keep amounts in cents and dates in UTC please', {
    agent: 'Noted (rule): Amounts are kept in cents.\nNoted (rule): Dates are kept in UTC.',
  });
  talk.play('again: amounts in cents', noted('rule', 'Amounts are kept in cents.'));
  expect(talk.facts().map(({ text, mentions }) => [text, mentions])).toEqual([
    ['Amounts are kept in cents.', 2],
    ['Dates are kept in UTC.', 1],
  ]);
});

describe('replacing', () => {
  const CHANGE = 'phones choke on it, draw the invoices on the server';
  const SERVER = 'Invoices are drawn on the server, because phones were too slow.';

  test('supersedes the named fact, whose sentence leaves the record', () => {
    const { talk, id } = withBrowserInvoices();
    talk.play(CHANGE, noted(`decision, replaces ${id}`, SERVER));
    expect(texts(talk)).toEqual([SERVER]);
    expect(talk.brief('compaction')).not.toContain('browser');
    const before = talk.facts({ all: true });
    rebuildFacts(talk.project);
    expect(talk.facts({ all: true })).toEqual(before);
  });

  test('may restate the part that stands', () => {
    const talk = new Conversation();
    const [{ fact }] = rememberFact(
      talk.project,
      'The shop runs on Vue, TypeScript, Pinia, Vite and Tailwind.',
      {},
    ).facts;
    talk.clock = Date.now() + 1;
    const text = 'The shop runs on React, TypeScript, Pinia, Vite and Tailwind.';
    talk.play('the new hires only know React, so that instead', noted(`decision, replaces ${fact.id}`, text));
    expect(texts(talk)).toEqual([text]);
  });

  test.each([true, false])('a new number is one change, though the prompt and the note both make it', (givesId) => {
    const talk = new Conversation().play(
      'the API client could time out after 30 seconds',
      noted('rule', 'The API client times out after 30 seconds.'),
    );
    const label = givesId ? `rule, replaces ${talk.facts()[0].id}` : 'rule';
    talk.play('make it 45', noted(label, 'The API client times out after 45 seconds.'));
    expect(texts(talk)).toEqual(['The API client times out after 45 seconds.']);
    expect(lastNote(talk).refusal).toBeNull();
  });

  test('does not turn a fact round by dropping its "never"', () => {
    const talk = new Conversation().play('Never push to main.', 'go on');
    talk.play('fix the typo that is on main', noted(`rule, replaces ${talk.facts()[0].id}`, 'Push to main.'));
    expect(texts(talk)).toContain('Never push to main.');
  });

  test('a plain replacement is linked with no id', () => {
    const talk = new Conversation().play(
      ...['stripe seems fine for payments', noted('decision', 'Use Stripe for payments.')],
      ...['the fees hurt, paddle would be better for payments', noted('decision', 'Use Paddle for payments.')],
    );
    expect(texts(talk)).toEqual(['Use Paddle for payments.']);
  });

  test('notes that only share a word leave each other alone', () => {
    const first = 'After each review run, say whether the fixes are reaching diminishing returns.';
    const second = 'Never run the review on your own.';
    const talk = new Conversation().play(
      first,
      noted('rule', first),
      "don't run the review on your own",
      noted('rule', second),
    );
    expect(texts(talk)).toEqual([first, second]);
  });

  test('does not count if the prompt is about something else', () => {
    const { talk, id } = withBrowserInvoices();
    talk.play('buttons look better with round corners', noted(`rule, replaces ${id}`, 'Buttons have round corners.'));
    expect(talk.facts()).toHaveLength(2);
    expect(lastNote(talk).refusal).toMatch(/not about that fact/);
  });

  test.each([
    [approveFact, 'significant'],
    [lockDecision, 'blocking'],
  ])('makes a tension with a decision that the user has fixed', (fix, severity) => {
    const { talk, id } = withBrowserInvoices();
    fix(talk.project, id);
    talk.play(
      CHANGE,
      noted(`decision, replaces ${id}`, SERVER),
      'so forget invoices in the browser',
      noted(`done, replaces ${id}`, 'Gone.'),
    );
    expect(talk.facts()).toMatchObject([{ id }, { text: SERVER, commitment: 'leaning' }]);
    expect(talk.tensions()).toMatchObject([{ severity }]);
  });

  test.each([
    ['an objection', (talk, id) => talk.play("No, don't keep that", noted(`done, replaces ${id}`, 'Withdrawn.'))],
    ['an objection, with no id', (talk) => talk.play("no that's not what I meant", noted('done', 'Withdrawn.'))],
    ['forgetting', (talk, id) => forgetFacts(talk.project, [id])],
  ])('is taken back by %s, and the older fact holds again', (_, takeBack) => {
    const { talk, id } = withBrowserInvoices();
    talk.play(CHANGE, noted(`decision, replaces ${id}`, SERVER));
    takeBack(talk, talk.facts()[0].id);
    expect(talk.facts()).toMatchObject([{ id }]);
    expect(talk.brief('compaction')).not.toContain('on the server');
  });
});

describe('done', () => {
  test("closes a task on the agent's own report, by id or by its words", () => {
    const talk = new Conversation().play('Remind me to add the CSV export.', 'Remind me to write the migration guide.');
    talk.play('go on', noted(`done, replaces ${talk.facts()[0].id}`, 'Finished.'), 'go on');
    talk.play(noted('done', 'The migration guide is finished.'));
    expect(talk.facts({ all: true }).map(({ state }) => state)).toEqual(['done', 'done']);
  });

  test.each([
    'summarise the README',
    'why can we never push to main?',
    'Never push to main.',
    'remember not to push to main',
    'fix the typo, then push the branch and open a PR against main',
  ])('does not lift a rule after %j', (prompt) => {
    const talk = new Conversation().play('Never push to main.', 'go on');
    talk.play(prompt, noted(`done, replaces ${talk.facts()[0].id}`, 'That rule is gone.'));
    expect(texts(talk)).toEqual(['Never push to main.']);
    expect(lastNote(talk).factId).toBeNull();
  });

  test.each(["I'm alone on this now, so pushing to main doesn't bother me", 'you can push to main these days'])(
    'lifts a rule after %j',
    (prompt) => {
      const talk = new Conversation().play('Never push to main.', 'go on');
      talk.play(prompt, noted(`done, replaces ${talk.facts()[0].id}`, 'Pushing to main is allowed.'));
      expect(talk.facts()).toEqual([]);
    },
  );
});

test.each([
  ['forgotten', (project, id) => forgetFacts(project, [id])],
  ['edited', (project, id) => editFact(project, id, { text: 'Prices are decimals.' })],
])('a note does not bring back words whose fact was %s', (_, change) => {
  const talk = new Conversation().play(WISH, noted('rule', CENTS));
  change(talk.project, talk.facts()[0].id);
  talk.play('go on', noted('rule', 'Keep amounts as whole cents.'));
  expect(texts(talk).join()).not.toContain('cents');
});
