import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatFactFile, parseFactFile } from '../../../src/features/sharing/fact-file';
import { toOneLine } from '../../../src/lib/text/controls';

const FILE = `---
id: 7kq2m
kind: decision
author: first-dév
date: 2025-03-01
commitment: decided
reason: it is what we know
alternatives:
  - MySQL
  - SQLite
---

We’ll use Postgres for the café database.
`;
const EXPECTED = {
  id: '7kq2m',
  author: 'first-dév',
  date: '2025-03-01',
  content: {
    kind: 'decision',
    text: 'We’ll use Postgres for the café database.',
    commitment: 'decided',
    reason: 'it is what we know',
    alternatives: ['MySQL', 'SQLite'],
  },
};
const parsed = (content) => parseFactFile(Buffer.from(content));

test.each([
  ['as written', FILE],
  ['a BOM and CRLF', `\ufeff${FILE.replaceAll('\n', '\r\n')}`],
  ['CR alone', FILE.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\ufeff${FILE}`, 'utf16le')],
  ['blank lines first, and spaces last', `\n\n${FILE.replaceAll('\n', '  \n')}`],
  ['tabs after its colons', FILE.replaceAll(': ', ':\t')],
  ['odd spacing and case', FILE.replace('kind: decision', 'Kind : Decision').replace('decided', '"Decided"')],
  ['a list on one line', FILE.replace(/\n {2}- MySQL\n {2}- /, ' MySQL, ')],
  ['wrapped text and a comment', FILE.replace('We’ll use ', '<!-- agreed -->\nWe’ll use\n')],
  ['its text as a heading', FILE.replace('We’ll', '# We’ll')],
  ['a time after its date', FILE.replace('2025-03-01', '2025-03-01 23:30')],
  ['fields of its own', FILE.replace('kind:', 'ticket: 12 # why\nkind:')],
])('reads a file with %s', (_, content) => {
  expect(parsed(content)).toEqual(EXPECTED);
});

test('reads quoted values, and removes secrets', () => {
  const file =
    '---\nkind: lesson\nauthor: "@first-dev"\nreason: "note: it broke"\n---\nUse password=hunter2hunter2 there';
  expect(parsed(file)).toMatchObject({ author: '@first-dev', content: { reason: 'note: it broke' } });
  expect(parsed(file).content.text).not.toContain('hunter2');
});

test('keeps an issue number in a quoted value, and headings and list items apart', () => {
  const { content } = parsed('---\nkind: rule\nreason: "see #12 for more"\n---\n# No ORMs\n\n- slow\n- opaque\n');
  expect(content).toMatchObject({ text: 'No ORMs: slow; opaque', reason: 'see #12 for more' });
});

test.each([
  ['Use tabs.', 'does not start with front matter'],
  ['---\nkind: rule\nUse tabs.', 'does not start with front matter'],
  ['---\nkind: rule\n---\n\n', 'no text'],
  ['---\nauthor: x\n---\nUse tabs.', 'needs a kind'],
  ['---\nkind: constructor\n---\nUse tabs.', 'its kind is "constructor", not one of goal'],
  ['---\nkind: rule\nkind: task\n---\nUse tabs.', 'line 3 is not valid YAML'],
  ['---\n- rule\n---\nUse tabs.', 'not a list of "name: value" lines'],
  ['---\nkind: task\ndue: 01/02/2030\n---\nUse tabs.', 'its due on line 3 is not a date; write it as YYYY-MM-DD'],
  ['\n---\nkind: rule\nDate: March 1st, 2025\n---\nUse tabs.', 'its date on line 4'],
  ['---\ndate: 2025-02-30\nkind: rule\n---\nUse tabs.', 'its date on line 2'],
  [`---\nkind: rule\n---\n${'word '.repeat(500)}`, 'over 2000 characters'],
  ['\0\x01\x02', 'not text'],
])('says what is wrong with %j', (content, problem) => {
  expect(parsed(content).problem).toContain(problem);
});

test('any wording comes back from its file as it was', () => {
  const pieces = fc.constantFrom(...'--- - # > \\ <!-- --> <<<<<<< : " \' * [ { null 12 é 数 a'.split(' '), ' ');
  const wording = fc
    .array(pieces, { minLength: 1, maxLength: 8 })
    .map((parts) => toOneLine(parts.join('')))
    .filter((text) => text !== '' && text !== 'null');
  const property = fc.property(wording, wording, (text, reason) => {
    const fact = { id: '23456', author: reason, date: '2025-03-01', content: { kind: 'lesson', text, reason } };
    const content = { ...fact.content, reason: text.includes(reason) ? undefined : reason };
    expect(parsed(formatFactFile(fact))).toEqual({ ...fact, content });
  });
  fc.assert(property, { seed: 11, numRuns: 1500 });
});

test.each([
  [Buffer.from(FILE.replace('’', '\x92'), 'latin1'), 'it is not valid UTF-8; save it as UTF-8'],
  [FILE.replaceAll('  - ', '\t- '), 'line 9 is not valid YAML; indent with spaces'],
  [`\n${FILE.replace('it is what', 'see: what')}`, 'line 8 is not valid YAML; write name: "value"'],
  [FILE.replace('it is what', 'see #12 for what'), 'line 7 has a # that starts a YAML comment'],
])('a file that cannot be read is refused with the cause and the cure (%#)', (content, problem) => {
  expect(parsed(content).problem).toContain(problem);
});
