import { expect, test } from 'vitest';
import { modelCheck, OBLIQUE, projectUsing, refuse, startModel, workerGone, workersOf } from '../../support/model.mjs';
import { startedSession } from '../../support/scratch.mjs';

// The worker sleeps for 21 seconds between them.
test('retries end after four attempts', async () => {
  const model = await startModel({ fault: (_, response) => refuse(response, 500) });
  const session = await startedSession(projectUsing(model));
  await session.say(OBLIQUE);
  await session.reply('Done.');
  await workerGone(session.project);
  await session.reply('Done.');
  expect([model.requests.length, await workersOf(session.project)]).toEqual([4, []]);
  expect(modelCheck(session.project).detail).toContain('1 turn given up on');
});
