import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readProvenance } from '../../src/features/browse/read';
import { approveFact, lockDecision, rememberFact } from '../../src/features/edit/by-user';
import { rebuildFacts } from '../../src/features/rebuild/rebuild';
import { Conversation } from '../support/conversation';

const after = (...turns) => new Conversation().play(...turns);
const texts = (talk) => talk.facts().map(({ text }) => text);

describe('repeats', () => {
  test('strengthen the fact and add none', () => {
    const talk = after('Always use pnpm in this repo.', 'always use pnpm!');
    expect(talk.facts()).toMatchObject([{ text: 'Always use pnpm in this repo.', mentions: 2 }]);
  });

  test('bring the reason that the fact lacked', () => {
    const [fact] = after('No Redis in this project.', "No Redis, ops won't run it.").facts();
    expect(fact).toMatchObject({ reason: "ops won't run it", text: expect.stringContaining("ops won't run it") });
  });
});

describe('changes of mind', () => {
  test('link the old fact to the new one', () => {
    const talk = after("We'll use Stripe for payments.", "Actually, let's use Paddle instead.");
    const [old, current] = talk.facts({ all: true });
    expect(old).toMatchObject({ status: 'superseded', supersededBy: current.id });
    expect(current.text).toBe("Let's use Paddle for payments instead.");
    expect(readProvenance(talk.project, current.id).replaces.map(({ id }) => id)).toEqual([old.id]);
  });

  test('keep the part of a choice that was not changed', () => {
    const talk = after('Definitely Vue and TypeScript on the frontend', "Let's switch from Vue to Svelte.");
    expect(texts(talk)).toEqual(["Let's switch from Vue to Svelte.", 'Definitely TypeScript on the frontend']);
  });

  test('put a bare new number into the old rule', () => {
    expect(texts(after('Sessions must expire after 30 minutes.', 'make that 45'))).toEqual([
      'Sessions must expire after 45 minutes.',
    ]);
  });

  test('leave a tool chosen for one purpose when it is refused for another', () => {
    expect(after("We'll use Redis for caching.", "We won't use Redis for sessions.").facts()).toHaveLength(2);
  });

  test('can take back what was just said, or lift a rule', () => {
    expect(texts(after('Never use default exports.', 'scratch that'))).toEqual([]);
    expect(texts(after('No Redis in this project.', 'fix the header', 'Redis is fine now.'))).not.toContain(
      'No Redis in this project.',
    );
  });

  test('are not made by words of another session that are older than the fact', () => {
    const talk = after("We'll use Paddle for payments.");
    talk.clock -= 3_600_000;
    talk.sessionId = 'an earlier session';
    talk.say("We'll use Stripe for payments.");
    expect(texts(talk)).toEqual(["We'll use Paddle for payments."]);
  });
});

describe('tensions', () => {
  test('arise when it is unclear which choice holds', () => {
    const talk = after("We'll use Postgres.", "We'll use MongoDB.");
    expect(talk.facts()).toHaveLength(2);
    expect(talk.tensions()).toMatchObject([{ severity: 'significant', status: 'active' }]);
    expect(talk.brief('compaction')).toMatch(/Tensions.*\n- Tension \w+, significant: "We'll use Postgres\."/);
  });

  test('arise when a passing choice goes against a hard rule', () => {
    const talk = after('Never use class components.', "Let's use class components for the editor.");
    expect(talk.tensions()).toMatchObject([{ severity: 'significant' }]);
  });

  test('end when a later turn retires one side', () => {
    expect(after("We'll use Postgres.", "We'll use MongoDB.", "We're not using Postgres anymore.").tensions()).toEqual(
      [],
    );
  });

  test('protect a decided decision, unless it is plainly reversed', () => {
    const talk = after("We'll use Postgres for the database.");
    approveFact(talk.project, 'postgres');
    talk.say("Let's use MySQL for the database.");
    expect(talk.facts()[0]).toMatchObject({ commitment: 'decided', status: 'active' });
    expect(talk.tensions()).toMatchObject([{ severity: 'significant' }]);
    talk.say("I changed my mind, we're switching from Postgres to MySQL.");
    expect(talk.facts()).toMatchObject([{ commitment: 'leaning', text: expect.stringContaining('MySQL') }]);
  });

  test('protect a locked decision even from a plain reversal', () => {
    const talk = after("We'll use Postgres for the database.");
    lockDecision(talk.project, 'postgres');
    talk.say("Actually, drop Postgres. We're going with MySQL.");
    expect(talk.facts()[0]).toMatchObject({ commitment: 'locked', status: 'active' });
    expect(talk.tensions().map(({ severity }) => severity)).toContain('blocking');
  });
});

describe('commitment', () => {
  test('a noted preference turns an open question into a leaning decision', () => {
    const talk = after("I'm torn between Clerk and Auth0 for login.", 'I prefer Clerk.');
    expect(talk.facts()).toMatchObject([{ kind: 'exploration' }]);
    talk.play({ agent: 'Noted (decision): Use Clerk for login.' });
    expect(talk.facts()).toMatchObject([{ kind: 'decision', commitment: 'leaning', text: 'Use Clerk for login.' }]);
  });

  test('a noted preference moves an exploring decision to leaning', () => {
    const talk = new Conversation();
    rememberFact(talk.project, 'Maybe use Clerk for login', { kind: 'decision' });
    expect(talk.facts()[0].commitment).toBe('exploring');
    talk.play('I prefer Clerk for login.', { agent: 'Noted (decision): Use Clerk for login.' });
    expect(talk.facts()).toMatchObject([{ commitment: 'leaning' }]);
  });

  test.each(["Postgres is final, let's lock it in.", "We're definitely going with Postgres.", "That's final."])(
    '"%s" suggests an approval and gives none',
    (words) => {
      const talk = after("We'll use Postgres for the database.", words);
      expect(talk.facts()).toMatchObject([{ commitment: 'leaning' }]);
      expect(talk.last.toApprove.map(({ id }) => id)).toEqual([talk.facts()[0].id]);
    },
  );
});

describe('any conversation', () => {
  const tool = fc.constantFrom('Postgres', 'MySQL', 'Redis', 'Stripe', 'Paddle');
  const wording = fc.constantFrom(
    ...["We'll use X.", "We'll use X for the database.", 'X is final, lock it in.', 'I approve X.', 'forge approve X'],
    ...[
      'We decided on X, definitely.',
      'Drop X.',
      'No X, ever.',
      'Maybe X?',
      'Actually, use X instead.',
      'I prefer X.',
    ],
    ...[
      'scratch that',
      'yes',
      'option 1',
      'Make that 20.',
      'X is fine now.',
      'We must use X 16.',
      '/compact',
      '/clear',
    ],
  );
  const turn = fc.oneof(
    { weight: 5, arbitrary: fc.tuple(wording, tool).map(([words, name]) => words.replace('X', name)) },
    tool.map((name) => ({ agent: `1. ${name}\n2. SQLite\nShall we use ${name} and mark it as decided?` })),
  );
  const turns = fc.array(turn, { maxLength: 14, size: 'max' });
  const settings = { seed: 1, numRuns: 150 };

  test('reaches no decided decision', () => {
    fc.assert(
      fc.property(turns, (said) => {
        const commitments = after(...said)
          .facts({ all: true })
          .map(({ commitment }) => commitment);
        expect(commitments.filter((commitment) => ['decided', 'locked'].includes(commitment))).toEqual([]);
      }),
      settings,
    );
  });

  test('leaves a locked decision exactly as it was', () => {
    fc.assert(
      fc.property(turns, (said) => {
        const talk = after("We'll use Postgres 15 for the database.");
        const [{ fact }] = lockDecision(talk.project, 'postgres').facts;
        expect(talk.play(...said).facts()[0]).toEqual(fact);
      }),
      settings,
    );
  });

  test('gives the same facts and tensions after a rebuild', () => {
    fc.assert(
      fc.property(turns, (said) => {
        const talk = after(...said);
        const before = [talk.facts({ all: true }), talk.tensions()];
        rebuildFacts(talk.project);
        expect([talk.facts({ all: true }), talk.tensions()]).toEqual(before);
      }),
      settings,
    );
  });
});
