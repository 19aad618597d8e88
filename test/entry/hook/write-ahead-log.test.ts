import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DECISION, databaseFile, RULE, turnTexts } from '../../support/faults.mjs';
import { startedSession } from '../../support/scratch.mjs';

const hasLog = ({ project }) => existsSync(`${databaseFile(project)}-wal`);

test("a prompt's hook leaves the checkpoint to Stop", async () => {
  const session = await startedSession();
  await session.say(DECISION);
  expect(hasLog(session)).toBe(true);

  await session.reply('Done.');
  expect(hasLog(session)).toBe(false);
});

test('prompts that no Stop follows are read from the log', async () => {
  const session = await startedSession();
  await session.say(DECISION);
  await session.say(RULE);

  expect(turnTexts(session.project)).toEqual([DECISION, RULE]);
});
