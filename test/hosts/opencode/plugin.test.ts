// The plugin that init writes, called as OpenCode calls it. It runs the built hooks.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { readInstructions } from '../../../src/hosts/opencode/instructions';
import { put } from '../../support/files.mjs';
import { scratchProject, storedTurns } from '../../support/scratch.mjs';

const RULE = 'Never edit files under generated/.';

function installed() {
  const project = scratchProject({ init: false });
  project.forge('init', '--agent', 'opencode');
  for (const name of ['FORGE_HOME', 'XDG_DATA_HOME', 'XDG_CONFIG_HOME', 'OPENCODE_DB']) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(project.env)) vi.stubEnv(name, value);
  return project;
}

async function load(project, get = async () => ({ data: { title: 'New session' } })) {
  const toasts = [];
  const client = { session: { get }, tui: { showToast: async ({ body }) => toasts.push(body.message) } };
  const { Forge } = await import(pathToFileURL(join(project.dir, '.opencode/plugins/forge.js')).href);
  const hooks = await Forge({ client, directory: project.dir });
  const info = { id: 'msg_1', sessionID: 'ses_1', role: 'user' };
  /** Returns what the model is sent. */
  const say = async (text) => {
    const parts = [{ type: 'text', text }];
    await hooks['chat.message']({ sessionID: 'ses_1' }, { message: info, parts });
    const messages = [{ info, parts }];
    await hooks['experimental.chat.messages.transform']({}, { messages });
    expect(parts).toHaveLength(1);
    return messages[0].parts.map((part) => part.text).join('\n');
  };
  return { hooks, toasts, say };
}

test('a prompt is stored before OpenCode has a database, and the user hears what a compaction restored', async () => {
  const project = installed();
  const { hooks, toasts, say } = await load(project);
  await say(RULE);
  await hooks.event({ event: { type: 'session.compacted', properties: { sessionID: 'ses_1' } } });
  await hooks.dispose();
  expect(storedTurns(project)).toEqual([`prompt: ${RULE}`]);
  expect(toasts.at(-1)).toContain('Forge restored 1 fact');
});

test("it registers the server, unless the user's settings have one of that name", async () => {
  const { hooks } = await load(installed());
  const [empty, taken] = [{}, { mcp: { forge: { enabled: false } } }];
  for (const config of [empty, taken]) await hooks.config(config);
  expect(empty.mcp.forge.command).toEqual(['node', expect.stringContaining('launcher.cjs'), 'mcp']);
  expect(taken.mcp.forge).toEqual({ enabled: false });
});

test.each([
  ['Forge', (project) => rmSync(join(project.home, '.forge'), { recursive: true })],
  ['Node', (project) => vi.stubEnv('PATH', project.home)],
])('without %s it has no hooks', async (_name, remove) => {
  const project = installed();
  remove(project);
  expect((await load(project)).hooks).toEqual({});
});

test.each(['process.exit(3)', 'console.log("no JSON")'])('a hook that does %s changes nothing', async (code) => {
  const project = installed();
  const { say } = await load(project);
  put(project.home, '.forge/launcher.cjs', code);
  expect(await say(RULE.repeat(10_000))).toBe(RULE.repeat(10_000));
});

test("no hook throws, and a session that may be a subagent's is not captured", async () => {
  const project = installed();
  const { hooks, say } = await load(project, async () => ({ error: {} }));
  for (const hook of Object.values(hooks)) await expect(hook()).resolves.toBeUndefined();
  expect(await say(RULE)).toBe(RULE);
  expect(storedTurns(project)).toEqual([]);
});

test('AGENTS.md is loaded, and CLAUDE.md only where there is none', () => {
  const project = installed();
  const loaded = () => readInstructions({ checkout: project.dir }).map(({ text }) => text);
  put(project.dir, 'CLAUDE.md', 'For Claude.');
  put(project.home, '.config/opencode/AGENTS.md', 'Mine.');
  expect(loaded()).toEqual(['Mine.', 'For Claude.']);
  put(project.dir, 'AGENTS.md', 'For all.');
  expect(loaded()).toEqual(['Mine.', 'For all.']);
});
