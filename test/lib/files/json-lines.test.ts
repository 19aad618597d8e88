import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { readAllLines, readNewLines } from '../../../src/lib/files/json-lines';
import { put } from '../../support/files.mjs';

const folder = mkdtempSync(join(tmpdir(), 'forge-lines-'));
afterAll(() => rmSync(folder, { recursive: true }));

const textsOf = (file, offset = 0) => [...readNewLines(file, offset)].map(({ text }) => text);

test('reads each line once, wherever the writer pauses', () => {
  const length = fc.oneof(fc.nat(40), fc.integer({ min: 131_060, max: 131_075 }), fc.constant(300_000));
  const line = length.map((count) => JSON.stringify({ text: 'é'.repeat(count) }));
  const lineEnd = fc.constantFrom('\n', '\r\n');
  const property = fc.property(fc.array(line, { maxLength: 4 }), lineEnd, fc.array(fc.nat()), (lines, end, pauses) => {
    const bytes = Buffer.from(lines.map((text) => text + end).join(''));
    const file = put(folder, 'growing.jsonl', '');
    const read = [];
    let [written, offset] = [0, 0];
    for (const size of [...pauses.map((at) => at % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]) {
      appendFileSync(file, bytes.subarray(written, size));
      written = size;
      for (const next of readNewLines(file, offset)) {
        if (next.text.trim()) read.push(next.text.trim());
        offset = next.end;
      }
    }
    expect(read).toEqual(lines);
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test('leaves a half-written last line, and takes a whole one that lacks its line end', () => {
  expect(textsOf(put(folder, 'half.jsonl', '{"a":1}\n{"b":'))).toEqual(['{"a":1}']);
  expect(textsOf(put(folder, 'whole.jsonl', '{"a":1}\n{"b":2}'))).toEqual(['{"a":1}', '{"b":2}']);
});

test('goes on after a line that is too large', () => {
  const file = put(folder, 'large.jsonl', `{"a":[${'1,'.repeat(2_500_000)}1]}\n{"b":2}\n`);
  expect(textsOf(file)).toEqual([undefined, '{"b":2}']);
});

test('starts again in a file that has shrunk', () => {
  expect(textsOf(put(folder, 'shrunk.jsonl', '{"a":1}\n'), 500)).toEqual(['{"a":1}']);
});

test('finds nothing in a missing file or a folder', () => {
  expect([...textsOf(join(folder, 'missing')), ...textsOf(folder)]).toEqual([]);
});

const ENCODINGS = {
  'UTF-8 with a BOM': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16 LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

test.each(Object.entries(ENCODINGS))('reads %s with any line end, and the words beside large images', (_, encode) => {
  const image = Buffer.alloc(4e6, 'image').toString('base64');
  const rows = [{ text: 'café 😀 ਊ' }, { images: [image, image], text: 'Like this.' }, { text: 'é'.repeat(300_000) }];
  for (const end of ['\n', '\r\n', '\r']) {
    const file = put(folder, 'saved.jsonl', encode(rows.map((row) => JSON.stringify(row)).join(end)));
    const read = [...readAllLines(file)].map(({ text }) => JSON.parse(text.trim()).text);
    expect(read).toEqual(rows.map(({ text }) => text));
  }
});

test('a bad byte costs only its own character', () => {
  const bytes = Buffer.concat([Buffer.from('{"a":"café '), Buffer.from([0xff]), Buffer.from(' 😀"}\n')]);
  expect(textsOf(put(folder, 'bad.jsonl', bytes))).toEqual(['{"a":"café \ufffd 😀"}']);
});
