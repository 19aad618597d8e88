import { expect, test } from 'vitest';
import { FULL_REQUEST, PROMPT_REQUEST } from '../../src/facts/notes/request';
import { put } from '../support/files.mjs';
import { exported, scratchProject, storedTurns } from '../support/scratch.mjs';
import { talk } from './client.mjs';
import { runGemini, talkToGemini, trustFolder } from './gemini.mjs';

const DECISION = "We'll use Postgres for the database.";
const RULE = 'Never edit files under generated/.';
const NOTE = 'Money is kept in whole cents.';

const step = (text, ...replies) => ({ text, replies });
const briefsIn = (request) => request.match(/# Forge memory.*?`forge search (?:<words>|&lt;words&gt;)`/gs) ?? [];
const faultsOf = (project) => JSON.parse(project.run(['doctor', '--json']).stdout).filter(({ ok }) => !ok);
const turnsOfKind = (project, kind) => storedTurns(project).filter((turn) => turn.startsWith(kind));

function installed() {
  const project = scratchProject({ init: false });
  project.forge('init', '--agent', 'gemini');
  trustFolder(project);
  return project;
}

test('a session in the terminal shares its memory with Claude Code, and gets it back after each compaction', async () => {
  const project = installed();
  project.forge('init');
  await talk(project, [RULE, 'Go on.']);
  put(project.dir, 'notes.txt', 'Never use semicolons.\n');
  put(project.dir, '.gemini/commands/tidy.toml', 'prompt = "Never use tabs. Tidy {{args}}."\n');
  const edit = { text: `Noted (rule): ${NOTE}`, tool: 'write_file', input: { file_path: 'money.js', content: '0' } };
  const relay = { tool: 'mcp_forge_forge_process_turn', input: { text: DECISION }, inputTokens: 700_000 };
  const helper = { tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: 'Never use Redis. Look around.' } };
  const helpersWork = [
    { tool: 'list_directory', input: { dir_path: '.' } },
    { tool: 'complete_task', input: { result: { response: 'Looked.' } } },
  ];
  const steps = [
    step("I'd be happier with money in whole cents.", edit, { text: 'Set up.' }),
    step('Read @notes.txt and say what it is.', { text: 'A note.' }),
    step('/tidy the tests', { text: 'Tidied.' }),
    step(DECISION, relay, helper, ...helpersWork, { text: 'Agreed.' }),
    { text: '/compress', until: 'Chat history compressed' },
    step('Carry on.', { text: 'Carried on.' }),
    { text: '/clear', until: /Carried on.*Tips for getting started|^(?!.*Carried on)/s },
    step('Never commit .env files.', { text: 'Fresh start.' }),
  ];
  const { sent, screens } = await talkToGemini(project, steps);

  expect(briefsIn(sent[0])).toEqual([expect.stringContaining('generated/')]);
  for (const request of [FULL_REQUEST, PROMPT_REQUEST]) expect(sent[0]).toContain(request);
  expect(screens[0]).toContain('Forge restored');
  const [afterAutomatic, inHelper, afterHelper, afterManual, afterClear] = [5, 7, 8, 9, 10].map((index) => sent[index]);
  expect(afterAutomatic).toContain('Mock summary');
  expect(afterAutomatic).toContain('already took');
  expect(briefsIn(inHelper)).toEqual([]);
  expect(briefsIn(afterHelper)).toEqual([expect.stringContaining('Postgres')]);
  expect(briefsIn(afterManual.slice(afterManual.lastIndexOf('Carry on.')))).toEqual([expect.stringContaining(NOTE)]);
  expect(briefsIn(afterClear)).toEqual([expect.stringContaining('Postgres')]);

  const facts = ['generated/', 'whole cents', 'Postgres', '.env'].map((words) => expect.stringContaining(words));
  const stored = storedTurns(project);
  expect(project.facts().map(({ text }) => text)).toEqual(expect.arrayContaining(facts));
  expect(project.facts()).toHaveLength(facts.length);
  expect(stored.filter((turn) => turn.includes(DECISION))).toHaveLength(1);
  expect(stored).toEqual(expect.arrayContaining(['reply: Set up.', 'prompt: /tidy the tests']));
  expect(turnsOfKind(project, 'summary')).toHaveLength(2);
  expect(exported(project, 'edit')).toMatchObject([{ path: 'money.js' }]);
  project.forge('import', '--yes');
  expect(storedTurns(project)).toEqual(stored);
  expect(faultsOf(project)).toEqual([]);
  expect(briefsIn((await talk(project, ['Hello.'])).sent[0])).toEqual([expect.stringContaining('Postgres')]);
}, 300_000);

test("a headless prompt is a script's until the session is resumed, and is still in the conversation then", async () => {
  const project = installed();
  project.forge('remember', RULE);
  const first = await runGemini(project, DECISION);
  expect(first.stdout.trim()).toBe('OK');
  expect(briefsIn(first.sent[0])).toEqual([expect.stringContaining('generated/')]);
  for (const request of [FULL_REQUEST, PROMPT_REQUEST]) expect(first.sent[0]).not.toContain(request);
  expect(project.facts()).toHaveLength(1);

  const { sent } = await runGemini(project, 'Carry on.', ['--resume', 'latest']);
  expect(sent[0]).toContain(`${DECISION}\n<hook_context>`);
  expect(project.facts()).toHaveLength(2);
  expect(storedTurns(project)).toEqual([`prompt: ${DECISION}`, 'reply: OK', 'prompt: Carry on.', 'reply: OK']);
});
