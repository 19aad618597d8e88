import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../../src/store/schema';
import {
  databaseFile,
  expectSound,
  fill,
  hook,
  prompt,
  startHook,
  turnTexts,
  withDatabase,
  writePrompt,
} from '../../support/faults.mjs';
import { FORGE, Session } from '../../support/host.mjs';
import { startedSession } from '../../support/scratch.mjs';
import { killer } from './killer.mjs';

function sending(session, event, fields) {
  const child = startHook(session.project, event);
  child.stdin.end(session.payload(event, fields));
  return child;
}

/** Also clears the files that the next kill is timed by. */
const isIntact = (project) => withDatabase(project, (db) => db.pragma('integrity_check', { simple: true })) === 'ok';

test('200 kills during capture lose nothing that was accepted, and double nothing', async () => {
  const recorded = await startedSession();
  const { project } = recorded;
  const unrecorded = new Session(project);
  const { kill, rounds } = killer(project, 1);
  const owed = [];
  for (const round of rounds(200, 21)) {
    const session = round % 2 ? recorded : unrecorded;
    const text = `Never edit files under area${round}/.`;
    session.promptId = randomUUID();
    const wasAccepted = await kill(sending(session, 'UserPromptSubmit', { prompt: text }));
    // The client goes on after a killed hook, so a transcript has the prompt in any case.
    if (session === recorded) writePrompt(session, text);
    if (wasAccepted || session === recorded) owed.push(text);
    expect(isIntact(project)).toBe(true);
  }
  await hook(recorded, 'Stop', {});

  const stored = turnTexts(project);
  expect(stored).toEqual(expect.arrayContaining(owed));
  expect(new Set(stored).size).toBe(stored.length);
  expect(project.facts().reduce((sum, { mentions }) => sum + mentions, 0)).toBe(stored.length);
  expectSound(project);
});

test('kills while waiting turns are taken in lose and double none', async () => {
  const session = await startedSession();
  const { project } = session;
  const { kill, rounds } = killer(project, 2);
  const said = [];
  for (const round of rounds(25, 3)) {
    said.push(`Never edit files under area${round}/.`);
    withDatabase(project, (db) => db.pragma('user_version = 999'));
    await prompt(session, said.at(-1));
    withDatabase(project, (db) => db.pragma(`user_version = ${FORMAT_VERSION}`));
    await kill(sending(session, 'Stop', {}));
  }

  expect(turnTexts(project)).toEqual(said);
  expectSound(project);
});

test('60 kills during a rebuild leave the facts as they were', async () => {
  const session = await startedSession();
  const { project } = session;
  await fill(session, 150);
  const facts = () => withDatabase(project, (db) => db.prepare('SELECT * FROM facts').all());
  const before = facts();
  const { kill, rounds } = killer(project, 3);
  for (const _round of rounds(60, 11)) {
    await kill(spawn(process.execPath, [FORGE, 'rebuild'], { cwd: project.dir, env: project.env }));
    expect(facts()).toEqual(before);
  }

  expect(before).toHaveLength(150);
  expectSound(project);
});

test('60 kills while the schema is created leave a database that the next hook can use', async () => {
  const session = await startedSession();
  const { project } = session;
  const { kill, rounds } = killer(project, 4);
  for (const _round of rounds(60, 6)) {
    rmSync(databaseFile(project));
    await kill(sending(session, 'Stop', {}), databaseFile(project));
    expect((await prompt(session, 'Why does the test fail?')).notice).toBe('');
    expect(withDatabase(project, (db) => db.prepare('SELECT text FROM turns').all())).toHaveLength(1);
    expect(isIntact(project)).toBe(true);
  }
});
