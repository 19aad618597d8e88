import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { git, put, snapshot } from '../../support/files.mjs';
import { scratchProject } from '../../support/scratch.mjs';

const SETTINGS = '.gemini/settings.json';
const INIT = ['init', '--agent', 'gemini'];

const read = ({ dir }) => readFileSync(join(dir, SETTINGS), 'utf8');
const visible = ({ dir }) => snapshot(dir, (name) => !/^\.(?:forge|git)\b/.test(name));
const faultsOf = (project, ...flags) =>
  JSON.parse(project.run(['doctor', '--json', ...flags]).stdout).flatMap(({ ok, name }) => (ok ? [] : name));

function holding(settings) {
  const project = scratchProject({ init: false });
  if (settings !== undefined) put(project.dir, SETTINGS, settings);
  return project;
}

test.each([
  ['no file', undefined],
  ['an empty object', '{}'],
  [
    "the user's hooks, with CRLF",
    '{\r\n\t"hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "echo Zoë"}]}]}\r\n}',
  ],
  ['comments', '// ours\n{\n  "mcpServers": {\n    // "old": {}\n  },\n  "ui": {} // plain\n}\n'],
  ['only a comment inside', '{\n  // nothing yet\n}\n'],
])('with %s, init adds once and uninstall restores every byte', (_what, settings) => {
  const project = holding(settings);
  const before = visible(project);
  project.forge(...INIT, '--dry-run');
  expect(visible(project)).toEqual(before);
  project.forge(...INIT);
  const once = read(project);
  const errors = [];
  expect(parse(once, errors)).toMatchObject({ hooks: { BeforeAgent: [{}] }, mcpServers: { forge: {} } });
  expect(errors).toEqual([]);
  for (const comment of settings?.match(/\/\/.*/g) ?? []) expect(once).toContain(comment);
  expect(once).not.toContain('"trust"');
  project.forge(...INIT);
  expect(read(project)).toBe(once);
  project.forge('uninstall');
  expect(visible(project)).toEqual(before);
});

test.each([
  ['{\n  "ui": {},\n}', 'line 2: a trailing comma'],
  ['// ours\n{\n  "hooks": []\n}', 'line 3: hooks must be an object'],
  ['\uFEFF{}', 'line 1: it starts with a BOM'],
  ['// later\n', 'line 1: it has comments and no {}'],
])('%j is refused with its line, and left as it is', (settings, message) => {
  const project = holding(settings);
  expect(project.run(INIT)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(read(project)).toBe(settings);
});

test("--local hides the file from git, and the user's own server named forge is not hidden by Forge's", () => {
  const project = holding();
  put(project.home, SETTINGS, '{"mcpServers": {"forge": {"command": "foundry"}}}');
  expect(project.forge(...INIT, '--local')).toContain('another server is named forge');
  expect(parse(read(project)).mcpServers).toBeUndefined();
  expect(git(project, 'status', '--porcelain')).toBe('');
});

test('doctor follows the trust that the user gave, finds hooks that are off, and puts back missing entries', () => {
  const project = holding();
  project.forge(...INIT);
  const trust = (rules) => put(project.home, '.gemini/trustedFolders.json', JSON.stringify(rules));
  expect(project.forge('doctor', '--fix')).toContain('until you trust the folder');
  trust({ [dirname(project.dir)]: 'TRUST_FOLDER', [project.dir]: 'DO_NOT_TRUST' });
  expect(faultsOf(project)).toEqual(['gemini trust']);
  trust({ [join(dirname(project.dir), 'sibling')]: 'TRUST_PARENT' });
  put(project.dir, SETTINGS, '{}');
  expect(faultsOf(project)).toEqual(['gemini hooks', 'gemini server']);
  expect(faultsOf(project, '--fix')).toEqual([]);
  put(project.home, SETTINGS, '{"hooksConfig": {"disabled": ["forge"]}}');
  expect(faultsOf(project)).toEqual(['gemini hooks']);
});

test('the settings name nothing that the client could replace with an environment variable', () => {
  const project = holding();
  project.forge(...INIT);
  expect(read(project)).not.toMatch(/\$\{?\w+\b(?!:\w+\})|\$\w/);
});
