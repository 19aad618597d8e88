import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyReview, openReviewBatch } from '../../../src/features/review/backlog';
import { Conversation } from '../../support/conversation';
import { databaseFile } from '../../support/faults.mjs';
import { CHECKOUT, Session } from '../../support/host.mjs';
import { overStdio } from '../../support/mcp.mjs';
import { scratchProject } from '../../support/scratch.mjs';

const WISH = 'the float thing bit us again, I would rather we kept amounts as whole cents';
const NOTE = 'Noted (rule): Amounts are kept as whole cents.';

function withBacklog() {
  const project = scratchProject();
  for (const prompt of ['run the tests', WISH]) project.forge('turn', prompt);
  return project;
}

test('batches come likeliest first, stay open until applied, and cover every prompt once', () => {
  const errands = Array.from({ length: 90 }, (_, index) => `run test number ${index} again`);
  const { project } = new Conversation().play(WISH, ...errands);
  const first = openReviewBatch(project);
  expect(first.prompts[0].text).toBe(WISH);
  expect(openReviewBatch(project)).toEqual(first);
  const seen = [];
  for (let batch = first; batch.prompts.length > 0; batch = openReviewBatch(project)) {
    seen.push(...batch.prompts.map(({ text }) => text));
    applyReview(project, 'none');
    expect(applyReview(project, 'none').closed).toBe(0);
  }
  expect(seen.sort()).toEqual([WISH, ...errands].sort());
});

test("the user's later words win, in whatever order the notes come", () => {
  const talk = new Conversation().play('stripe seems fine for payments', 'paddle would be better for payments');
  openReviewBatch(talk.project);
  applyReview(talk.project, 'Noted (decision): Use Paddle for payments.\nNoted (decision): Use Stripe for payments.');
  expect(talk.facts().map(({ text }) => text)).toEqual(['Use Paddle for payments.']);
  expect(talk.brief('compaction')).not.toMatch(/stripe/i);
});

describe('forge review', () => {
  test('prints a batch, checks its notes, and one undo takes them back', () => {
    const project = withBacklog();
    expect(project.forge('review')).toMatch(/Noted \(rule\)[\s\S]*whole cents"/);
    const input = `\`\`\`\n${NOTE}\nNoted (rule): Deploy on Fridays.\n\`\`\``;
    expect(project.run(['review', '--apply', '-'], { input }).stdout).toMatch(
      /^kept .*\nForge refused.*\nClosed a batch of 2/,
    );
    expect(project.facts()).toMatchObject([{ quote: WISH, source: { speaker: 'user' } }]);
    expect(project.forge('review', '--json').trim()).toBe('[]');
    project.forge('undo');
    expect(project.facts()).toEqual([]);
  });

  test.each([
    ['UTF-16', Buffer.from(`\uFEFF${NOTE}\r\n`, 'utf16le')],
    ['a BOM and CR', `\uFEFFHere they are:\r${NOTE}\r`],
  ])('reads a file saved with %s', (_, content) => {
    const project = withBacklog();
    writeFileSync(join(project.dir, 'notes.txt'), content);
    project.forge('review', '--apply', 'notes.txt');
    expect(project.facts()).toHaveLength(1);
  });

  test.each([
    [`${NOTE}\nNoted (wish): Cents.`, /line 2 is not a note/],
    ['rule: Amounts are kept as whole cents.', /line 1 is not a note/],
    ['x'.repeat(200_000), /longer than/],
  ])('refuses bad input, and leaves the batch open', (input, message) => {
    const project = withBacklog();
    const batch = project.forge('review');
    expect(project.run(['review', '--apply', '-'], { input })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
    expect([project.forge('review'), project.facts()]).toEqual([batch, []]);
  });
});

test('forge_review does the same', async () => {
  const { call } = await overStdio(withBacklog());
  expect(await call('review')).toMatchObject({ remaining: 2, batch: expect.stringContaining(WISH) });
  // An empty string is no answer, so the batch stays open.
  expect(await call('review', { notes: '' })).toMatchObject({ remaining: 2, batch: expect.stringContaining(WISH) });
  expect(await call('review', { notes: NOTE })).toMatchObject({ kept: [{}], refused: [], remaining: 0, batch: null });
});

describe('the /forge skill', () => {
  const skillOf = (project) => join(project.dir, '.claude', 'skills', 'forge', 'SKILL.md');

  test('comes with init and goes with uninstall', () => {
    const project = scratchProject();
    expect(readFileSync(skillOf(project), 'utf8')).toContain('forge_review');
    project.forge('uninstall', '--yes');
    expect(existsSync(join(project.dir, '.claude'))).toBe(false);
  });

  test("never takes the place of somebody else's", () => {
    const project = scratchProject({ init: false });
    mkdirSync(dirname(skillOf(project)), { recursive: true });
    writeFileSync(skillOf(project), 'Build contracts with Foundry.');
    expect(project.forge('init')).toContain('another skill is named forge');
    project.forge('uninstall', '--yes');
    expect(readFileSync(skillOf(project), 'utf8')).toBe('Build contracts with Foundry.');
  });
});

describe("format 2's guesses", () => {
  function withGuesses() {
    const project = scratchProject();
    copyFileSync(join(CHECKOUT, 'test', 'fixtures', 'guesses', 'forge.db'), databaseFile(project));
    return project;
  }
  const guesses = (project) => project.facts().filter(({ guess }) => guess);
  const guessAbout = (project, word) => guesses(project).find(({ text }) => text.includes(word));

  test('are those that the user never entered, edited or approved, and that have no outright form', () => {
    const project = withGuesses();
    expect(guesses(project).map(({ text }) => text)).toEqual([
      expect.stringContaining('sidebar'),
      expect.stringContaining('cents'),
      expect.stringContaining('vendor/'),
    ]);
    expect(project.facts()).toHaveLength(8);
    expect(project.forge('list').match(/guess/g)).toHaveLength(3);
  });

  test('are out of briefs, reminders and the guard, and the user is told once', async () => {
    const project = withGuesses();
    const session = new Session(project);
    const start = () => JSON.parse(project.run(['recall'], { input: session.payload('SessionStart') }).stdout);
    const { systemMessage, hookSpecificOutput } = start();
    expect(systemMessage).toContain('3 facts that an earlier version only guessed');
    for (const { id, guess } of project.facts()) expect(hookSpecificOutput.additionalContext.includes(id)).toBe(!guess);
    expect(start().systemMessage).not.toContain('guessed');
    expect(await session.say('edit vendor/left-pad.js')).not.toContain('vendor');

    const edit = session.payload('PreToolUse', { tool_name: 'Edit', tool_input: { file_path: 'vendor/left-pad.js' } });
    expect(project.run(['guard'], { input: edit }).stdout).toBe('');
    project.forge('approve', guessAbout(project, 'vendor/').id);
    expect(project.run(['guard'], { input: edit }).stdout).toContain('"ask"');
  });

  test('are confirmed by a review, or by being entered again', () => {
    const project = withGuesses();
    const { id } = guessAbout(project, 'cents');
    project.forge('review');
    project.run(['review', '--apply', '-'], { input: NOTE });
    project.forge('remember', guessAbout(project, 'sidebar').text);
    project.forge('rebuild');
    expect(guesses(project)).toHaveLength(1);
    expect(project.facts()).toHaveLength(8);
    expect(project.forge('brief')).toContain(`- Amounts are kept as whole cents. [${id}]`);
  });
});
