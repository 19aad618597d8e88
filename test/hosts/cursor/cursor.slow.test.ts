// Cursor needs a login, so these payloads and rows follow its documentation and public reports. None is recorded.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fireAllHooks } from '../../support/flat-hooks.mjs';
import { exported, scratchProject, storedTurns } from '../../support/scratch.mjs';

const HOOKS = '.cursor/hooks.json';
const RULE = 'Never log email addresses.';
const CLAUDE_EVENTS = {
  sessionStart: 'SessionStart',
  beforeSubmitPrompt: 'UserPromptSubmit',
  stop: 'Stop',
  preCompact: 'PreCompact',
  sessionEnd: 'SessionEnd',
};
const text = (words) => ({ type: 'text', text: words });

class Chat {
  constructor(project, { hasTranscript = true } = {}) {
    this.project = project;
    this.id = randomUUID();
    const slug = project.dir.slice(1).replace(/[^A-Za-z0-9]+/g, '-');
    const folder = join(project.home, '.cursor', 'projects', slug, 'agent-transcripts', this.id);
    mkdirSync(folder, { recursive: true });
    this.path = hasTranscript ? join(folder, `${this.id}.jsonl`) : null;
  }

  /** Returns each piece of context that the hooks add. */
  fire(event, fields) {
    const ids = { conversation_id: this.id, generation_id: this.generation, cursor_version: '3.20.17' };
    const place = { workspace_roots: [this.project.dir], transcript_path: this.path };
    const payload = { ...ids, ...place, hook_event_name: event, ...fields };
    const run = { file: HOOKS, event, claudeEvent: CLAUDE_EVENTS[event] ?? '', payload };
    return fireAllHooks(this.project, run).map((output) => output.additional_context);
  }

  write(role, ...content) {
    if (this.path) appendFileSync(this.path, `${JSON.stringify({ role, message: { content } })}\n`);
  }

  writePrompt(prompt, time = '') {
    this.write('user', text(`${time && `<timestamp>${time}</timestamp>\n`}<user_query>\n${prompt}\n</user_query>`));
  }

  say(prompt) {
    this.generation = randomUUID();
    const context = this.fire('beforeSubmitPrompt', { prompt, attachments: [] });
    this.writePrompt(prompt);
    return context;
  }

  reply(words) {
    this.write('assistant', text(`${words}\n\n[REDACTED]`));
    this.fire('afterAgentResponse', { text: words });
    this.fire('stop', { status: 'completed', loop_count: 0 });
  }
}

function setUp(...agents) {
  const project = scratchProject({ init: false });
  for (const agent of agents) project.forge('init', '--agent', agent);
  return project;
}

describe('hooks', () => {
  test.each([['cursor'], ['claude'], ['cursor claude']])('of %s keep each turn and give each brief once', (agents) => {
    const project = setUp(...agents.split(' '));
    const chat = new Chat(project);
    expect(chat.fire('sessionStart', { is_background_agent: false })).toEqual([expect.stringContaining('Noted (')]);
    chat.say(RULE);
    chat.reply('Understood.');
    chat.fire('preCompact', { trigger: 'auto' });
    expect(chat.say('Go on.')).toEqual([expect.stringMatching(/email addresses.*\[\w+\]/)]);
    project.forge('import', '--yes');
    expect(storedTurns(project)).toEqual([`prompt: ${RULE}`, 'reply: Understood.', 'prompt: Go on.']);
  });

  test('keep a note before a tool call, an edit, and a finding that a command proves', () => {
    const project = setUp('cursor');
    const chat = new Chat(project);
    chat.say('Prices should be whole cents in the cart, floats drift.');
    const edit = { type: 'tool_use', name: 'StrReplace', input: { path: join(project.dir, 'cart.js') } };
    chat.write('assistant', text('Noted (rule): Prices in the cart are whole cents.'), edit);
    const result = { tool_input: { command: 'TZ=UTC npm test' }, tool_output: '{"exitCode":0,"stdout":"ok"}' };
    chat.fire('postToolUse', { tool_name: 'Shell', ...result });
    chat.reply('Done.\nNoted (learned): The tests fail outside UTC; run `TZ=UTC npm test`.');
    const facts = project.facts().map(({ kind }) => kind);
    expect(facts.sort()).toEqual(['constraint', 'lesson']);
    expect(exported(project, 'edit')).toMatchObject([{ path: 'cart.js' }]);
  });

  test('take the reply from its event when transcripts are off', () => {
    const project = setUp('cursor');
    const chat = new Chat(project, { hasTranscript: false });
    chat.say('Add a cart.');
    chat.reply('Added.');
    expect(storedTurns(project)).toEqual(['prompt: Add a cart.', 'reply: Added.']);
  });

  test('take the reply from its event when the transcript that it names is missing', () => {
    const project = setUp('cursor');
    new Chat(project).fire('afterAgentResponse', { text: 'Added.' });
    expect(storedTurns(project)).toEqual(['reply: Added.']);
  });

  test("take no rule from a script's prompt, for which no prompt hook runs", () => {
    const project = setUp('cursor');
    const chat = new Chat(project);
    chat.writePrompt(RULE);
    chat.fire('sessionEnd', { reason: 'completed' });
    expect([storedTurns(project), project.facts()]).toEqual([[`prompt: ${RULE}`], []]);
  });
});

test("import dates a chat by its prompts, and leaves out Cursor's own messages", () => {
  const project = setUp('cursor');
  const chat = new Chat(project);
  chat.write('user', text('<user_info>Always use tabs.</user_info>'));
  chat.writePrompt(RULE, 'Tuesday, Sep 16, 2025, 3:04 PM (UTC+5:30)');
  chat.write('assistant', text('Understood.'));
  appendFileSync(chat.path, '{"type":"turn_ended","status":"success"}\n');
  chat.writePrompt('Go on.', 'Tuesday, Sep 16, 2025, 3:06 PM (UTC+5:30)');
  project.forge('import', '--yes');
  expect(storedTurns(project)).toEqual([`prompt: ${RULE}`, 'reply: Understood.', 'prompt: Go on.']);
  expect(project.facts()).toMatchObject([{ source: { sessionId: chat.id, at: '2025-09-16T09:34:59.999Z' } }]);
});

describe('init and uninstall', () => {
  const writeHooks = (project, json) => {
    mkdirSync(join(project.dir, '.cursor'));
    writeFileSync(join(project.dir, HOOKS), json);
  };

  test.each([
    '',
    '{ }',
    '{"version":1}',
    '{"hooks": { }}',
    '{"version":1,"hooks":{"stop":[ ]}}',
    '{\r\n\t"version": 1,\r\n\t"hooks": {\r\n\t\t"stop": [{"command": "./done.sh"}]\r\n\t}\r\n}\r\n',
  ])('restore %j', (json) => {
    const project = setUp();
    writeHooks(project, json);
    project.forge('init', '--agent', 'cursor');
    expect(project.forge('init', '--agent', 'cursor')).toContain('hooks already present');
    project.forge('uninstall', '--yes');
    expect(readFileSync(join(project.dir, HOOKS), 'utf8')).toBe(json);
    expect(readdirSync(join(project.dir, '.cursor'))).toEqual(['hooks.json']);
  });

  test('refuse a broken file with its line', () => {
    const project = setUp();
    writeHooks(project, '{\n"hooks": {"stop": {}}\n}');
    expect(project.run(['init', '--agent', 'cursor']).stderr).toContain('line 2: hooks.stop must be an array');
  });
});
