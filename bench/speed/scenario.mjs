import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FORGE, Project, readLines, Session } from '../../test/support/host.mjs';

const PROMPTS = [1, 2].flatMap((part) => readLines(`bench/recall/written-${part}.jsonl`)).map(({ text }) => text);
// A step that shares no factor with the corpus's length visits every part of it.
const promptFor = (round) => PROMPTS[(round * 101) % PROMPTS.length];
const SEARCHES = ['invoice', 'test', 'what did we decide about the database?', 'add test file'];

/** An initialised project with a seeded store, which is kept in `stores` for the next run. */
export function seededProject(turns, stores) {
  const project = new Project();
  const store = join(stores ?? project.scratch, `${turns}.db`);
  if (!existsSync(store)) {
    mkdirSync(join(store, '..'), { recursive: true });
    rmSync(`${store}.new`, { force: true });
    const seed = ['scripts/run-ts.mjs', 'bench/speed/seed.ts', `${store}.new`, String(turns)];
    execFileSync(process.execPath, seed, { stdio: 'inherit' });
    renameSync(`${store}.new`, store);
  }
  execFileSync('git', ['symbolic-ref', 'HEAD', 'refs/heads/main'], { cwd: project.dir, env: project.env });
  copyFileSync(store, join(project.dir, '.git', 'forge', 'forge.db'));
  return project;
}

/** The session that seed.ts leaves open, with an unread transcript that is mostly tool output, as real ones are. */
export function longSession(project, megabytes) {
  const session = Object.assign(new Session(project), { id: 'long-session' });
  for (let index = 0; index < megabytes; index++) {
    const promptId = randomUUID();
    session.write({ type: 'user', promptId, message: { role: 'user', content: `Look at part ${index} of the log` } });
    // Every twentieth megabyte is a single line, as an image is.
    const calls = index % 20 === 0 ? 1 : 50;
    const rows = Array.from({ length: calls }, () => toolRows(1e6 / calls)).flat();
    appendFileSync(
      session.transcript,
      rows.map((row) => `${JSON.stringify({ ...row, uuid: randomUUID() })}\n`).join(''),
    );
  }
  return session;
}

/** A session that no hook saw: prompts as people write them, each followed by this much tool output and a reply. */
export function workingSession(project, megabytes, kilobytesPerPrompt) {
  const session = new Session(project);
  for (let round = 0; round < (1000 * megabytes) / kilobytesPerPrompt; round++) {
    session.write({ type: 'user', promptId: randomUUID(), message: { role: 'user', content: promptFor(round) } });
    // Now and then one line holds twenty prompts' worth, as a screenshot does.
    const sizes = round % 100 === 0 ? [20_000 * kilobytesPerPrompt] : Array(kilobytesPerPrompt / 10).fill(8000);
    for (const row of sizes.flatMap(toolRows)) session.write(row);
    const text = [1, 2, 3, 4].map((step) => promptFor(round + step)).join('. ');
    session.write({ type: 'assistant', message: { id: randomUUID(), content: [{ type: 'text', text }] } });
  }
  return session;
}

function toolRows(bytes) {
  const id = randomUUID();
  const line = 'export const value = compute("input", 42);\n';
  const content = line.repeat(bytes / (line.length + 3));
  return [
    {
      type: 'assistant',
      message: { id, content: [{ type: 'tool_use', id, name: 'Read', input: { file_path: 'a' } }] },
    },
    { type: 'user', message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] } },
  ];
}

function hookCalls(session, event, fields = {}) {
  const commands = session.project.hooks(event, fields.source ?? fields.trigger);
  return commands.map((command) => ({ command, input: session.payload(event, fields) }));
}

export function hookCall(session, event, fields) {
  return hookCalls(session, event, fields)[0];
}

/** One round of work. It writes the transcript between the steps, as the client does. A recall has a call for each part. */
export function* callsOfRound(session, round) {
  const prompt = promptFor(round);
  session.promptId = randomUUID();
  yield ['Prompt', hookCall(session, 'UserPromptSubmit', { prompt })];

  const text = `Done with step ${round}. ${[1, 2, 3, 4].map((step) => promptFor(round + step)).join('. ')}`;
  session.write({ type: 'user', promptId: session.promptId, message: { role: 'user', content: prompt } });
  for (const row of [1, 2, 3, 4, 5].flatMap(() => toolRows(8000))) session.write(row);
  session.write({ type: 'assistant', message: { id: randomUUID(), content: [{ type: 'text', text }] } });
  yield ['Stop', hookCall(session, 'Stop', { last_assistant_message: text })];

  yield ['SubagentStart', hookCall(session, 'SubagentStart', { agent_id: 'a1', agent_type: 'general-purpose' })];
  yield ['PreCompact', hookCall(session, 'PreCompact', { trigger: 'auto' })];
  yield ['Recall after compaction', ...hookCalls(session, 'SessionStart', { source: 'compact' })];
  const summary = `<summary>${round}. ${text.repeat(10)}</summary>`;
  yield ['PostCompact', hookCall(session, 'PostCompact', { trigger: 'auto', compact_summary: summary })];
  yield ['SessionEnd', hookCall(session, 'SessionEnd', { reason: 'other' })];
  yield ['Recall at start', ...hookCalls(new Session(session.project), 'SessionStart', { source: 'startup' })];
  yield ['forge brief', { command: ['node', FORGE, 'brief'] }];
  yield ['forge search', { command: ['node', FORGE, 'search', SEARCHES[round % SEARCHES.length]] }];
}
