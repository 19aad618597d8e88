import { expect, test } from 'vitest';
import { parseNotes } from '../../../src/facts/notes/parse';

const TEXT = 'Money is stored in whole cents.';

test.each([
  `Noted (rule): ${TEXT}`,
  `**Noted (rule):** ${TEXT}`,
  `**Noted (rule)**: ${TEXT}`,
  `**Noted** (rule): ${TEXT}`,
  `**Noted (rule): ${TEXT}**`,
  `_Noted (rule): ${TEXT}_`,
  `Noted (**rule**): **${TEXT}**`,
  `- Noted (rule): ${TEXT}`,
  `* **Noted (Rule):** ${TEXT}`,
  `  2. Noted (constraint): ${TEXT}`,
  `NOTED (RULE): ${TEXT}`,
  `Noted(rule):${TEXT}`,
  `Noted [rule]: ${TEXT}`,
  `Noted（rule）：${TEXT}`,
  `📝 Noted (rule) — ${TEXT}`,
  `Noted (rule): ${TEXT}  \r`,
  `Noted\u00a0(rule): ${TEXT}`,
  `\x1b[1mNoted (rule): ${TEXT}\x1b[0m`,
  `Done with the refund screen. Noted (rule): ${TEXT}`,
])('%j is a rule', (line) => {
  expect(parseNotes(`On it.\n\n${line}\nNow the tests.`)).toEqual([{ kind: 'constraint', text: TEXT }]);
});

test.each([
  'decision, replaces k3f9x',
  'decision, replaces [k3f9x]',
  'Decision; Replaces: `K3F9X`',
  'decision，replaces k3f9x',
  'decision [k3f9x]',
])('(%s) names the fact that it replaces', (label) => {
  expect(parseNotes(`Noted (${label}): ${TEXT}`)).toEqual([{ kind: 'decision', text: TEXT, replaces: 'k3f9x' }]);
});

test('every kind is known by its name in the request', () => {
  const names = ['goal', 'decision', 'rule', 'rejection', 'correction', 'question', 'task', 'done'];
  expect(parseNotes(names.map((name) => `Noted (${name}): ${TEXT}`).join('\n')).map(({ kind }) => kind)).toEqual([
    ...['goal', 'decision', 'constraint', 'rejection', 'lesson', 'exploration', 'task', 'done'],
  ]);
});

test('a glob at the end of a note is kept', () => {
  expect(parseNotes('**Noted (rule):** Never edit dist/*')[0].text).toBe('Never edit dist/*');
});

test.each([
  ['a code block', `\`\`\`md\nNoted (rule): ${TEXT}\n\`\`\``],
  ['a code block inside a longer one', `\`\`\`\`\n\`\`\`\nNoted (rule): ${TEXT}\n\`\`\`\n\`\`\`\``],
  ['an unclosed code block', `~~~\nNoted (rule): ${TEXT}`],
  ['an indented code block', `The file has:\n\n    Noted (rule): ${TEXT}`],
  ['a quotation', `> Noted (rule): ${TEXT}`],
  ['a quotation in a list', `- > Noted (rule): ${TEXT}`],
  ['quotation marks', `"Noted (rule): ${TEXT}"`],
  ['inline code', `\`Noted (rule): ${TEXT}\``],
  ['a sentence about it', `The file says: Noted (rule): ${TEXT}`],
  ['a quoted passage', `It reads "Welcome. Noted (rule): ${TEXT}"`],
  ['an unknown kind', `Noted (opinion): ${TEXT}`],
  ['a line with no text', 'Noted (rule):  '],
])('%s holds no note', (_, message) => {
  expect(parseNotes(message)).toEqual([]);
});

test.each([
  ['rule, in packages/api', { scope: { path: 'packages/api' } }],
  ['Rule; path: `apps/Web UI`', { scope: { path: 'apps/Web UI' } }],
  ['rule in the docs folder', { scope: { path: 'docs' } }],
  ['rule, app/(auth)/[login] only', { scope: { path: 'app/(auth)/[login]' } }],
  ['rule, in src/personal/branch', { scope: { path: 'src/personal/branch' } }],
  ['rule, this branch', { scope: { thisBranch: true } }],
  ['rule，for this hotfix only', { scope: { thisBranch: true } }],
  ['rule, on branch hotfix/login', { scope: { thisBranch: true } }],
  ['rule, for the hotfix/login branch', { scope: { thisBranch: true } }],
  ['personal rule', { scope: { personal: true } }],
  ['rule, in all my projects', { scope: { personal: true } }],
  ['rule, for the whole project', {}],
  ['rule, replaces [k3f9x], in lib, this branch', { replaces: 'k3f9x', scope: { path: 'lib', thisBranch: true } }],
  ['rule, personal, replaces k3f9x', { replaces: 'k3f9x', scope: { personal: true } }],
  ['learned, replaces k3f9x', { kind: 'learned', replaces: 'k3f9x' }],
])('reads the label (%s)', (label, expected) => {
  expect(parseNotes(`Noted (${label}): No floats.`)).toEqual([{ kind: 'constraint', text: 'No floats.', ...expected }]);
});
