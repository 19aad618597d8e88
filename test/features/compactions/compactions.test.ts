import { expect, test } from 'vitest';
import { extractFromTurn } from '../../../src/facts/extract/extract';
import { createSummaryMatcher } from '../../../src/features/compactions/summary-match';
import { scratchProject, startedSession } from '../../support/scratch.mjs';
import { imported, pastSession, summarised } from '../../support/transcripts.mjs';

const DECISION = "We'll use Postgres for the database.";
const RULE = 'Never edit files under generated/.';

function compactionsOf(project) {
  const texts = (facts) => facts.map(({ text }) => text);
  return JSON.parse(project.forge('compactions', '--json')).map(({ live, summarised, kept, dropped, restored }) => ({
    live,
    summarised,
    kept: texts(kept),
    dropped: texts(dropped),
    restored: texts(restored).sort(),
  }));
}

test('a live compaction shows what its summary kept and dropped, and what the brief restored', async () => {
  const session = await startedSession();
  const { project } = session;
  project.forge('remember', 'No Redis in this project.');
  await session.say(DECISION);
  await session.say(RULE);
  await session.compact('The database will be PostgreSQL.');
  await session.say('Actually, switch to MySQL for the database instead.');
  const [, , mysql] = project.facts().map(({ text }) => text);
  await session.compact();
  await session.end();

  const common = { live: true, summarised: true };
  const expected = [
    { ...common, kept: [DECISION], dropped: [RULE], restored: [RULE, 'No Redis in this project.', DECISION] },
    { ...common, kept: [], dropped: [RULE, mysql], restored: [RULE, 'No Redis in this project.', mysql] },
  ];
  expect(compactionsOf(project)).toEqual(expected);
  imported(project);
  expect(compactionsOf(project)).toEqual(expected);
  const text = project.forge('compactions');
  expect(text).toContain('The summary kept 1 of 2 facts and dropped 1. Forge restored 3 facts, 1 of the dropped');
  expect(text).toMatch(/dropped, restored {2}\w{5} {2}Never edit/);
  expect(JSON.parse(project.forge('compactions', '--json', '-n', '1'))).toHaveLength(1);
});

test('an imported compaction restored nothing, and counts only what was said before it', () => {
  const project = scratchProject();
  pastSession(project, [DECISION, summarised('Chose Postgres as the database.'), RULE, summarised('Invoices.')]);
  pastSession(project, ['No Redis in this project.']);
  expect(imported(project).compactions).toBe(2);
  const common = { live: false, summarised: true, restored: [] };
  expect(compactionsOf(project)).toEqual([
    { ...common, kept: [DECISION], dropped: [] },
    { ...common, kept: [], dropped: [DECISION, RULE] },
  ]);
  project.forge('forget', project.facts().find(({ text }) => text === RULE).id);
  expect(project.forge('compactions')).not.toContain('generated');
});

test("a summary that no hook saw is read from the transcript; a subagent's compaction is not the session's", async () => {
  const session = await startedSession();
  await session.say(RULE);
  await session.fire('SessionStart', { source: 'compact', agent_id: 'a1' });
  await session.start('compact');
  const restored = { live: true, kept: [], restored: [RULE] };
  expect(compactionsOf(session.project)).toEqual([{ ...restored, summarised: false, dropped: [] }]);
  session.write(summarised('Invoices.'));
  await session.end();
  expect(compactionsOf(session.project)).toEqual([{ ...restored, summarised: true, dropped: [RULE] }]);
});

test.each([
  [DECISION, 'Key decisions:\n- Database: PostgreSQL', true],
  [DECISION, 'The database schema has three tables.', false],
  [RULE, 'The user said not to touch anything in `generated/`.', true],
  [RULE, 'Files edited: generated/api.ts', false],
  ['No Redis in this project, because nobody can run it.', 'Redis was ruled out.', true],
  ['No Redis in this project.', 'Set up the Redis cache.', false],
  ['Uploads must stay under 20 MB.', 'Uploads have to stay under 20 MB.', true],
  ['Uploads must stay under 20 MB.', 'Uploads have to stay under 50 MB.', false],
  ['Use Stripe for subscription payments.', 'Stripe docs read.\nA.\nB.\nC.\nSubscription payments are next.', false],
  ['不要使用 Redis。', '用户决定不要使用 Redis。', true],
])('%j in the summary %j: %s', (text, summary, isKept) => {
  const [fact] = extractFromTurn({ text, at: '2025-01-01T00:00:00.000Z', isAnswer: false }).proposals;
  expect(createSummaryMatcher()(summary)(fact)).toBe(isKept);
});
