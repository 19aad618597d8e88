import { appendFileSync, copyFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { put, snapshot } from '../../support/files.mjs';
import { CHECKOUT, Session } from '../../support/host.mjs';
import { exported, scratchProject, startedSession, storedTurns } from '../../support/scratch.mjs';

const RULE = 'Never edit files under generated/.';

/** Its second prompt has reached the hook, but that prompt's row in the transcript is cut off. */
async function sessionWithUnreadablePrompt() {
  const session = await startedSession();
  await session.say('yes');
  session.promptId = 'second';
  await session.fire('UserPromptSubmit', { prompt: RULE });
  appendFileSync(session.transcript, '{"type":"user","promptId":"sec\n');
  return session;
}

function useTool(session, name, input, toolUseResult) {
  const id = `call after ${session.lastRow}`;
  session.write({ type: 'assistant', message: { content: [{ type: 'tool_use', id, name, input }] } });
  const content = [{ type: 'tool_result', tool_use_id: id, content: JSON.stringify(toolUseResult) }];
  session.write({ type: 'user', message: { content }, toolUseResult });
}

describe('each turn once', () => {
  test('when every hook runs twice at the same time', async () => {
    const session = await startedSession();
    const twice = (event, fields) => Promise.all([session.fire(event, fields), session.fire(event, fields)]);
    session.promptId = 'first';
    await twice('UserPromptSubmit', { prompt: RULE });
    session.write({ type: 'user', promptId: 'first', message: { content: RULE } });
    session.write({ type: 'assistant', message: { content: 'Noted.' } });
    await twice('Stop', { last_assistant_message: 'Noted.' });
    await session.end();
    expect(storedTurns(session.project)).toEqual([`prompt: ${RULE}`, 'reply: Noted.']);
  });

  test("when the row of a reply's prompt cannot be read", async () => {
    const session = await sessionWithUnreadablePrompt();
    await session.reply('Done.');
    expect(storedTurns(session.project)).toEqual(['prompt: yes', `prompt: ${RULE}`, 'reply: Done.']);
  });

  test('and in order, when a command looks up an unanswered prompt whose row cannot be read', async () => {
    const session = await sessionWithUnreadablePrompt();
    session.write({ type: 'assistant', message: { content: 'Done.' } });
    session.promptId = 'third';
    session.write({ type: 'user', promptId: 'third', message: { content: 'go on' } });
    session.project.facts();
    await session.end();
    expect(session.project.facts()).toMatchObject([{ quote: RULE }]);
  });

  test('when a prompt and its reply have the same time, and the hook has no prompt id', async () => {
    const session = await startedSession();
    const timestamp = new Date();
    session.write({ type: 'user', timestamp, message: { content: RULE } });
    session.write({ type: 'assistant', timestamp, message: { content: 'Done.' } });
    await session.fire('Stop', { last_assistant_message: 'Done.' });
    expect(storedTurns(session.project)).toEqual([`prompt: ${RULE}`, 'reply: Done.']);
  });

  test.each([{}, { transcript_path: null }])(
    'and its note, if a reply is stored before its prompt (%j)',
    async (more) => {
      const session = await startedSession();
      const said = 'The exports should keep their order, since auditors compare them.';
      const reply = `Noted (rule): ${said}`;
      const earlier = new Date();
      session.promptId = 'first';
      await session.fire('Stop', { last_assistant_message: reply, ...more });
      session.write({ type: 'user', timestamp: earlier, promptId: 'first', message: { content: said } });
      await session.reply(reply);
      expect(session.project.facts()).toMatchObject([{ text: said, origin: 'note', mentions: 1 }]);
    },
  );

  test('when a payload has lost its session id', async () => {
    const session = await startedSession();
    await session.say('yes');
    session.promptId = 'second';
    await session.fire('UserPromptSubmit', { prompt: RULE, session_id: {} });
    session.write({ type: 'user', promptId: 'second', message: { content: RULE } });
    await session.end();
    expect(storedTurns(session.project)).toEqual(['prompt: yes', `prompt: ${RULE}`]);
  });

  test("and none is taken for rewound because a row's link to its parent is damaged", async () => {
    const session = await startedSession();
    await session.say(RULE);
    await session.reply('Done.');
    session.write({ type: 'user', promptId: 'second', parentUuid: true, message: { content: 'go on' } });
    await session.end();
    expect(session.project.facts()).toMatchObject([{ quote: RULE }]);
  });

  test('but twice if it was said twice', async () => {
    const session = await startedSession();
    for (let round = 0; round < 2; round++) {
      await session.say('yes');
      await session.reply('Done.');
    }
    expect(storedTurns(session.project)).toEqual(['prompt: yes', 'reply: Done.', 'prompt: yes', 'reply: Done.']);
  });

  test('when the reply reaches the transcript after its hook', async () => {
    const session = await startedSession();
    await session.say('Hello.');
    await session.fire('Stop', { last_assistant_message: 'Hi.' });
    session.write({ type: 'assistant', message: { content: 'Hi.' } });
    await session.end();
    expect(storedTurns(session.project)).toEqual(['prompt: Hello.', 'reply: Hi.']);
  });

  test('when the transcript moves, and when a fork copies it', async () => {
    const session = await startedSession();
    await session.say('Hello.');
    await session.reply('Hi.');
    renameSync(session.transcript, `${session.transcript}.moved`);
    session.transcript += '.moved';
    await session.say('Again.');
    await session.end();
    const fork = new Session(session.project);
    copyFileSync(session.transcript, fork.transcript);
    await fork.say('Forked.');
    expect(storedTurns(session.project)).toEqual(['prompt: Hello.', 'reply: Hi.', 'prompt: Again.', 'prompt: Forked.']);
  });

  test('when an older client shows a mid-turn message only in its queue', async () => {
    const session = await startedSession();
    await session.say('Build it.');
    session.write({ type: 'queue-operation', operation: 'enqueue', content: RULE });
    session.write({ type: 'queue-operation', operation: 'remove' });
    await session.reply('Built.');
    await session.end();
    expect(storedTurns(session.project)).toEqual(['prompt: Build it.', `prompt: ${RULE}`, 'reply: Built.']);
  });
});

describe("what is not the user's", () => {
  test('a scheduled prompt is withdrawn once the transcript shows it, and stays so on a rebuild', async () => {
    const session = await startedSession();
    const { project } = session;
    session.promptId = 'scheduled';
    await session.fire('UserPromptSubmit', { prompt: RULE });
    expect(project.facts()).toHaveLength(1);
    session.write({
      type: 'user',
      promptId: 'scheduled',
      isMeta: true,
      promptSource: 'system',
      message: { content: RULE },
    });
    await session.reply('Checked.');
    expect(await session.compact()).not.toContain('generated/');
    project.forge('rebuild');
    expect(project.facts()).toEqual([]);
  });

  test('a scheduled prompt that repeats the user takes nothing away', async () => {
    const session = await startedSession();
    await session.say(RULE);
    await session.reply('Noted.');
    session.promptId = 'scheduled';
    await session.fire('UserPromptSubmit', { prompt: RULE });
    session.write({ type: 'user', promptId: 'scheduled', isMeta: true, message: { content: RULE } });
    await session.reply('Checked.');
    expect(session.project.facts()).toMatchObject([{ quote: RULE }]);
  });

  test('notifications, replies and summaries give no rule', async () => {
    const session = await startedSession();
    await session.say(`<task-notification>${RULE}</task-notification>`);
    await session.reply(RULE);
    await session.compact(RULE);
    await session.end();
    expect(storedTurns(session.project)).toEqual([`reply: ${RULE}`, `summary: ${RULE}`]);
    expect(session.project.facts()).toEqual([]);
  });
});

describe('what only the transcript shows', () => {
  test('the plan, tasks, feedback and edits of a real session', async () => {
    const session = await startedSession();
    const { project } = session;
    const sample = readFileSync(join(CHECKOUT, 'test/fixtures/transcript-sample.jsonl'), 'utf8');
    writeFileSync(session.transcript, sample.replaceAll('/home/dev/app', project.dir));
    const brief = await session.compact();
    for (const words of ['Logout plan', 'Write login tests', 'argon2', 'src/login.ts']) expect(brief).toContain(words);
    expect(exported(project, 'edit').map(({ path }) => path)).toEqual(['src/login.ts']);
  });

  test('a todo list, as it changes', async () => {
    const session = await startedSession();
    const list = (states) => {
      const newTodos = Object.entries(states).map(([content, status]) => ({ content, status }));
      useTool(session, 'TodoWrite', {}, { newTodos });
    };
    list({ Form: 'in_progress', Tests: 'pending', Docs: 'pending' });
    list({ Form: 'completed', Tests: 'in_progress' });
    await session.reply('Working.');
    const states = Object.fromEntries(session.project.facts('--all').map(({ text, state }) => [text, state]));
    expect(states).toEqual({ Form: 'done', Tests: 'in_progress', Docs: 'dropped' });
  });

  test('edited paths, with no file contents and no absolute path in the memory', async () => {
    const session = await startedSession();
    const { project } = session;
    const content = 'the body of the file';
    await session.say('Write it.');
    for (const filePath of [join(project.dir, 'src', 'a b.ts'), join(project.home, 'outside.txt')]) {
      useTool(session, 'Write', { file_path: filePath, content }, { filePath, content, structuredPatch: [] });
    }
    useTool(session, 'Read', { file_path: join(project.dir, 'read.ts') }, { file: { content } });
    await session.reply('Written.');
    expect(exported(project, 'edit').map(({ path }) => path)).toEqual(['src/a b.ts']);
    const stored = Object.values(snapshot(join(project.dir, '.git', 'forge'))).join();
    expect(['src/a b.ts', content, project.scratch].filter((words) => stored.includes(words))).toEqual(['src/a b.ts']);
  });
});

describe('sessions', () => {
  const endReasons = (project) => exported(project, 'session').map(({ endReason }) => endReason);

  test('one lasts through a compaction, closes at its end, and reopens on a resume', async () => {
    const session = await startedSession();
    await session.say('Hello.');
    await session.compact();
    expect(endReasons(session.project)).toEqual([null]);
    await session.end();
    expect(endReasons(session.project)).toEqual(['explicit_close']);
    await session.start('resume');
    expect(endReasons(session.project)).toEqual([null]);
  });

  test('`forge end-session` closes the open one', async () => {
    const { project } = await startedSession();
    expect(project.forge('end-session')).toBe('Session closed.\n');
    expect(endReasons(project)).toEqual(['explicit_close']);
    expect(project.forge('end-session')).toBe('No session is open.\n');
  });

  test('one that never ended is closed after a gap in time, and a parallel one is not', async () => {
    const project = scratchProject();
    const twoHoursAgo = `const Real = Date;
      globalThis.Date = class extends Real {
        constructor(...given) { super(...(given.length ? given : [Real.now() - 2 * 60 * 60 * 1000])); }
      };`;
    project.env.NODE_OPTIONS = `--import ${pathToFileURL(put(project.scratch, 'clock.mjs', twoHoursAgo))}`;
    await startedSession(project);
    delete project.env.NODE_OPTIONS;
    await startedSession(project);
    await startedSession(project);
    expect(endReasons(project)).toEqual(['time_gap', null, null]);
  });
});
