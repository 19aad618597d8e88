import { expect, test } from 'vitest';
import { scratchProject, storedTurns } from '../support/scratch.mjs';
import { talk } from './client.mjs';
import { runCopilot } from './copilot.mjs';

const RULE = 'Never log email addresses.';
const CLAUDE_RULE = 'Always store money in whole cents.';
const BRIEF = '# Forge memory of';
const CONTINUE = { args: ['--continue'] };
const count = (text, part) => text.split(part).length - 1;
const shell = (command) => ({ tool: 'bash', input: { command, description: 'Run it' } });

test("with both sets of hooks, rules pass between Copilot and Claude Code and outlive Copilot's compaction, once", async () => {
  const project = scratchProject();
  project.forge('init', '--agent', 'copilot');
  await talk(project, [CLAUDE_RULE, 'Go on.']);
  const before = storedTurns(project).length;

  const [first] = (await runCopilot(project, RULE, { replies: [{ text: 'Understood.' }] })).sent;
  expect(first.match(/whole cents.*\[\w+\]/g)).toHaveLength(1);
  // So far it is a script's single prompt.
  expect(project.facts()).toHaveLength(1);

  await runCopilot(project, '/compact', CONTINUE);
  // The subagent comes last: after one, Copilot's `-p /compact` may stall for a minute, also without Forge.
  const order = { agent_type: 'explore', name: 'look', description: 'Look', prompt: 'Always use tabs in Makefiles.' };
  const replies = [{ tool: 'task', input: order }, { text: 'Looked.' }];
  const [restored, subagents] = (await runCopilot(project, 'Go on.', { ...CONTINUE, replies })).sent;
  expect(subagents.match(/whole cents.*\[\w+\]/g)).toHaveLength(1);
  expect(restored).toMatch(/email addresses.*\[\w+\]/);
  expect(count(restored, BRIEF)).toBe(1);

  const turns = [
    `prompt: ${RULE}`,
    'reply: Understood.',
    expect.stringMatching(/^summary: /),
    'prompt: Go on.',
    'reply: OK',
  ];
  expect(storedTurns(project).slice(before)).toEqual(turns);
  project.forge('import', '--yes');
  expect(storedTurns(project).slice(before)).toEqual(turns);
  expect((await talk(project, ['Hello.'])).sent[0]).toContain('email addresses');
}, 300_000);

test("with Claude Code's hooks alone, and started from its shell, Copilot gets the brief and its reply is stored", async () => {
  const project = scratchProject();
  project.forge('remember', RULE);
  const env = { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_PROJECT_DIR: project.home };
  const { sent } = await runCopilot(project, 'Add a logger.', { env, replies: [{ text: 'Added.' }] });
  expect(sent[0]).toMatch(/email addresses.*\[\w+\]/);
  expect(storedTurns(project).slice(-2)).toEqual(['prompt: Add a logger.', 'reply: Added.']);
});

test('with its own hooks alone, the tools load, and a tool event brings the brief after an automatic compaction', async () => {
  const project = scratchProject({ init: false });
  project.forge('init', '--agent', 'copilot');
  project.forge('remember', RULE);
  const relay = { tool: 'forge-forge_process_turn', input: { text: 'Add a logger.', speaker: 'user' } };
  const replies = [
    relay,
    shell('echo a'),
    { ...shell('echo b'), inputTokens: 98_000 },
    ...[1, 2, 3].map(() => shell('sleep 0.3')),
  ];
  const { sent } = await runCopilot(project, 'Add a logger.', { replies });
  expect(sent[1]).toContain('memoryMatches');
  expect(storedTurns(project).filter((turn) => turn === 'prompt: Add a logger.')).toHaveLength(1);
  expect(sent.at(-1)).toContain('Work goes on.');
  expect(sent.at(-1).match(/email addresses.*\[\w+\]/g)).toHaveLength(1);
});
