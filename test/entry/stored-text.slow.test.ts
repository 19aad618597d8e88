// biome-ignore-all lint/suspicious/noControlCharactersInRegex: the tests look for control characters
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { factTexts, filesHolding, hook, memoryFolder, prompt, turnTexts, withDatabase } from '../support/faults.mjs';
import { Session } from '../support/host.mjs';
import { startedSession } from '../support/scratch.mjs';

const CODES = '\x1b[2J\x1b]0;title\x07\x9b31m\x08\u202e';
const HEADINGS = ['\n', '\r', '\u2028', '\x85', '\v'].map((end) => `${end}## Forged heading${end}`).join('');
const ACTIVE = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/;

function toolCall(session, name, input, toolUseResult, result = { content: 'ok' }) {
  const id = `call-${name}-${session.lastRow}`;
  session.write({ type: 'assistant', message: { id, content: [{ type: 'tool_use', id, name, input }] } });
  session.write({
    type: 'user',
    toolUseResult,
    message: { content: [{ type: 'tool_result', tool_use_id: id, ...result }] },
  });
}

/** Sends `extra` in by every way there is. Each way has a word of its own, to show that it was taken. */
async function sendEverywhere(session, extra) {
  const { project } = session;
  project.forge('init', `Ledger ${extra}`);
  await session.say(`We'll use Postgres for the database ${extra} because it is fast ${extra}`);
  toolCall(session, 'Edit', { file_path: join(project.dir, `edited ${extra}.ts`) }, {});
  toolCall(session, 'ExitPlanMode', {}, { plan: `# Planned ${extra}`, filePath: 'plan.md' });
  toolCall(session, 'TodoWrite', {}, { oldTodos: [], newTodos: [{ content: `Listed ${extra}`, status: 'pending' }] });
  const question = `Asked ${extra}?`;
  toolCall(session, 'AskUserQuestion', {}, { questions: [{ question }], answers: { [question]: `Answered ${extra}` } });
  session.write({ type: 'attachment', attachment: { type: 'queued_command', prompt: `Queued ${extra}` } });
  await session.reply(`Replied ${extra}`);
  await session.compact(`Summarised ${extra}`);
  project.forge('turn', `Typed ${extra}`);
  project.forge('task', 'add', `Added ${extra}`);
  const { id } = JSON.parse(
    project.forge('remember', `## Remembered ${extra}`, '--reason', `Reasoned ${extra}`, '--json'),
  );
  project.forge('edit', id, `## Reworded ${extra}`, '--reason', `Reasoned ${extra}`);

  const log = project.forge('export');
  const ways =
    'Ledger Postgres edited Planned Listed Asked Answered Queued Replied Summarised Typed Added Reworded Reasoned';
  expect(ways.split(' ').filter((word) => !log.includes(word))).toEqual([]);
}

test('stored text forges no heading, and sends no code to a terminal, through any command or hook', async () => {
  const session = await startedSession();
  const { project } = session;
  session.id += CODES + HEADINGS;
  writeFileSync(join(project.dir, '.git', 'HEAD'), `ref: refs/heads/branch${CODES}${HEADINGS}`);
  await sendEverywhere(session, CODES + HEADINGS);
  await session.say(`Never use Redis ${CODES}.`);
  writeFileSync(join(project.dir, '.git', 'HEAD'), 'ref: refs/heads/main');

  const outputs = [await session.compact(), await session.say('Add a Redis cache.')];
  await session.end();
  outputs.push(await new Session(project).start(), (await hook(session, 'SubagentStart', { agent_id: 'a' })).context);
  const facts = project.facts();
  const decision = facts.find(({ text }) => text.includes('Postgres')).id;
  const commands = [
    ...['brief', 'list', 'log', 'export', 'task', 'tensions', 'doctor', 'undo'].map((name) => [name]),
    ...facts.map(({ id }) => ['why', id]),
    ...[
      ['brief', '--for', 'compaction'],
      ['search', 'forged'],
      ['approve', 'unclear'],
      ['approve', decision],
    ],
  ];
  const printed = [
    ...commands,
    ...commands.map((args) => [...args, '--json']),
    ['recall'],
    ['forget', decision, '--purge'],
  ];
  for (const { stdout, stderr } of printed.map((args) => project.run(args))) outputs.push(stdout + stderr);

  expect(outputs[0]).toContain('Forged heading');
  for (const output of outputs) {
    expect(output).not.toMatch(ACTIVE);
    expect(output).not.toMatch(/^(?:- )?#+ (?:Forged|Reworded|Planned)/m);
  }
});

const TOKEN = ['ghp', 'Fake0'.repeat(8)].join('_');
const SECRETS = `${TOKEN} with password=${'hunter'}2fake and <private>confidential</private> too`;

function filesWithSecrets(project) {
  const folders = [memoryFolder(project), join(project.home, '.forge'), join(project.dir, '.claude')];
  return folders.flatMap((folder) =>
    ['Fake0Fake0', 'hunter2', 'confidential'].flatMap((part) => filesHolding(folder, part)),
  );
}

test('no secret reaches a file by any way in', async () => {
  const session = await startedSession();
  await sendEverywhere(session, SECRETS);

  expect(filesWithSecrets(session.project)).toEqual([]);
  expect(factTexts(session.project)).toContain('[redacted]');
});

test('no secret reaches a file while turns wait, or with input that cannot be read', async () => {
  const session = await startedSession();
  const { project } = session;
  withDatabase(project, (db) => db.pragma('user_version = 999'));
  await prompt(session, `Typed ${SECRETS}`);
  await session.reply(`Replied ${SECRETS}`);
  await session.compact(`Summarised ${SECRETS}`);
  await project.fire('UserPromptSubmit', `{"prompt": ${SECRETS}`);

  expect(filesHolding(memoryFolder(project), '[redacted]')).toHaveLength(3);
  expect(filesWithSecrets(project)).toEqual([]);
});

test('a secret that straddles the cut in a long prompt is removed whole', async () => {
  const session = await startedSession();
  await prompt(session, `${'word '.repeat(30_000)}${TOKEN}${' word'.repeat(19_990)}`);

  expect(turnTexts(session.project)[0]).toContain('Forge cut');
  expect(filesWithSecrets(session.project)).toEqual([]);
});
