import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findOpenQuestion, readIntent, saysWorkIsLeft } from '../../../src/features/recall/work/wording';
import { Conversation } from '../../support/conversation';
import { git } from '../../support/files.mjs';
import { Session } from '../../support/host.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';

const REQUEST = 'Add a CSV export for invoices, for admins only.';
const REPORT = 'Step 3 is half done, the admin check is not wired. With no rows, 204 or an empty CSV?';
const TYPO = ['Fix the typo in the README title.', { agent: 'Fixed the typo.' }];

/** The part of the next session's brief that says where the work stands. */
const standAfter = (...turns) =>
  /## Where the work stands[\s\S]*?(?=\n\n)/.exec(new Conversation().play(...turns).clear())?.[0] ?? '';
const afterReport = (...turns) => standAfter(REQUEST, { agent: REPORT }, ...turns);

describe('a new session', () => {
  test('gets the request, the report and the open question', () => {
    expect(afterReport().split('\n').slice(1)).toEqual([
      `- Last request: "${REQUEST}"`,
      `- The agent's last report, in its own words: "${REPORT}"`,
      '- The agent asked, and the user has not answered: "With no rows, 204 or an empty CSV?"',
    ]);
  });

  test('gets the real request behind "ok continue"', () => {
    const stand = afterReport('ok continue', { agent: 'The check is wired. Next: the download button.' });
    expect(stand).toContain(`"${REQUEST}" and then "ok continue"`);
    expect(stand).toContain('Next: the download button.');
    expect(stand).not.toMatch(/half done|has not answered/);
  });

  test.each([
    ['a goodbye', ["thanks, that's all for today", { agent: 'You are welcome!' }]],
    [
      'a question',
      ['/clear', 'What does git rebase --onto do?', { agent: 'It moves commits. Next, push. Want more?' }],
    ],
    [
      'a "yes" to an aside',
      ['/clear', 'What is a monad?', { agent: 'A box. More?' }, 'yes', { agent: 'It is done so.' }],
    ],
    ['a thank-you', ['thanks, stopping here', { agent: 'See you.' }]],
    ['a small job', ['/clear', ...TYPO]],
    ['several short sessions', Array.from({ length: 5 }, () => ['/clear', ...TYPO]).flat()],
    ['a commit', ['commit this', { agent: 'Committed as 4f2a9c1.' }]],
    ['a rule', ['Never push to main.', { agent: 'Understood.\nNoted (rule): Never push to main.' }]],
    ['an interrupted prompt', ['/clear', 'go on']],
  ])('still gets them after %s', (_, turns) => {
    const stand = afterReport(...turns);
    expect(stand).toContain(`- Last request: "${REQUEST}"\n- The agent's last report, in its own words: "${REPORT}"`);
    expect(stand).toContain('has not answered');
  });

  test('hears of a small job since then', () => {
    expect(afterReport('/clear', ...TYPO)).toContain(
      `Since then, the user: "${TYPO[0]}", and the agent: "Fixed the typo."`,
    );
  });

  test.each([
    ['"go on"', ['/clear', 'go on', { agent: 'All steps are done, and nothing is left to do.' }]],
    ['an answer', ['/clear', '204', { agent: 'All steps are done.' }]],
    ['other words', ['/clear', 'Wire the admin guard into the invoices route.', { agent: 'All steps are done.' }]],
  ])('does not get a report that %s has overtaken', (_, turns) => {
    const stand = afterReport(...turns);
    expect(stand).toContain('All steps are done');
    expect(stand).not.toMatch(/half done|has not answered/);
  });

  test('gets an answer that the agent only acknowledged', () => {
    const stand = afterReport('204 please', { agent: 'Understood.' });
    expect(stand).toMatch(/half done.*\n- Since then, the user: "204 please"/);
    expect(stand).not.toContain('has not answered');
  });

  test('gets newer unfinished work first, and a line on the older', () => {
    const stand = afterReport('/clear', 'Move the mailer to a queue.', { agent: 'The worker runs. Retries remain.' });
    expect(stand).toMatch(
      /Last request: "Move the mailer.*\n.*Retries remain.*\n- Left unfinished before that.*CSV export/,
    );
  });

  test('gets the end of a long report, without its notes or what has since been replaced', () => {
    const long = `${'I read a file. '.repeat(300)}Cards go through Stripe. Receipts remain.\nNoted (task): Send receipts.`;
    const talk = new Conversation().play("We'll use Stripe for payments.", 'Build the checkout.', { agent: long });
    const [, report] = /own words: "(.*)"/.exec(talk.play("Let's use Paddle for payments instead.").clear());
    expect(report).toMatch(/^… I read a file.* … Receipts remain\.$/);
    expect(report.length).toBeLessThanOrEqual(1500);
  });

  test('keeps that work through a compaction, if it was only told to go on', () => {
    const talk = new Conversation().play(REQUEST, { agent: REPORT }, '/clear', 'go on');
    expect(talk.brief('compaction')).toContain(REPORT);
  });

  test("gets a killed session's work once that has been idle for a while", () => {
    const talk = new Conversation();
    talk.clock -= 15 * 60_000;
    talk.play(REQUEST, { agent: REPORT }).sessionId = 'another';
    expect(talk.brief('start')).toMatch(/16 minutes ago, in a session that may still be open\)\n.*\n.*half done/);
  });
});

test.each([
  ['OK, go ahead.', 'go-on'],
  ['continue where we left off', 'go-on'],
  ['继续', 'go-on'],
  ['Great, thanks!', 'courtesy'],
  ['why is the build slow', 'question'],
  ['Can you add a retry?', 'request'],
  ['go on with the mailer instead', 'request'],
])('"%s" is a %s', (prompt, intent) => expect(readIntent(prompt)).toBe(intent));

test.each([
  ["I haven't touched the tests yet.", true],
  ['- [x] route\n- [ ] guard', true],
  ['Two tests are still failing.', true],
  ['Done. No work remains.', false],
  ['The next page now loads lazily.', false],
])('work is left after "%s": %s', (reply, isLeft) => expect(saysWorkIsLeft(reply)).toBe(isLeft));

test.each([
  ['Done. **Which queue?**\n1. SQS\n2. pg-boss', 'Which queue?'],
  ['Done. Anything else?', undefined],
  ['Done.\n```ts\nlet a: b?\n```', undefined],
])('the open question of %j', (reply, question) => expect(findOpenQuestion(reply)).toBe(question));

describe('branches', () => {
  function projectOn(branch) {
    const project = scratchProject();
    git(project, 'checkout', '-qb', 'main');
    git(project, 'commit', '-q', '--allow-empty', '-m', 'Start');
    git(project, 'checkout', '-qb', branch);
    return project;
  }
  const start = (project) => new Session(project).start();

  test('work follows the branch that a turn ended on, and another branch gets a line', async () => {
    const project = projectOn('mailer');
    const session = await startedSession(project);
    await session.say(
      'Move the mailer to a queue. On this branch only: skip the linter. TODO: add retries to the mailer',
    );
    await session.reply('The worker runs. Backoff remains.');
    await session.say(REQUEST);
    git(project, 'checkout', '-qb', 'csv');
    await session.reply(REPORT);
    await session.end();

    const onCsv = await start(project);
    expect(onCsv).toMatch(/stands on csv.*\n- Last request: "Add a CSV.*\n.*half done/);
    expect(onCsv).toMatch(/other branches.*\n- mailer, .* ago: "Move the mailer/);
    expect(onCsv).not.toMatch(/Backoff|linter|Pending tasks|earlier sessions/);

    const copy = projectOn('mailer');
    writeFileSync(join(copy.scratch, 'export.jsonl'), project.forge('export'));
    copy.forge('import', join(copy.scratch, 'export.jsonl'));
    const onMailer = await start(copy);
    expect(onMailer).toMatch(/Pending tasks[\s\S]*Backoff remains/);
    expect(onMailer).not.toContain('half done');
  });

  test('a renamed branch keeps its work, and a new one of the old name does not get it', async () => {
    const project = projectOn('csv');
    const session = await startedSession(project);
    await session.say(`${REQUEST} TODO: document the columns`);
    await session.reply(REPORT);
    await session.end();
    git(project, 'branch', '-m', 'feature/export');
    git(project, 'checkout', '-qb', 'csv');
    expect(project.facts()).toMatchObject([{ branch: 'feature/export' }]);
    expect(await start(project)).not.toContain('half done');
    git(project, 'checkout', '-q', 'feature/export');
    expect(await start(project)).toContain(REPORT);
    expect(project.forge('undo')).toContain('columns');
  });

  test("an approved plan comes with its file, which is stored without the home folder's path", async () => {
    const project = projectOn('csv');
    const session = await startedSession(project);
    await session.say(REQUEST);
    const plan = `# Export\n${'1. Write a part of it.\n'.repeat(40)}2. Add the button.`;
    const toolUseResult = { plan, filePath: join(project.home, '.claude/plans/export.md') };
    session.write({
      type: 'user',
      message: { content: [{ type: 'tool_result', content: 'Approved' }] },
      toolUseResult,
    });
    await session.reply(REPORT);
    await session.end();
    expect(await start(project)).toMatch(/plan: the file "~\/.claude\/plans\/export.md"[\s\S]*2\. Add the button/);
  });
});

test.each([
  ["I've done 2 of 5 files.", true],
  ['3 of 4 tables are migrated.', true],
  ["I've done 5 of 5 files.", false],
  ['Two tests are failing.', true],
  ["I didn't get to the migration.", true],
  ['**Outstanding:** the docs.', true],
  ["The endpoint is stubbed; I'll do the UI after.", true],
  ['All done. No remaining issues.', false],
])('%j leaves work: %s', (reply, expected) => expect(saysWorkIsLeft(reply)).toBe(expected));

test.each([
  "I'm back, continue",
  'continue where you left off yesterday',
  'ok, step 4',
  "let's call it a day",
  "stop here for today, we'll continue tomorrow",
])('%j is not the last request', (prompt) => {
  expect(afterReport(prompt, { agent: 'The CSV export is half done.' })).toContain(`Last request: "${REQUEST}"`);
});
