import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseDueDate } from '../../src/facts/extract/due-date';
import { extractFromTurn } from '../../src/facts/extract/extract';
import { Conversation } from '../support/conversation';

const FRIDAY_NOON = new Date(2030, 0, 4, 12).toISOString();
const read = (text, fields = {}) =>
  extractFromTurn({ text, at: FRIDAY_NOON, isAnswer: false, agentSaid: undefined, ...fields });

describe("each kind's own fields", () => {
  test.each([
    [
      "ok so we'll use Postgres instead of MongoDB because the data is relational",
      {
        kind: 'decision',
        commitment: 'leaning',
        category: 'technical',
        reason: 'the data is relational',
        alternatives: ['MongoDB'],
      },
    ],
    ["We've decided to charge per clinic.", { kind: 'decision', category: 'business' }],
    ['Never push to main.', { kind: 'constraint', strength: 'hard', category: 'operational' }],
    ["No Redis, because ops won't run it.", { kind: 'rejection', scope: 'categorical', reason: "ops won't run it" }],
    [
      'No Kafka unless we pass a million events a day.',
      { scope: 'conditional', condition: 'unless we pass a million events a day' },
    ],
    ["I'm torn between GitHub Actions and CircleCI.", { kind: 'exploration', options: ['GitHub Actions', 'CircleCI'] }],
    [
      'TODO: renew the certificate by Monday, urgent',
      { kind: 'task', state: 'pending', priority: 'high', due: '2030-01-07' },
    ],
  ])('%s', (text, fields) => {
    expect(read(text).proposals).toMatchObject([{ ...fields, quote: text }]);
  });

  test.each([
    ['In general, try to keep functions under 40 lines.', { kind: 'constraint', strength: 'soft' }],
    ['No GraphQL for now.', { kind: 'rejection', scope: 'deferred' }],
  ])('%s is no outright form, and gets them from a note', (text, fields) => {
    const talk = new Conversation().play(text);
    expect(talk.facts()).toEqual([]);
    expect(talk.play({ agent: `Noted (${fields.kind}): ${text}` }).facts()).toMatchObject([{ ...fields, quote: text }]);
  });
});

test.each([
  ['by tomorrow', '2030-01-05'],
  ['before Friday', '2030-01-11'],
  ['due 2030-03-01', '2030-03-01'],
  ['due 2030-02-30', undefined],
  ['by March 3rd', '2030-03-03'],
  ['by the 2nd of January', '2031-01-02'],
  ['by hand', undefined],
  ['Deploy on Monday', '2030-01-07'],
  ['Renew it by 3 Sept 2031, please', '2031-09-03'],
  ['Call the bank the day after tomorrow', '2030-01-06'],
  ['Fix links on 3 marketing pages', undefined],
  ['Add tests on 2 decorators', undefined],
  ['Cut the bundle by 10 separate imports', undefined],
  ['Turn on Monday reports', undefined],
  ['Skip backups on Sundays', undefined],
  ['Fix the job that fails on Monday', undefined],
  ['Archive rows created before 2031-01-01', undefined],
  ["Show tomorrow's bookings", undefined],
  ['Rename the "due tomorrow" tab', undefined],
  ['by February 30', undefined],
])('the deadline in "%s" is %s', (text, expected) => {
  expect(parseDueDate(text, FRIDAY_NOON)).toBe(expected);
});

describe("answers through the agent's question tool", () => {
  const answer = (agentSaid, text) =>
    read(text, { agentSaid, isAnswer: true }).proposals.map((proposal) => proposal.text);

  test('carry their question', () => {
    expect(answer('Which database should we use?', 'PostgreSQL (Recommended)')).toEqual([
      'PostgreSQL (asked: Which database should we use?)',
    ]);
  });

  test('give nothing when they only steer the session', () => {
    expect(answer('How would you like me to proceed?', 'Analysis only')).toEqual([]);
  });
});

test('a brief that is pasted back gives nothing', () => {
  const brief = new Conversation().play("We'll use Postgres.", 'Never push to main.').brief('compaction');
  expect(read(`is this right?\n${brief}`).proposals).toEqual([]);
  expect(read(brief.split('\n').slice(3, 8).join('\n')).proposals).toEqual([]);
});

test('a rule after a long paste is found', () => {
  const log = '2030-01-04T10:00:00 INFO you must always retry\n'.repeat(3000);
  expect(read(`${log}Never log card numbers.`).proposals).toMatchObject([{ text: 'Never log card numbers.' }]);
});

describe('any text', () => {
  const piece = fc.constantFrom(
    ...[
      "we'll use",
      'never',
      'no',
      "don't",
      'Redis',
      'for',
      'instead of',
      'because',
      'must',
      'option 2',
      'yes',
      'later',
      '1.',
      '-',
    ],
    ...[
      '```',
      '"',
      '`',
      ',',
      '.',
      '?',
      ':',
      '(',
      '\n',
      '\r\n',
      '<private>',
      '<a>',
      '不要用',
      'ではなく',
      '😀',
      '10 MB',
      'switch from',
      'to',
    ],
  );
  const text = fc
    .array(fc.oneof({ weight: 6, arbitrary: piece }, fc.string({ unit: 'binary', maxLength: 6 })), {
      maxLength: 40,
      size: 'max',
    })
    .map((pieces) => pieces.join(' '));

  test('gives only verbatim quotes and one-line texts', () => {
    fc.assert(
      fc.property(text, text, fc.boolean(), (said, agentSaid, isAnswer) => {
        for (const { quote, text } of read(said, { agentSaid, isAnswer }).proposals) {
          expect(said).toContain(quote);
          expect(text).toMatch(/^[^\n\r]+$/);
        }
      }),
      { seed: 2, numRuns: 1500 },
    );
  });

  test('can be stored, reminded of and briefed', () => {
    fc.assert(
      fc.property(fc.array(text, { maxLength: 8 }), (turns) => {
        expect(new Conversation().play(...turns).brief('compaction').length).toBeLessThanOrEqual(9000);
      }),
      { seed: 3, numRuns: 150 },
    );
  });

  // At this length anything quadratic would run far past the test's time limit.
  test.each([
    ' ',
    '\n',
    'a',
    'a ',
    '"',
    '“',
    '`',
    '.',
    '. ',
    '1) ',
    ',',
    'no, ',
    'never ',
    "we'll use X, ",
    '<a ',
    '-',
    'a/',
    'ok ',
    '用',
    '?',
    'a:\n',
    '(',
    '1',
  ])('of 200,000 characters of %j is read to its end', (unit) => {
    const flood = unit.repeat(200_000 / unit.length);
    const talk = new Conversation().play(
      { agent: flood },
      'yes',
      flood,
      `${flood}\n\n`.slice(-190_000),
      'Never push to main.',
    );
    expect(talk.brief('compaction')).toContain('Never push to main.');
  });
});
