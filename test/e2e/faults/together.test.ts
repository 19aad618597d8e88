import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectSound, filesHolding, rules, turnTexts } from '../../support/faults.mjs';
import { put } from '../../support/files.mjs';
import { Session } from '../../support/host.mjs';
import { distill } from '../../support/lessons.mjs';
import { overStdio } from '../../support/mcp.mjs';
import { eventually, forge, projectUsing, startModel, workerGone } from '../../support/model.mjs';
import { startedSession } from '../../support/scratch.mjs';
import { sessionStart } from '../../support/team.mjs';
import { imported, pastSession } from '../../support/transcripts.mjs';
import { startUi } from '../../support/ui.mjs';

test('sessions write beside an MCP server, the page, a model worker and an import', async () => {
  const model = await startModel();
  const project = projectUsing(model);
  const past = rules(1500, 'imported');
  const transcript = pastSession(project, past);
  const tasks = [0, 1, 2, 3].map((at) => JSON.parse(project.forge('task', 'add', `Ship part${at}`, '--json')).id);
  const [{ call }, page] = await Promise.all([overStdio(project), startUi(project)]);
  const said = ['a', 'b', 'c', 'd'].map((name) => rules(4, `live${name}`));

  const talk = async (prompts) => {
    const session = new Session(project);
    await session.start();
    for (const text of prompts) await session.say(text);
    await session.end();
  };
  // They share no words with the prompts, so they are the agent's own whichever prompt is the latest.
  const noted = [0, 1, 2, 3, 4, 5].map((at) => `The cache of region${at} warms up slowly.`);

  const note = async () => {
    for (const text of noted) expect((await call('remember', { text })).error).toBeUndefined();
  };
  const browse = async () => {
    for (const id of tasks) {
      expect((await page.act({ type: 'move', id, state: 'done' })).status).toBe(200);
      for (const view of ['brief?for=start', 'facts', 'timeline']) expect((await page.get(view)).status).toBe(200);
    }
  };
  const [run] = await Promise.all([forge(project, 'import', transcript), note(), browse(), ...said.map(talk)]);
  await new Session(project).start();
  await eventually(() => expect(model.requests.length).toBeGreaterThan(0));
  await workerGone(project);

  expect(run.exitCode).toBe(0);
  expect(turnTexts(project).sort()).toEqual([...past, ...said.flat()].sort());
  expect(
    project
      .facts()
      .map(({ text }) => text)
      .sort(),
  ).toEqual([...past, ...said.flat(), ...noted].sort());
  const sent = model.requests.flatMap(({ input }) => input.turns.map(({ user }) => user));
  expect(said.flat()).toEqual(expect.arrayContaining(sent));
  expectSound(project);
});

test('a purge reaches what import, sharing, distilling and the page have stored, and names what is not its to erase', async () => {
  const session = await startedSession();
  const { project } = session;
  const secret = 'Never run migrations against the Zanzibarq cluster.';
  const other = 'Never run migrations without a backup.';
  const transcript = pastSession(project, [secret, other, secret, other]);
  imported(project);
  const { id } = project.facts().find(({ text }) => text === secret);
  const [{ path: sharedFile }] = JSON.parse(project.forge('share', id, '--json'));
  const lesson = distill(project).files.find(({ path }) => /zanzibarq|against/.test(path)).path;
  const [{ call }, page] = await Promise.all([overStdio(project), startUi(project)]);
  await page.act({ type: 'edit', id, fields: { reason: 'Zanzibarq is live' } });
  await session.compact(`The user said: ${secret}`);
  const backup = put(project.scratch, 'export.jsonl', project.forge('export'));

  const { files, unreached } = JSON.parse(project.forge('forget', id, '--purge', '--yes', '--json'));
  const skill = join('.claude', 'skills', 'migrations-lessons', 'SKILL.md');
  expect(files).toEqual([sharedFile, lesson]);
  expect(unreached.join('\n')).toContain(skill);
  expect(filesHolding(project.dir, 'anzibarq')).toEqual([skill]);
  expect(filesHolding(join(project.home, '.forge'), 'anzibarq')).toEqual([]);

  imported(project, transcript, backup, session.transcript);
  await sessionStart(project);
  const shown = [
    await call('search', { query: 'migrations' }),
    await page.get('facts?past=1'),
    await page.get('timeline'),
  ];
  expect(JSON.stringify(shown)).toContain('backup');
  expect(JSON.stringify(shown) + project.forge('compactions')).not.toMatch(/anzibarq/i);
  expect(filesHolding(project.dir, 'anzibarq')).toEqual([skill]);
  expectSound(project);
});
