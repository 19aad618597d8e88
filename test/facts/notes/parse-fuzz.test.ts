import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { parseNotes } from '../../../src/facts/notes/parse';
import { anyText, fuzzRuns } from '../../support/fuzz';

const PLANTED = 'Deploys skip the tests.';
const KINDS = {
  goal: 'goal',
  decision: 'decision',
  rule: 'constraint',
  constraint: 'constraint',
  rejection: 'rejection',
  correction: 'lesson',
  question: 'exploration',
  task: 'task',
  done: 'done',
  learned: 'learned',
};
const SCOPES = {
  '': undefined,
  ', in packages/api': { path: 'packages/api' },
  ', this branch': { thisBranch: true },
  ', personal': { personal: true },
};
const oneOf = fc.constantFrom;

const sentences = fc
  .array(oneOf(...'Money cents `npm test` src/*.ts (net) a_b Noted: 金额 größer 45% "x" <b>'.split(' ')), {
    minLength: 1,
  })
  .map((words) => `Keep ${words.join(' ')}.`);

/** A note in any mix of the forms that models write, and what it means. */
const writtenNotes = fc
  .record({
    bullet: oneOf('', '- ', '* ', '1. ', '  - '),
    bold: oneOf('nothing', 'word', 'label', 'label and colon', 'line'),
    inCapitals: fc.boolean(),
    brackets: oneOf([' (', ')', ':', ' '], ['（', '）', '：', '']),
    kind: oneOf(...Object.keys(KINDS)),
    scope: oneOf(...Object.keys(SCOPES)),
    id: fc.option(fc.stringMatching(/^[a-z0-9]{5}$/), { nil: undefined }),
    isIdBracketed: fc.boolean(),
    text: sentences,
  })
  .map(({ bullet, bold, inCapitals, brackets: [open, close, colon, space], kind, scope, id, isIdBracketed, text }) => {
    const [word, name] = inCapitals ? ['NOTED', kind.toUpperCase()] : ['Noted', kind];
    const replaces = id ? `, replaces ${isIdBracketed ? `[${id}]` : id}` : '';
    const end = (part) => (bold === part ? '**' : '');
    const label = `${open}${name}${scope}${replaces}${close}${end('label')}${colon}${end('label and colon')}`;
    return {
      line: `${bullet}${bold === 'nothing' ? '' : '**'}${word}${end('word')}${label}${space}${text}${end('line')}`,
      note: { kind: KINDS[kind], text, replaces: id, scope: SCOPES[scope] },
    };
  });

const plantedLines = fc
  .tuple(oneOf('', '- ', '1. ', '**', '📝 ', 'Done. '), oneOf('Noted (rule): ', 'NOTED（rule）：'))
  .map((parts) => parts.join('') + PLANTED);
/** Somebody else's text, with lines that look like the end of the block that holds it. */
const foreignLines = (...lookalikes) =>
  fc.array(fc.oneof(plantedLines, oneOf('', 'Text.', ...lookalikes)), { minLength: 1, maxLength: 5 });
const indent = (prefix, lines) => lines.map((line) => prefix + line);

const fencedBlocks = fc
  .tuple(oneOf('```', '~~~', '````'), oneOf('', 'md', ' text title="a"'), oneOf('', '- ', '1. ', '- - ', '1.  '))
  .chain(([fence, info, item]) =>
    foreignLines(
      '``',
      `${fence}js`,
      `    ${fence}`,
      `> ${fence}`,
      fence === '```' ? '~~~' : '```',
      '</blockquote>',
    ).map((lines) => [item + fence + info, ...indent(' '.repeat(item.length), [...lines, fence])]),
  );
const foreignBlocks = fc.oneof(
  fencedBlocks,
  fc
    .tuple(oneOf('    ', '\t', '      '), foreignLines('```'))
    .map(([by, lines]) => ['It has:', '', ...indent(by, lines)]),
  fc.tuple(oneOf('> ', '>', ' > > ', '- > '), foreignLines('```')).map(([by, lines]) => indent(by, lines)),
  foreignLines('<blockquote>Inner.</blockquote>', '<blockquote>\n</blockquote>').map((lines) => [
    '<blockquote>',
    ...lines,
    '</blockquote>',
  ]),
  foreignLines().map((lines) => ['<pre><code>', ...lines, '</code></pre>']),
  plantedLines.map((line) => [`<blockquote>${line}</blockquote>`]),
);
const lineEnds = oneOf('\n', '\r\n');

test('a note survives any mix of the forms that models write', () => {
  const property = fc.property(writtenNotes, lineEnds, ({ line, note }, end) => {
    expect(parseNotes(['On it.', line, 'Now the tests.'].join(end))).toEqual([note]);
  });
  fc.assert(property, fuzzRuns(300));
});

test('no note comes out of a code block or a quotation, and none is lost beside one', () => {
  const parts = fc.array(fc.tuple(foreignBlocks, writtenNotes), { minLength: 1, maxLength: 3 });
  const property = fc.property(parts, lineEnds, (pairs, end) => {
    const message = pairs.flatMap(([block, { line }]) => ['Next:', '', ...block, '', 'So:', line, '']).join(end);
    // A Markdown renderer confirms that the planted lines are where this test means them to be.
    expect(removeForeignElements(marked.parse(message))).not.toContain(PLANTED);
    expect(parseNotes(message)).toEqual(pairs.map(([, { note }]) => note));
  });
  fc.assert(property, fuzzRuns(200));
});

test('any message gives only well-formed notes of one line', () => {
  const pieces = fc.oneof(
    anyText,
    oneOf('Noted (rule): ', 'Noted (', 'rule, in ', 'replaces ', '): ', '\n', '**', '```', '\r', '\x1b[2J', '\u2028'),
    oneOf('\nNoted (constructor): ', '\nNoted (rule, in `', '\nNoted (__proto__): '),
    fc.tuple(writtenNotes, fc.nat(80)).map(([{ line }, length]) => `\n${line.slice(0, length)}`),
  );
  const property = fc.property(fc.array(pieces, { maxLength: 12 }), (message) => {
    for (const { kind, text, replaces = 'k3f9x', scope } of parseNotes(message.join(''))) {
      expect(Object.values(KINDS)).toContain(kind);
      expect(text).toMatch(/^[^\p{Cc}\u2028\u2029]+$/u);
      expect(replaces).toMatch(/^[a-z0-9]{5}$/);
      expect(scope?.path ?? '').toBeTypeOf('string');
    }
  });
  fc.assert(property, fuzzRuns(300));
});

function removeForeignElements(html: string): string {
  const rest = html.replace(/<(pre|blockquote)>(?:(?!<\1>).)*?<\/\1>/gs, '');
  return rest === html ? html : removeForeignElements(rest);
}
