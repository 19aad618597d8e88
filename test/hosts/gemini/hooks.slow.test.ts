import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { put } from '../../support/files.mjs';
import { scratchProject, storedTurns } from '../../support/scratch.mjs';

const fixture = (name) => readFileSync(new URL(`../../fixtures/gemini/${name}`, import.meta.url), 'utf8');
const PAYLOADS = JSON.parse(fixture('payloads.json'));
const SESSION_ID = PAYLOADS.SessionStart.session_id;
const TRANSCRIPT = `chats/session-2026-12-29T20-34-${SESSION_ID.slice(0, 8)}.jsonl`;

function startClient({ isTerminal = true } = {}) {
  const project = scratchProject({ init: false });
  project.forge('init', '--agent', 'gemini');
  const folder = join(project.home, '.gemini', 'tmp', 'my-app');
  put(folder, '.project_root', project.dir);
  put(
    folder,
    'logs.json',
    JSON.stringify([{ sessionId: isTerminal ? SESSION_ID : 'earlier', message: 'Typed once.' }]),
  );
  const transcript = put(folder, TRANSCRIPT, `${fixture('session.jsonl').split('\n')[0]}\n`);
  const { hooks } = JSON.parse(readFileSync(join(project.dir, '.gemini/settings.json'), 'utf8'));
  const write = (...rows) => appendFileSync(transcript, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  const fire = (event, fields) => {
    const { command, env } = hooks[event][0].hooks[0];
    const input = JSON.stringify({ ...PAYLOADS[event], cwd: project.dir, transcript_path: transcript, ...fields });
    const options = { input, cwd: project.dir, env: { ...project.env, ...env }, extendEnv: false };
    const { stdout } = execaSync('sh', ['-c', command], options);
    const output = JSON.parse(stdout || '{}');
    return { stdout, context: output.hookSpecificOutput?.additionalContext ?? '', notice: output.systemMessage };
  };
  return { project, folder, write, fire };
}

const compaction = (id) => [
  { id, type: 'user', content: [{ text: '<state_snapshot>Work goes on.</state_snapshot>' }] },
  { id: `${id}-receipt`, type: 'gemini', content: [{ text: 'Got it. Thanks for the additional context!' }] },
];
const calling = (name) => ({
  id: name,
  type: 'gemini',
  model: 'm',
  content: '',
  toolCalls: [{ name, status: 'scheduled' }],
});

test('the brief at the start goes with the first prompt, once, and its angle brackets are explained', () => {
  const { project, write, fire } = startClient();
  project.forge('remember', 'Never use Array<any>.');
  const { context, notice } = fire('BeforeAgent', { prompt: 'Hello.' });
  expect(context).toMatch(/^# Forge memory.*Array<any>.*less-than sign/s);
  expect(notice).toContain('Forge restored 1 fact');
  // The terminal does not wait for this event.
  expect(fire('SessionStart').stdout).toBe('');
  write({ id: 'reply', type: 'gemini', model: 'm', content: 'Hi.' });
  expect(fire('BeforeAgent', { prompt: 'Go on.' }).context).not.toMatch(/# Forge memory|less-than/);
  expect(fire('SessionStart', { source: 'resume' }).stdout).toBe('');
  expect(fire('BeforeAgent', { prompt: 'Again.' }).context).toContain('# Forge memory');
});

test('a session whose transcript cannot be found still gets the brief, and its first prompt counts', () => {
  const { project, fire } = startClient({ isTerminal: false });
  const missing = { transcript_path: join(project.scratch, 'missing.jsonl') };
  project.forge('remember', 'Never use Redis.');
  fire('SessionStart', missing);
  expect(fire('BeforeAgent', { ...missing, prompt: 'Never log email addresses.' }).context).toContain('Redis');
  expect(project.facts()).toHaveLength(2);
});

test("after a compaction the whole brief comes in one part, with the main agent's next tool and no subagent's", () => {
  const { write, fire } = startClient();
  for (const screen of ['invoice', 'stock', 'refund', 'order', 'tax']) {
    const prompt = Array.from(
      { length: 50 },
      (_, row) => `On the ${screen} screen, row ${row} needs more room for Zoë.`,
    ).join(' ');
    write({ id: screen, type: 'user', content: [{ text: prompt }], displayContent: [{ text: prompt }] });
  }
  write(...compaction('summary'), calling('invoke_agent'));
  expect(fire('AfterTool', { tool_name: 'list_directory' }).stdout).toBe('');
  const { context, stdout } = fire('AfterTool', { tool_name: 'invoke_agent' });
  expect(context.length).toBeGreaterThan(10_000);
  expect(context.match(/# Forge memory/g)).toHaveLength(1);
  expect(context).toContain('Zoë');
  expect(stdout).toMatch(/^[ -~]+$/);
  expect(fire('AfterTool', { tool_name: 'invoke_agent' }).stdout).toBe('');
});

test.each([
  ['a script', "We'll use Postgres for the database.", 0],
  ['the terminal after /clear', "We'll use Redis for the cache.", 1],
])('a first prompt from %s', (_who, prompt, facts) => {
  const { project, folder, fire } = startClient({ isTerminal: false });
  put(folder, 'logs.json', JSON.stringify([{ sessionId: 'earlier', message: "We'll use Redis for the cache." }]));
  fire('BeforeAgent', { prompt: `<hook_context>Never use tabs.</hook_context>\n\n${prompt}` });
  expect(storedTurns(project)).toEqual([`prompt: ${prompt}`]);
  expect(project.facts()).toHaveLength(facts);
});

test('with no transcript the reply comes from the payload, and ending three times changes nothing', () => {
  const { project, fire } = startClient();
  fire('BeforeAgent', { transcript_path: '' });
  fire('AfterAgent', { transcript_path: '', prompt_response: 'Set up.' });
  fire('SessionEnd');
  const once = storedTurns(project);
  for (const _again of [2, 3]) expect(fire('SessionEnd').stdout).toBe('');
  expect(storedTurns(project)).toEqual(once);
  expect(once).toEqual([`prompt: ${PAYLOADS.BeforeAgent.prompt}`, 'reply: Set up.']);
});

test("import finds this project's sessions, and doubles nothing that a hook stored", () => {
  const { project, folder, fire } = startClient();
  fire('BeforeAgent');
  const recorded = fixture('session.jsonl');
  put(folder, TRANSCRIPT, recorded);
  put(folder, '../other/.project_root', project.scratch);
  put(
    folder,
    '../other/chats/session-1-0000.jsonl',
    recorded.replaceAll('Carry on', 'Elsewhere').replaceAll('"id":"', '"id":"x'),
  );
  project.forge('import', '--yes');
  expect(
    storedTurns(project)
      .filter((turn) => turn.startsWith('prompt'))
      .sort(),
  ).toEqual([
    'prompt: /tidy the tests',
    'prompt: Carry on.',
    'prompt: Fill the window.',
    'prompt: Have a helper look.',
    'prompt: Money stays in whole cents. Set that up.',
    'prompt: Read @notes.txt and say what it is.',
  ]);
});

test('a rule that the file named by context.fileName holds is left out of the brief', () => {
  const { project, fire } = startClient();
  for (const rule of ['Never edit files under generated/.', 'Never commit secrets.']) project.forge('remember', rule);
  put(project.home, '.gemini/settings.json', '{ // mine\n"context": { "fileName": ["AGENTS.md"] } }');
  put(project.dir, 'AGENTS.md', '- Never edit files under generated/.\n');
  put(project.dir, 'GEMINI.md', '- Never commit secrets.\n');
  fire('SessionStart');
  const { context } = fire('BeforeAgent', { prompt: 'Hello.' });
  expect(context).toContain('Never commit secrets.');
  expect(context).not.toContain('generated/');
});

test('a tool result past the size limit is no lost turn', () => {
  const { fire } = startClient();
  expect(fire('AfterTool', { tool_response: { llmContent: 'A'.repeat(4_000_000) } }).stdout).toBe('');
});

test('a finding is kept if its command has succeeded in the turn', () => {
  const { project, write, fire } = startClient();
  const prompt = 'Get the tests to pass.';
  const run = (command, output) => ({
    id: command,
    type: 'gemini',
    model: 'm',
    content: '',
    toolCalls: [
      {
        name: 'run_shell_command',
        args: { command },
        status: 'success',
        result: [{ functionResponse: { response: { output } } }],
      },
    ],
  });
  fire('BeforeAgent', { prompt });
  const notes = [
    'Noted (learned): The tests fail outside UTC; run `TZ=UTC npm test`.',
    'Noted (learned): The linter needs its own config; run `npx eslint -c lint.js`.',
  ];
  write(
    { id: 'prompt', type: 'user', content: [{ text: prompt }] },
    run('npx eslint -c lint.js', 'Output: broken\nExit Code: 2'),
    run('TZ=UTC npm test', 'Output: passed'),
    { id: 'reply', type: 'gemini', model: 'm', content: notes.join('\n') },
  );
  fire('AfterAgent');
  expect(project.facts()).toMatchObject([{ kind: 'lesson', text: expect.stringContaining('UTC') }]);
});
