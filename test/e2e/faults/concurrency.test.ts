import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { databaseFile, expectSound, prompt, RULE, turnTexts } from '../../support/faults.mjs';
import { FORGE, Session } from '../../support/host.mjs';
import { scratchProject } from '../../support/scratch.mjs';

test('16 sessions write at once beside readers, and nothing is lost or doubled', async () => {
  const project = scratchProject();
  const said = [];
  let isWriting = true;
  const write = async (_, writer) => {
    const session = new Session(project);
    await session.start();
    for (const text of [RULE, `Never edit files under area${writer}/.`, `Why does test ${writer} fail?`]) {
      await session.say(text);
      await session.reply(`Reply ${writer} to: ${text}`);
      said.push(text, `Reply ${writer} to: ${text}`);
    }
  };
  const read = async (command) => {
    while (isWriting) {
      const options = { cwd: project.dir, env: project.env };
      JSON.parse((await promisify(execFile)(process.execPath, [FORGE, command, '--json'], options)).stdout);
    }
  };
  const writers = Promise.all(Array.from({ length: 16 }, write)).finally(() => (isWriting = false));
  await Promise.all([writers, read('list'), read('brief')]);

  expect(turnTexts(project).sort()).toEqual(said.sort());
  expect(project.facts().filter(({ quote }) => quote === RULE)).toMatchObject([{ mentions: 16 }]);
  expectSound(project);
});

test('16 hooks that find no database create one between them', async () => {
  const project = scratchProject();
  rmSync(databaseFile(project));
  const said = Array.from({ length: 16 }, (_, writer) => `Why does test ${writer} fail?`);
  const outcomes = await Promise.all(said.map((text) => prompt(new Session(project), text)));

  expect(outcomes.filter(({ notice }) => notice)).toEqual([]);
  expect(turnTexts(project).sort()).toEqual(said.sort());
  expectSound(project);
});
