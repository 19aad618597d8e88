// What the real client writes for a script's run, a blocked prompt, a rewind and a fork.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { put } from '../support/files.mjs';
import { readLines } from '../support/host.mjs';
import { scratchProject } from '../support/scratch.mjs';
import { textsOf } from '../support/transcripts.mjs';
import { talk } from './client.mjs';

const POSTGRES = "We'll use Postgres for the database.";
const MONGO = 'Switch from Postgres to MongoDB.';

test("a script's run gives no fact until it is continued", async () => {
  const project = scratchProject();
  const { sessionId } = await talk(project, [POSTGRES]);
  expect(textsOf(project)).toEqual([]);
  await talk(project, ['Go on.'], { args: ['--resume', sessionId] });
  expect(textsOf(project)).toEqual([POSTGRES]);
});

test('a prompt that another hook blocks never reaches the model', async () => {
  const project = scratchProject();
  const hooks = [{ type: 'command', command: 'if grep -q Mongo; then echo refused >&2; exit 2; fi' }];
  put(project.home, '.claude/settings.json', JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks }] } }));
  const { sent } = await talk(project, ['Hello.', POSTGRES, MONGO, '/compact', 'Go on.']);
  expect(sent.at(-1)).toContain(POSTGRES);
  expect(sent.join()).not.toContain('MongoDB');
});

test('a rewind brings back what the branch replaced, and a fork that is compacted at once has the rest', async () => {
  const project = scratchProject();
  const { sessionId } = await talk(project, [POSTGRES, MONGO]);
  const folder = join(project.home, '.claude', 'projects');
  const rows = readLines(join(folder, readdirSync(folder)[0], `${sessionId}.jsonl`));
  const { uuid } = rows.find(({ type }) => type === 'assistant');
  await talk(project, ['Tidy the invoice page.'], { args: ['--resume', sessionId, '--resume-session-at', uuid] });
  expect(textsOf(project)).toEqual([POSTGRES]);

  const { sent } = await talk(project, ['/compact', 'Go on.'], { args: ['--resume', sessionId, '--fork-session'] });
  expect(sent.at(-1)).toMatch(/Last request.*Tidy the invoice page/);
  expect(sent.at(-1)).not.toContain('MongoDB');
});
