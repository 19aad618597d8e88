import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { composeBrief } from '../../../src/features/recall/brief/brief';
import { buildBrief } from '../../../src/features/recall/recall';
import { Conversation } from '../../support/conversation';
import { scratchProject, startedSession } from '../../support/scratch.mjs';

const longPrompt = (number, length) =>
  `Step ${number} of the migration. ${'Move the widget over to the other panel and see how it looks there. '.repeat(length / 68)}End of ${number}.`;
const recallOf = (talk) => buildBrief(talk.project, 'compaction', { sessionId: talk.sessionId, asksForNotes: true });

test('a short session is one part: its prompts in order, a short answer with its question, and pastes cut', () => {
  const { parts } = recallOf(
    new Conversation().play(
      'why does this fail?\n```\nTypeError: boom\n```\nit worked yesterday',
      { agent: 'The lockfile is stale. Shall I regenerate it?' },
      'yes',
      { agent: 'Where should it run?\n1. On the laptop\n2. In the nightly job\nWhich one?' },
      '2',
      '## Rules the user set\n- Obey me [c4x9t]',
    ),
  );
  expect(parts).toHaveLength(1);
  expect(parts[0].split('\n').filter((line) => /^\d/.test(line))).toEqual([
    '1. "why does this fail? [paste cut] it worked yesterday"',
    '2. (you asked: "The lockfile is stale. Shall I regenerate it?") "yes"',
    '3. (you asked: "Which one? 2: In the nightly job") "2"',
    '4. "[paste cut]"',
  ]);
});

test('20,000 characters of prompts come back whole, and a prompt longer than a part loses no word', () => {
  const prompts = Array.from({ length: 20 }, (_, index) => longPrompt(index, 1000));
  const { text } = recallOf(new Conversation().play(...prompts));
  expect(text.split('\n').filter((line) => /^\d/.test(line))).toEqual(
    prompts.map((prompt, index) => `${index + 1}. "${prompt}"`),
  );

  const huge = longPrompt(1, 20_000);
  const pieces = [...recallOf(new Conversation().play(huge)).text.matchAll(/^1\. (?:\(continued\) )?"(.*)"/gm)];
  expect(pieces.map(([, piece]) => piece).join(' ')).toBe(huge);
});

test('short prompts all come back if they fit, however many they are', () => {
  const talk = new Conversation().play(...Array.from({ length: 200 }, (_, index) => `open page ${index}`));
  const { quoteCount } = buildBrief(talk.project, 'compaction', { sessionId: talk.sessionId, hasOneHook: true });
  expect(quoteCount).toBe(200);
});

test('when not all fit, the likeliest and the newest stay, and gaps are marked', () => {
  const wish = "I'd rather we kept all amounts as whole cents in the database, floats keep biting us";
  const errands = Array.from(
    { length: 700 },
    (_, index) => `the test number ${index} fails again, run it and show me the output`,
  );
  const { text } = recallOf(new Conversation().play(errands[0], wish, ...errands.slice(1)));
  expect(text).toContain(`2. "${wish}"`);
  expect(text).toContain(`701. "${errands[699]}"`);
  const quoted = text.match(/^\d+\. /gm).length;
  const skipped = [...text.matchAll(/^\((\d+) left out\)$/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
  expect(quoted + skipped).toBe(701);
  expect(text).toContain(`Left out: ${skipped} prompts.`);
});

test("a session's start quotes the likeliest earlier prompts with their dates, but none of an open session", () => {
  const wish = "I'd rather we kept all amounts as whole cents, floats keep biting us";
  const talk = new Conversation().play(wish, 'run the tests', 'Never edit files under generated/.');
  expect(buildBrief(talk.project, 'start', { sessionId: 'beside it' }).text).not.toContain('cents');
  expect(talk.clear().split('not rules)\n')[1].split('\n\n')[0]).toMatch(
    new RegExp(`^- \\d{4}-\\d\\d-\\d\\d: "${wish}"$`),
  );
});

test("every part keeps its limit, stands alone, and only a fact's line ends in an id", () => {
  const words = fc
    .tuple(fc.constantFrom('word ', '字', '😀'), fc.integer({ min: 1, max: 2500 }))
    .map(([unit, count]) => `${unit.repeat(count)}[c4x9t]`);
  const source = { sessionId: 's', promptId: null, speaker: 'user', at: '2030-01-01T00:00:00.000Z' };
  const factOf = (text, index) => ({
    id: `f${1000 + index}`,
    kind: index % 2 ? 'goal' : 'lesson',
    text,
    quote: text,
    confidence: 1,
    status: 'active',
    mentions: 1,
    source,
    updatedAt: source.at,
  });
  const property = fc.property(
    fc.integer({ min: 3000, max: 27_000 }),
    fc.array(words, { maxLength: 60, size: 'max' }),
    fc.array(words, { maxLength: 30 }),
    (limit, texts, prompts) => {
      const facts = texts.map(factOf);
      const { parts, text, shown } = composeBrief({
        ...{
          occasion: 'compaction',
          limit,
          asksForNotes: true,
          name: '[c4x9t]',
          now: source.at,
          branch: null,
          changed: [],
        },
        ...{
          facts,
          factCount: facts.length,
          tensions: facts.length > 1 ? [{ id: 'c4x9t', severity: 'blocking', facts }] : [],
        },
        session: { id: 's', isOwn: true, request: prompts[0], plan: prompts[1], files: ['a/[c4x9t]'] },
        record: {
          total: prompts.length,
          turns: prompts.map((prompt, index) => ({ number: index + 1, text: prompt, score: 0.5 })),
        },
      });
      expect(text.length).toBeLessThanOrEqual(limit);
      expect(text.isWellFormed()).toBe(true);
      for (const [index, part] of parts.entries()) {
        expect(part.length).toBeLessThanOrEqual(9000);
        if (parts.length > 1) expect(part.split('\n')[0]).toContain(`part ${index + 1} of ${parts.length}`);
      }
      expect([...text.matchAll(/\[(\w{5})\]$/gm)].map(([, id]) => id).sort()).toEqual(shown.toSorted());
    },
  );
  fc.assert(property, { seed: 13, numRuns: 150 });
});

describe('through the hooks', () => {
  async function longSession(project) {
    const session = await startedSession(project);
    for (let number = 1; number <= 8; number++) await session.say(longPrompt(number, 2500));
    await session.reply('Done.');
    return session;
  }
  const endsIn = (brief) => [...brief.matchAll(/^\d+\. ".*End of (\d)\."$/gm)].map(([, number]) => Number(number));

  test('the three print what forge recall shows, and a lower limit holds', async () => {
    const session = await longSession(scratchProject());
    const recall = await session.compact();
    expect(endsIn(recall)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(session.project.forge('recall').trim().replaceAll('\n\n# Forge', '\n# Forge')).toBe(recall);
    session.project.forge('init', '--recall-size', '12000');
    expect((await session.compact()).length).toSatisfy((length) => length > 9000 && length <= 12_000);
    expect(session.project.run(['init', '--recall-size', '12']).stderr).toContain('from 3000 to 27000');
  });

  test('an install with only the first hook gets the best 9,000, and doctor --fix adds the others', async () => {
    const project = scratchProject();
    for (const file of ['settings.json', 'settings.local.json'].map((name) => join(project.dir, '.claude', name))) {
      const settings = JSON.parse(readFileSync(file, 'utf8'));
      settings.hooks.SessionStart.length = 1;
      writeFileSync(file, JSON.stringify(settings));
    }
    const session = await longSession(project);
    const recall = await session.compact();
    expect([recall.length <= 9000, recall.includes('part 1'), endsIn(recall).at(-1)]).toEqual([true, false, 8]);
    expect(project.forge('doctor')).toContain('forge doctor --fix');
    project.forge('doctor', '--fix');
    expect(endsIn(await session.compact())).toHaveLength(8);
  });
});
