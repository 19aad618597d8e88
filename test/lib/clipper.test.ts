import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonClipper, MAX_DOCUMENT_BYTES, MAX_STRING_BYTES } from '../../src/lib/files/clipper';

function filled(json, chunkBytes, clipper = new JsonClipper()) {
  const bytes = Buffer.from(json);
  for (let at = 0; at < bytes.length; at += chunkBytes) clipper.push(bytes.subarray(at, at + chunkBytes));
  return clipper;
}

test('passes an ordinary document through, however it is split, and knows where it ends', () => {
  const awkward = fc.string({ unit: fc.constantFrom('\\', '"', '{', '}', '\n', 'é', '😀', 'a') });
  const clipper = new JsonClipper();
  const document = fc.dictionary(awkward, fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 })));
  const property = fc.property(document, fc.integer({ min: 1, max: 9 }), (value, chunkBytes) => {
    const json = JSON.stringify(value);
    expect(filled(json.slice(0, -1), chunkBytes, clipper).finished).toBe(false);
    expect(filled('}\n{', chunkBytes, clipper).finished).toBe(true);
    expect(clipper.take()).toBe(json);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each(['\\', '"', '\u0001', '\\u', '😀'])('a cut at any byte of %j leaves valid JSON and later fields', (unit) => {
  for (let shift = 0; shift < 8; shift++) {
    const long = 'a'.repeat(MAX_STRING_BYTES - 20 + shift) + unit.repeat(40);
    const clipped = JSON.parse(filled(JSON.stringify({ long, after: 'kept' }), 65_536).take());
    expect(clipped.after).toBe('kept');
    expect(clipped.long.length).toBeLessThan(long.length);
    expect(long.startsWith(clipped.long.replace(/\uFFFD$/, ''))).toBe(true);
  }
});

test('keeps the words that follow many large images', () => {
  const json = JSON.stringify({ images: Array(6).fill('A'.repeat(2_000_000)), text: 'Look at these.' });
  expect(JSON.parse(filled(json, 65_536).take()).text).toBe('Look at these.');
});

test('gives up on a document that is too large even so, and reads the next', () => {
  const clipper = filled(`{"numbers":[${'1,'.repeat(MAX_DOCUMENT_BYTES / 2)}1]}`, 65_536);
  expect(clipper.take()).toBeUndefined();
  expect(filled('{"a":1}', 3, clipper).take()).toBe('{"a":1}');
});
