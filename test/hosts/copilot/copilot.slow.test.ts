import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { put } from '../../support/files.mjs';
import { fireAllHooks } from '../../support/flat-hooks.mjs';
import { overStdio } from '../../support/mcp.mjs';
import { scratchProject, startedSession, storedTurns } from '../../support/scratch.mjs';

const HEADLESS = { COPILOT_CLI: '1', COPILOT_CLI_BINARY_VERSION: '1.0.102' };
const INTERACTIVE = { ...HEADLESS, COPILOT_LOADER_PID: '1' };
const OTHER_SERVER = '{\r\n\t"mcpServers": {"db": {"command": "db"}}\r\n}';

function fire(project, event, fields) {
  const payload = { hook_event_name: event, session_id: 's1', timestamp: new Date(), cwd: project.dir, ...fields };
  return fireAllHooks(project, { file: '.github/hooks/forge.json', event, payload, env: INTERACTIVE });
}

function write(project, name, text) {
  mkdirSync(dirname(join(project.dir, name)), { recursive: true });
  writeFileSync(join(project.dir, name), text);
}
const read = (project, name) => readFileSync(join(project.dir, name), 'utf8');
const git = (project, ...args) => execaSync('git', args, { cwd: project.dir, env: project.env }).stdout;

describe('hooks', () => {
  test('with both sets, a brief and its notice come once, and only what the user typed is kept', () => {
    const project = scratchProject();
    project.forge('init', '--agent', 'copilot');
    project.forge('remember', 'Never log email addresses.');
    const before = storedTurns(project).length;
    expect(fire(project, 'SessionStart', { source: 'new' })).toEqual([
      { type: 'progress', message: 'Forge restored 1 fact.' },
      { additionalContext: expect.stringContaining('email addresses') },
    ]);
    const printed = fire(project, 'UserPromptSubmit', { prompt: '[[PLAN]] Add a cart.' });
    expect(printed).toEqual([{ additionalContext: expect.stringContaining('Noted (') }]);
    fire(project, 'UserPromptSubmit', { prompt: 'Always use tabs.', session_id: 'a1', agent_id: 'a1' });
    fire(project, 'UserPromptSubmit', { prompt: '<system_notification>\nDone.\n</system_notification>' });
    expect(storedTurns(project).slice(before)).toEqual(['prompt: Add a cart.']);
  });

  test('a session that is announced after its first prompt is still told where the work stands', async () => {
    const project = scratchProject();
    const earlier = await startedSession(project);
    await earlier.say('Build the checkout page with a coupon field.');
    await earlier.reply('The coupon field is done. The totals are still to do.');
    await earlier.fire('SessionEnd', { reason: 'other' });
    fire(project, 'UserPromptSubmit', { prompt: 'What is in the basket module?' });
    const brief = fire(project, 'SessionStart', { source: 'new' }).at(-1).additionalContext;
    expect(brief).toContain('The totals are still to do');
    expect(brief).not.toMatch(/basket module|Another session/);
  });

  describe("a headless run's prompt is stored once", () => {
    const text = 'Never log email addresses.';
    const submit = (project) => {
      const payload = { hook_event_name: 'UserPromptSubmit', session_id: 's1', timestamp: new Date(), prompt: text };
      fireAllHooks(project, { file: 'none', event: 'UserPromptSubmit', payload, env: HEADLESS });
    };

    test.each([
      ['copilot-cli', ['copilot']],
      ['a-proxy', ['copilot']],
      ['a-proxy', []],
    ])("when %s relays it before there is a transcript, with Claude Code's hooks and %j", async (name, agents) => {
      const project = scratchProject();
      for (const agent of agents) project.forge('init', '--agent', agent);
      submit(project);
      const { call } = await overStdio(project, { name });
      await call('process_turn', { text, speaker: 'user' });
      expect(storedTurns(project)).toEqual([`prompt: ${text}`]);
      expect(project.facts()).toEqual([]);
    });

    test('when the transcript shows it before its hook runs', () => {
      const project = scratchProject();
      const rows = [
        { type: 'system.message', data: { content: 'You are running in non-interactive mode' } },
        { type: 'user.message', data: { content: text } },
      ].map((row, id) => `${JSON.stringify({ ...row, id: `row${id}`, timestamp: new Date() })}\n`);
      put(project.home, '.copilot/session-state/s1/events.jsonl', rows.join(''));
      submit(project);
      expect(storedTurns(project)).toEqual([`prompt: ${text}`]);
      expect(project.facts()).toEqual([]);
    });
  });

  test("Claude Code's guard asks in Copilot's words", () => {
    const project = scratchProject();
    project.forge('init', '--guard');
    project.forge('remember', 'Never edit files in vendor/.');
    const call = { tool_name: 'Write', tool_input: { path: join(project.dir, 'vendor', 'a.js') } };
    expect(fire(project, 'PreToolUse', call)[0]).toMatchObject({ permissionDecision: 'ask' });
  });

  test("a Claude Code that was started in Copilot's shell is still Claude Code", async () => {
    const project = scratchProject();
    Object.assign(project.env, INTERACTIVE, { CURSOR_VERSION: '3.20' });
    const session = await startedSession(project);
    expect(await session.say('What is "cursor_version" for?')).toContain('Noted (');
  });
});

describe('init and uninstall', () => {
  test.each([[[]], [['--local']]])('leave no trace, with %j', (flags) => {
    const project = scratchProject({ init: false });
    project.forge('init', '--agent', 'copilot', ...flags);
    expect(git(project, 'status', '--short')).toBe(flags.length > 0 ? '' : '?? .github/');
    expect(project.run(['doctor']).status).toBe(0);
    project.forge('uninstall', '--yes');
    expect(readdirSync(project.dir)).toEqual(['.git']);
  });

  test.each([
    ['.github/mcp.json', OTHER_SERVER, false],
    ['.mcp.json', OTHER_SERVER, false],
    ['.mcp.json', '{ "mcpServers": { } }', true],
  ])('add the server to the %s that Copilot reads, and restore it', (name, text, withClaude) => {
    const project = scratchProject({ init: false });
    write(project, name, text);
    project.forge('init', '--agent', 'copilot');
    expect(JSON.parse(read(project, name)).mcpServers.forge).toBeDefined();
    expect(['.mcp.json', '.github/mcp.json'].filter((file) => existsSync(join(project.dir, file)))).toEqual([name]);
    if (withClaude) project.forge('init');
    project.forge('uninstall', '--yes');
    expect(read(project, name)).toBe(text);
  });

  test.each([
    ['claude', 'copilot'],
    ['copilot', 'claude'],
  ])("for %s and then %s leave Copilot the user's servers", (...agents) => {
    const project = scratchProject({ init: false });
    write(project, '.github/mcp.json', OTHER_SERVER);
    for (const agent of agents) project.forge('init', '--agent', agent);
    const claudesOwnList = join(project.home, '.claude.json');
    expect(existsSync(join(project.dir, '.mcp.json'))).toBe(false);
    expect(Object.keys(JSON.parse(read(project, '.github/mcp.json')).mcpServers)).toEqual(['db', 'forge']);
    expect(JSON.parse(readFileSync(claudesOwnList, 'utf8')).projects[project.dir].mcpServers.forge).toBeDefined();
    expect(project.run(['doctor']).status).toBe(0);
    project.forge('uninstall', '--yes');
    expect(read(project, '.github/mcp.json')).toBe(OTHER_SERVER);
    expect(existsSync(claudesOwnList)).toBe(false);
  });

  test('--local leaves a tracked list of servers alone', () => {
    const project = scratchProject({ init: false });
    write(project, '.mcp.json', OTHER_SERVER);
    git(project, 'add', '.mcp.json');
    expect(project.forge('init', '--agent', 'copilot', '--local')).toContain('--local adds no MCP server');
    expect(read(project, '.mcp.json')).toBe(OTHER_SERVER);
  });

  test('doctor puts back missing hooks', () => {
    const project = scratchProject({ init: false });
    project.forge('init', '--agent', 'copilot');
    write(project, '.github/hooks/forge.json', '{}');
    expect(project.run(['doctor']).stdout).toContain('hooks are missing');
    project.forge('doctor', '--fix');
    expect(JSON.parse(read(project, '.github/hooks/forge.json'))).toMatchObject({ version: 1, hooks: { Stop: [{}] } });
  });
});
