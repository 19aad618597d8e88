// Whose words a turn holds. The hooks' own code runs in this process, on the rows that the real client writes.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openDatabase } from '../../../src/facts/open/database';
import { findMatchingTurns } from '../../../src/facts/tables/matches';
import { assignsRole } from '../../../src/facts/turns/authorship';
import { readFacts } from '../../../src/features/browse/read';
import { buildDelivery, captureDelivery, respondToPrompt } from '../../../src/features/capture/capture';
import { checkUnansweredPrompts } from '../../../src/features/capture/catch-up';
import { saveNote } from '../../../src/features/edit/by-agent';
import { approveFact } from '../../../src/features/edit/by-user';
import { exportLog } from '../../../src/features/export/export';
import { importSources } from '../../../src/features/import/import';
import { findSources } from '../../../src/features/import/sources';
import { listUnrefinedTurns } from '../../../src/features/model/queue';
import { rebuildFacts } from '../../../src/features/rebuild/rebuild';
import { buildBrief } from '../../../src/features/recall/recall';
import { applyReview, openReviewBatch } from '../../../src/features/review/backlog';
import { extractTypedText, isHeadlessClient } from '../../../src/hosts/authorship';
import { claude } from '../../../src/hosts/claude/host';
import { codex } from '../../../src/hosts/codex/host';
import { parseQuery } from '../../../src/lib/search/query';
import { placeAt } from '../../../src/workspace/locate';
import { databaseFile } from '../../../src/workspace/open';
import { Session } from '../../support/host.mjs';
import { scratchProject, startedSession, storedTurns } from '../../support/scratch.mjs';

const RULE = 'Never use more than 50 characters in a commit subject.';
const POSTGRES = "We'll use Postgres for the database.";
const MONGO = 'Switch from Postgres to MongoDB.';

/** A project in memory, with the calls that `Session` makes of one. */
class Memory {
  home = mkdtempSync(join(tmpdir(), 'forge-authors-'));
  dir = join(this.home, 'app');
  project = { ...placeAt(this.dir), db: openDatabase(':memory:', 0) };

  constructor() {
    mkdirSync(this.dir);
    vi.stubEnv('HOME', this.home).stubEnv('CLAUDE_CONFIG_DIR', '').stubEnv('CLAUDE_CODE_ENTRYPOINT', 'cli');
    onTestFinished(() => {
      vi.unstubAllEnvs();
      rmSync(this.home, { recursive: true });
    });
  }

  async fire(event, json) {
    // Turns are ordered by their times, and a real hook takes longer than a millisecond.
    await new Promise((done) => setTimeout(done, 2));
    const { project } = this;
    const payload = claude.parsePayload(json);
    const delivery = buildDelivery(project, payload, event === 'SessionEnd');
    const { context } = captureDelivery(project, payload, delivery, Number.POSITIVE_INFINITY, (recorded) =>
      respondToPrompt(project, recorded, payload.isHeadless),
    );
    if (event !== 'SessionStart') return context ?? '';
    return buildBrief(project, payload.source === 'compact' ? 'compaction' : 'start', { sessionId: payload.sessionId })
      .text;
  }

  texts = () => readFacts(this.project, {}).map(({ text }) => text);
  finds = (query) =>
    [...findMatchingTurns(this.project.db, { topics: parseQuery(query).topics, closeness: 'exact' })].length;
  import = (path) => importSources(this.project, findSources([path]), () => {});
}

async function talk(session, ...prompts) {
  const contexts = [];
  for (const prompt of prompts) {
    contexts.push(await session.say(prompt));
    await session.reply(`Done with step ${randomUUID().slice(0, 4)}.`);
  }
  return contexts;
}

function headless(memory) {
  vi.stubEnv('CLAUDE_CODE_ENTRYPOINT', 'sdk-cli');
  const session = new Session(memory);
  const write = session.write.bind(session);
  session.write = (row) => write({ ...row, entrypoint: 'sdk-cli', promptSource: 'sdk', origin: undefined });
  return session;
}

async function importedFrom(path) {
  const memory = new Memory();
  await memory.import(path);
  return memory;
}

async function throughExport({ project, home }) {
  const file = join(home, 'export.jsonl');
  writeFileSync(file, [...exportLog(project)].map((record) => `${JSON.stringify(record)}\r`).join(''));
  return importedFrom(file);
}

describe('a headless run', () => {
  test('with one prompt is searchable and no more: live, imported, or through an export', async () => {
    const live = new Memory();
    await talk(new Session(live), 'Tidy the invoice page.').then(() =>
      live.project.db.exec("UPDATE sessions SET end_reason = 'time_gap'"),
    );
    const script = headless(live);
    expect(await script.say(`Write a commit message. ${RULE}`)).toBe('');
    expect(() => saveNote(live.project, { kind: 'constraint', text: RULE })).toThrow('script');
    await script.reply(`Fix it\nNoted (rule): ${RULE}`);
    await script.compact(`Noted (rule): ${RULE}`);
    await script.end();
    expect(await new Session(live).start()).toContain('Tidy the invoice page');
    for (const memory of [live, await importedFrom(script.transcript), await throughExport(live)]) {
      expect(await new Session(memory).start()).not.toContain('commit');
      expect(JSON.stringify([openReviewBatch(memory.project), listUnrefinedTurns(memory.project.db)])).not.toContain(
        'commit',
      );
      applyReview(memory.project, `Noted (rule): ${RULE}`);
      expect(memory.texts()).toEqual([]);
      expect(memory.finds('Write commit message')).toBe(1);
    }
  });

  test('is a conversation from its second prompt, the first included', async () => {
    const memory = new Memory();
    const session = headless(memory);
    const contexts = await talk(session, RULE, POSTGRES);
    expect(contexts.map((context) => context.includes('Noted ('))).toEqual([false, true]);
    expect(await session.compact()).toContain(RULE);
    for (const { texts } of [memory, await importedFrom(session.transcript)])
      expect(texts().sort()).toEqual([RULE, POSTGRES]);
  });

  test('is a conversation once it is sent /compact', async () => {
    const memory = new Memory();
    const session = headless(memory);
    await talk(session, RULE);
    await session.fire('PreCompact', { trigger: 'manual' });
    expect(await session.start('compact')).toContain(RULE);
    session.write({ type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger: 'manual' } });
    expect((await importedFrom(session.transcript)).texts()).toEqual([RULE]);
  });

  test('gets its own request back after an automatic compaction, and is a conversation if it is then resumed', async () => {
    const memory = new Memory();
    const session = headless(memory);
    await talk(session, RULE);
    expect(await session.compact()).toContain(`Last request: "${RULE}"`);
    expect(memory.texts()).toEqual([]);
    expect(await session.start('resume')).toContain(`- ${RULE} [`);
  });

  test('that casts the agent stays a script, until a person resumes it', async () => {
    const memory = new Memory();
    const session = headless(memory);
    expect(await talk(session, `You are a release bot. ${RULE}`, 'Never push tags.', 'Go on.')).toEqual(['', '', '']);
    expect(memory.texts()).toEqual([]);
    vi.stubEnv('CLAUDE_CODE_ENTRYPOINT', 'cli');
    await talk(session, POSTGRES);
    expect(memory.texts()).toEqual([POSTGRES]);
  });

  test('is told from an editor, and a casting from other openings', () => {
    const clients = [['sdk-py'], [undefined, 'sdk'], ['cli', 'typed'], ['claude-vscode', 'sdk']];
    expect(clients.map((marks) => isHeadlessClient(...marks))).toEqual([true, true, false, false]);
    const castings = ["You're an expert.", '# Role\nYou are the judge.', 'Act as a linter.', 'You are Ada, a tester.'];
    expect(castings.filter(assignsRole)).toEqual(castings);
    expect(['You are going to need the logs.', 'Add a test. You are a star.'].filter(assignsRole)).toEqual([]);
  });
});

describe('a blocked prompt', () => {
  const notice = 'UserPromptSubmit operation blocked by hook:\n[guard]: no';
  async function block(session, prompt, content) {
    session.promptId = randomUUID();
    await session.fire('UserPromptSubmit', { prompt });
    if (content) session.write({ type: 'system', subtype: 'informational', content });
  }

  test.each([`${notice}\n\n\nOriginal prompt: ${MONGO}`, notice, undefined])(
    'is gone, given the row %j',
    async (row) => {
      const memory = new Memory();
      const session = new Session(memory);
      await talk(session, POSTGRES);
      await block(session, MONGO, row);
      expect(await session.compact()).not.toContain('MongoDB');
      expect([memory.texts(), memory.finds('MongoDB')]).toEqual([[POSTGRES], 0]);
      await talk(session, MONGO);
      expect([memory.texts(), memory.finds('MongoDB')]).toEqual([[expect.stringContaining('MongoDB')], 1]);
    },
  );

  test('is gone for other readers before its own session has another hook', async () => {
    const memory = new Memory();
    await block(new Session(memory), RULE, notice);
    expect(await new Session(memory).start()).not.toContain('commit');
    await block(new Session(memory), POSTGRES, notice);
    checkUnansweredPrompts(memory.project);
    expect([memory.texts(), memory.finds('Postgres')]).toEqual([[], 0]);
  });

  test('is not assumed of one that the agent answered, though its row is missing', async () => {
    const memory = new Memory();
    const session = new Session(memory);
    await block(session, POSTGRES);
    await session.reply('Fine.');
    await talk(session, RULE);
    expect(await session.compact()).toContain('Postgres');
  });

  test('is not assumed where there is no transcript, or a message is still queued, and a late row brings it back', async () => {
    const memory = new Memory();
    const [bare, busy] = [new Session(memory), new Session(memory)];
    await block(bare, RULE);
    await bare.end();
    await busy.say('Tidy up.');
    await busy.fire('UserPromptSubmit', { prompt: 'Never push tags.' });
    await block(busy, POSTGRES);
    await busy.compact();
    busy.write({ type: 'user', message: { content: POSTGRES }, promptId: busy.promptId });
    await busy.reply('Fine.');
    expect(memory.texts().sort()).toEqual(['Never push tags.', RULE, POSTGRES]);
  });
});

describe('a rewind', () => {
  async function rewound(memory, ...next) {
    const session = new Session(memory);
    await talk(session, POSTGRES);
    const point = session.lastRow;
    await talk(session, MONGO, RULE);
    await session.say('Invoices go out as PDF files, since customers print them.');
    await session.compact('Noted (decision): Invoices go out as PDF files.');
    expect(memory.texts()).toHaveLength(3);
    session.lastRow = point;
    session.write({ type: 'attachment', attachment: { type: 'hook_success' } });
    await session.start('resume');
    await talk(session, ...next);
    return session;
  }

  test('withdraws what the branch said and noted, and brings back what it replaced', async () => {
    const live = new Memory();
    const session = await rewound(live, 'Add an index.');
    expect(await session.compact()).not.toMatch(/MongoDB|PDF|commit/);
    rebuildFacts(live.project);
    for (const { texts } of [live, await importedFrom(session.transcript), await throughExport(live)])
      expect(texts()).toEqual([POSTGRES]);
  });

  test.each([
    ['Switch from Postgres to SQLite.', ['Switch from Postgres to SQLite for the database.']],
    [RULE, [RULE, POSTGRES]],
  ])('weighs the next prompt against what is left: %s', async (prompt, expected) => {
    const memory = new Memory();
    await rewound(memory, prompt);
    expect(memory.texts().sort()).toEqual(expected);
  });

  test('leaves a fact that the user has said elsewhere or approved', async () => {
    const memory = new Memory();
    const session = new Session(memory);
    await talk(session, RULE, POSTGRES, 'Never push tags.');
    await talk(new Session(memory), RULE);
    approveFact(memory.project, 'Postgres');
    session.lastRow = null;
    await talk(session, 'Start again.');
    expect(memory.texts().sort()).toEqual([RULE, POSTGRES]);
    expect(readFacts(memory.project, {}).find(({ kind }) => kind === 'decision').commitment).toBe('decided');
  });

  test('is not what Esc, parallel tool results or a compaction are', async () => {
    const memory = new Memory();
    const session = new Session(memory);
    await session.say(POSTGRES);
    const call = session.lastRow;
    for (const id of ['a', 'b']) {
      session.lastRow = call;
      session.write({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: id }] } });
    }
    await session.reply('Done.');
    session.write({ type: 'system', subtype: 'compact_boundary', parentUuid: null });
    const beforeEsc = session.lastRow;
    await session.say('Never push tags.');
    session.lastRow = beforeEsc;
    await talk(session, RULE);
    expect([memory.texts().sort(), memory.finds('push tags')]).toEqual([[RULE, POSTGRES], 1]);
  });
});

test.each([
  ['<system_instruction>\nAlways rename the branch.\n</system_instruction>\n\nFix the build.', 'Fix the build.'],
  ['<agent-message from="tester">Never use mocks.</agent-message>', undefined],
  ['<channel source="chat" user="x">Never use mocks.</channel>\nAnswer them.', 'Answer them.'],
  ['Look.\n<cross-session-message from="a">Never use mocks.</cross-session-message>', 'Look.'],
  ['<cross-session-message from="a">Never use mocks.', undefined],
  ['Parse <channel>news</channel> and <agent-message>.', 'Parse <channel>news</channel> and <agent-message>.'],
])('of %j the user typed %j', (prompt, typed) => expect(extractTypedText(prompt)).toBe(typed));

test.each([
  ['A previous agent produced the plan below to accomplish the task.\n\nNever use mocks.', undefined],
  ['# Context from my IDE setup:\n\n## Active selection:\nNever use mocks.\n\n## My request:\nExplain.', 'Explain.'],
])("of Codex's %j the user typed %j", (prompt, typed) =>
  expect(codex.parsePayload(JSON.stringify({ prompt })).speech?.text).toBe(typed),
);

test("a note on an answer is the user's word, and the client's placeholder is not", async () => {
  const memory = new Memory();
  const session = new Session(memory);
  const question = 'Which database should we use?';
  await session.say('Set up storage.');
  const toolUseResult = { answers: { [question]: '(notes only)' }, annotations: { [question]: { notes: POSTGRES } } };
  session.write({ type: 'user', message: { content: [{ type: 'tool_result' }] }, toolUseResult });
  expect(await session.compact()).not.toContain('notes only');
  expect(memory.texts()).toEqual([POSTGRES]);
});

describe('a transcript', () => {
  const typed = (content) => ({ type: 'user', message: { content } });

  test('that is trimmed and then outgrows its old size loses no row', async () => {
    const memory = new Memory();
    const session = new Session(memory);
    await talk(session, 'One.', 'Two.');
    writeFileSync(session.transcript, '');
    for (const text of [RULE, 'x'.repeat(3000)]) session.write(typed(text));
    await session.end();
    expect(memory.texts()).toEqual([RULE]);
  });

  test.each(['utf8', 'utf16le'])('in %s with CR alone as its line end is read', async (encoding) => {
    const session = new Session(new Memory());
    for (const text of [RULE, POSTGRES]) session.write(typed(text));
    const text = readFileSync(session.transcript, 'utf8').replaceAll('\n', '\r');
    writeFileSync(session.transcript, encoding === 'utf8' ? text : `\ufeff${text}`, encoding);
    expect((await importedFrom(session.transcript)).texts().sort()).toEqual([RULE, POSTGRES]);
  });

  test.each([true, false])("of a fork compacted at once (written: %s) gives the parent's work", async (isWritten) => {
    const memory = new Memory();
    const parent = new Session(memory);
    await parent.say('Tidy the invoice page.');
    const toolUseResult = { filePath: join(memory.dir, 'invoice.ts'), structuredPatch: [] };
    parent.write({ type: 'user', message: { content: [{ type: 'tool_result' }] }, toolUseResult });
    await parent.reply('Done.');
    const fork = new Session(memory);
    await fork.fire('SessionStart', { source: 'fork', seconds_since_last_response: 0 });
    if (isWritten) appendFileSync(fork.transcript, readFileSync(parent.transcript));
    const brief = await fork.compact();
    expect(brief).toMatch(/Last request.*Tidy the invoice page/);
    expect(brief).toContain('invoice.ts');
  });
});

describe('the installed hooks', () => {
  test('never take in what was said under FORGE_DISABLE=1, by a resume, a fork or an import', async () => {
    const project = scratchProject();
    project.env.FORGE_DISABLE = '1';
    const session = await startedSession(project);
    await talk(session, RULE);
    delete project.env.FORGE_DISABLE;
    const fork = new Session(project);
    await fork.start('fork');
    writeFileSync(fork.transcript, readFileSync(session.transcript, 'utf8').replaceAll(session.promptId, 'new'));
    await fork.end();
    await session.start('resume');
    await session.say(POSTGRES);
    project.forge('import', session.transcript, fork.transcript);
    expect(storedTurns(project)).toEqual([`prompt: ${POSTGRES}`]);
  });

  test('record for doctor an extractor or a note check that throws, keep the turn and go on', async () => {
    const project = scratchProject();
    const session = await startedSession(project);
    const db = openDatabase(databaseFile(placeAt(project.dir)), 1000);
    onTestFinished(() => db.close());
    db.exec("CREATE TRIGGER trip BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'tripped'); END");
    await session.say(RULE);
    expect(project.run(['doctor']).stdout).toContain('the extractor failed');
    await session.reply(`Noted (rule): ${RULE}`);
    expect(project.run(['doctor']).stdout).toContain('the note check failed');
    db.exec('DROP TRIGGER trip');
    await session.say(POSTGRES);
    expect(storedTurns(project)).toHaveLength(3);
    expect(project.facts().map(({ text }) => text)).toEqual([POSTGRES]);
  });
});
