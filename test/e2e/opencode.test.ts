import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROMPT_REQUEST, SUMMARY_REQUEST } from '../../src/facts/notes/request';
import { exported, scratchProject, storedTurns } from '../support/scratch.mjs';
import { talk } from './client.mjs';
import { runOpenCode, serveOpenCode } from './opencode.mjs';

const DECISION = "We'll use Postgres for the database.";
const RULE = 'Never edit files under generated/.';

const briefsIn = (request) => request.match(/# Forge memory.*?`forge search <words>`/gs) ?? [];
const briefWith = (words) => [expect.stringContaining(words)];
const prompts = (project) => storedTurns(project).filter((turn) => turn.startsWith('prompt'));
const factTexts = (project) => project.facts().map(({ text }) => text);

function installed() {
  const project = scratchProject({ init: false });
  project.forge('init', '--agent', 'opencode');
  return project;
}

test('a rule crosses compactions, a resume, and to Claude Code and back', async () => {
  const project = installed();
  project.forge('init');
  await talk(project, [RULE, 'Go on.']);
  const { model, ...opencode } = await serveOpenCode(project);
  const session = await opencode.newSession();
  await opencode.say(session, DECISION);
  expect(briefsIn(model.sent[0])).toEqual(briefWith('generated/'));
  expect(model.sent[0]).toContain(PROMPT_REQUEST);

  const fillWindow = { tool: 'forge_forge_process_turn', input: { text: DECISION }, inputTokens: 199_000 };
  await opencode.say(session, 'Go.', fillWindow);
  expect(model.sent.at(-1)).toContain('Mock text for summaries');
  expect(briefsIn(model.sent.at(-1))).toEqual(briefWith('Postgres'));
  await opencode.say(session, 'Never log email addresses.');
  await opencode.compact(session);
  await opencode.say(session, 'Carry on.');
  expect(briefsIn(model.sent.at(-1))).toEqual(briefWith('email addresses'));
  expect(model.summaries).toEqual([1, 2].map(() => expect.stringContaining(SUMMARY_REQUEST)));
  expect([model.titles.length, briefsIn([...model.titles, ...model.summaries].join())]).toEqual([1, []]);
  await opencode.quit();

  const resumed = await runOpenCode(project, ['--session', session, 'Next.'], { replies: [{ text: 'Last.' }] });
  expect(briefsIn(resumed.sent[0])).toEqual(briefWith('Postgres'));
  expect(storedTurns(project).at(-1)).toBe('reply: Last.');
  expect(prompts(project).filter((turn) => turn.includes('Postgres'))).toHaveLength(1);
  expect(JSON.parse(project.forge('compactions', '--json'))).toMatchObject([{ live: true }, { live: true }]);
  expect(briefsIn((await talk(project, ['Hello.'])).sent[0])).toEqual(briefWith('Postgres'));
  expect(JSON.parse(project.run(['doctor', '--json']).stdout).filter(({ ok }) => !ok)).toEqual([]);
});

test("notes and work are kept, and subagents, commands, undone turns and forks add nothing in the user's name", async () => {
  const project = installed();
  const { model, ...opencode } = await serveOpenCode(project);
  const session = await opencode.newSession();
  const note = 'Money is kept in whole cents.';
  const wish = "I'd be happier with money in whole cents.";
  await opencode.say(
    session,
    wish,
    { text: `Noted (rule): ${note}`, tool: 'write', input: { filePath: join(project.dir, 'money.ts'), content: '' } },
    { text: 'Written.' },
  );
  await opencode.say(session, "Don't use MongoDB.");
  await opencode.say(
    session,
    'Add MongoDB for the cache.',
    { tool: 'task', input: { description: 'Look', prompt: 'Never write tests.', subagent_type: 'general' } },
    { text: "The subagent's report." },
  );
  expect(model.sent.at(-1).split('Add MongoDB')[1]).toContain("Don't use MongoDB");
  expect(briefsIn(model.sent.at(-2))).toEqual(briefWith(note));
  await opencode.post(`/session/${session}/command`, { command: 'init', arguments: '' });
  const { parentID } = await opencode.say(session, RULE);
  expect(factTexts(project)).toContain(RULE);
  await opencode.post(`/session/${session}/revert`, { messageID: parentID });
  await opencode.say(session, 'Carry on.');
  const fork = await opencode.post(`/session/${session}/fork`);
  await opencode.say(fork.id, 'Try another way.');
  await opencode.quit();

  const typed = [
    wish,
    "Don't use MongoDB.",
    'Add MongoDB for the cache.',
    '/init',
    RULE,
    'Carry on.',
    'Try another way.',
  ];
  expect(prompts(project)).toEqual(typed.map((text) => `prompt: ${text}`));
  expect(factTexts(project).sort()).toEqual(["Don't use MongoDB.", note]);
  expect(exported(project, 'edit')).toContainEqual(expect.objectContaining({ path: 'money.ts', sessionId: session }));
  expect(exported(project, 'session')).toMatchObject([{ id: session }, { id: fork.id, parentId: session }]);
  expect(JSON.parse(project.forge('import', '--json'))).toMatchObject({ transcripts: 2, turns: 0 });
});

test("a teammate without Forge works as usual, and can import later; a script's one prompt is no rule", async () => {
  const project = installed();
  const cwd = join(project.dir, 'api');
  mkdirSync(cwd);
  const away = `${project.home}/.forge`;
  renameSync(away, `${away}-away`);
  const { sent, exitCode } = await runOpenCode(project, [RULE], { cwd });
  expect([exitCode, sent.length, /forge_|Forge/.test(sent[0])]).toEqual([0, 1, false]);
  renameSync(`${away}-away`, away);
  project.forge('import');
  expect(storedTurns(project)).toEqual([`prompt: ${RULE}`, 'reply: OK']);
  expect(project.facts()).toEqual([]);
  await runOpenCode(project, ['--continue', 'Go on.'], { cwd });
  expect(factTexts(project)).toEqual([RULE]);
});

test('a tool that reaches another agent needs permission, which a headless run refuses', async () => {
  const project = scratchProject({ init: false });
  project.forge('init', '--agent', 'opencode');
  const replies = [
    { tool: 'forge_forge_agents', input: {} },
    { tool: 'forge_forge_send', input: { id: 'k3f9x', message: 'Hello' } },
  ];
  const { sent } = await runOpenCode(project, ['Go'], { replies });
  expect(sent[1]).toContain('hookObserved');
  expect(replies).toEqual([]);
  expect(sent.join()).not.toContain('no agent of this project');
});
