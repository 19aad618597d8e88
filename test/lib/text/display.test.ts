// biome-ignore-all lint/suspicious/noControlCharactersInRegex: the tests look for control characters
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toOneLine, toTerminalSafeJson } from '../../../src/lib/text/controls';
import { shorten, takeEnd, takeStart } from '../../../src/lib/text/display';

const ACTIVE = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/;
const hostile = fc.string({ unit: fc.constantFrom(...'\x1b[]0;m\x07\x9b\x85\r\n\v\f\t\0\x7f\u2028\u202e\u2066 #a😀') });
const SEEDED = { seed: 4, numRuns: 1000 };

test('toOneLine keeps the words and drops the codes', () => {
  expect(toOneLine(' a\x1b[31m red\x1b[0m\n\n## b\x1b]0;title\x07  c ')).toBe('a red ## b c');
  fc.assert(
    fc.property(hostile, (text) => !ACTIVE.test(toOneLine(text))),
    SEEDED,
  );
});

test('toTerminalSafeJson holds no active character, and parses back to the same value', () => {
  fc.assert(
    fc.property(
      hostile,
      (text) => !ACTIVE.test(toTerminalSafeJson(text)) && JSON.parse(toTerminalSafeJson(text)) === text,
    ),
    SEEDED,
  );
});

test('shorten keeps to its limit, and never splits a character', () => {
  const property = fc.property(hostile, fc.integer({ min: 1, max: 12 }), (text, limit) => {
    const short = shorten(text, limit);
    return short.length <= limit && short.isWellFormed();
  });
  fc.assert(property, SEEDED);
});

test('a cut falls between the characters that a person sees', () => {
  const characters = fc.array(fc.constantFrom('a', '😀', '👩‍👩‍👧', '🇩🇪', '👍🏽', 'e\u0301', 'น้ำ', '𠮷', '1️⃣'), {
    minLength: 1,
  });
  fc.assert(
    fc.property(characters, fc.integer({ min: 1, max: 30 }), (parts, limit) => {
      const text = parts.join('');
      const starts = ['', ...parts.map((_, index) => parts.slice(0, index + 1).join(''))];
      expect(takeStart(text, limit)).toBe(starts.findLast(({ length }) => length <= limit));
      expect(takeEnd(text, limit)).toBe(text.slice(starts.find(({ length }) => text.length - length <= limit).length));
      expect(starts).toContain(shorten(text, limit).replace('…', ''));
    }),
    SEEDED,
  );
});
