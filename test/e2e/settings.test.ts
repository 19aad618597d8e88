import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SETTINGS_FORMAT } from '../../src/hosts/claude/settings-schema';
import { put } from '../support/files.mjs';
import { scratchProject } from '../support/scratch.mjs';
import { talk } from './client.mjs';

test.each([
  [{ hooks: { '//': 'a note', Stop: [null, { command: 'true' }] }, permissions: { allow: [1] }, mine: 1 }, true],
  [{ hooks: { PreToolUse: [{ command: 'true' }] } }, false],
  [{ permissions: { allow: 'Bash' } }, false],
  [{ cleanupPeriodDays: '30' }, false],
  [{ includeCoAuthoredBy: 'no' }, false],
])('Forge and the client agree on whether %j loads', async (settings, loads) => {
  const project = scratchProject({ init: false });
  const marker = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo the hook ran' }] }] };
  const json = JSON.stringify({ ...settings, hooks: { ...settings.hooks, ...marker } });
  put(project.dir, '.claude/settings.json', json);
  const { sent } = await talk(project, ['Hello.']);
  expect({ client: sent[0].includes('the hook ran'), forge: !SETTINGS_FORMAT.findProblem(json) }).toEqual({
    client: loads,
    forge: loads,
  });
});

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test.each([
  ['.claude/settings.json', 'UTF-16', utf16, true],
  ['.claude/settings.local.json', 'UTF-16', utf16, true],
  ['.claude/settings.json', 'big-endian UTF-16', (text) => utf16(text).swap16(), false],
  ['.mcp.json', 'UTF-16', utf16, false],
  ['.mcp.json', 'UTF-8 with a BOM', (text) => `\uFEFF${text}`, true],
])('Forge and the client agree on %s in %s', async (name, _encoding, encode, loads) => {
  const project = scratchProject({ init: false });
  const installed = scratchProject({ home: project.home });
  put(project.dir, name, encode(readFileSync(join(installed.dir, name), 'utf8')));
  const { sent, events } = await talk(project, ['Hello.'], { args: ['--include-hook-events'] });
  const client = sent[0].includes('forge_search') || events.some(({ subtype }) => subtype === 'hook_response');
  expect({ client, forge: project.run(['init']).status === 0 }).toEqual({ client: loads, forge: loads });
});

test('a teammate without Forge sees no failing hook and no output', async () => {
  const project = scratchProject();
  rmSync(join(project.home, '.forge'), { recursive: true });
  const { events } = await talk(project, ['Hello.'], { args: ['--include-hook-events'] });
  expect(events.filter(({ subtype }) => subtype === 'hook_response')).toMatchObject(
    ['SessionStart', 'UserPromptSubmit', 'Stop'].map((hook_event) => ({ hook_event, outcome: 'success', output: '' })),
  );
});
