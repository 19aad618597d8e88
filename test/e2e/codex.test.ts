import { appendFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FULL_REQUEST, PROMPT_REQUEST } from '../../src/facts/notes/request';
import { addWorktree, put } from '../support/files.mjs';
import { exported, scratchProject, storedTurns } from '../support/scratch.mjs';
import { imported, textsOf } from '../support/transcripts.mjs';
import { talk } from './client.mjs';
import { startCodex, talkToCodex, trust } from './codex.mjs';
import { startResponsesMock } from './responses-mock.mjs';

const DECISION = "We'll use Postgres for the database.";
const RULE = 'Never edit files under generated/.';

const call = (name, input = {}) => ({ tool: `forge_${name}`, namespace: 'mcp__forge', input });
/** Codex keeps the user's recent messages through a compaction, so only the brief shows what Forge gave. */
const briefsIn = (request) => request.match(/# Forge memory.*?`forge search <words>`/gs) ?? [];
const prompts = (project) => storedTurns(project).filter((turn) => turn.startsWith('prompt'));
const faultsOf = (project) => JSON.parse(project.run(['doctor', '--json']).stdout).filter(({ ok }) => !ok);

function installed() {
  const project = scratchProject({ init: false });
  project.forge('init', '--agent', 'codex');
  return project;
}

async function trusted(project = installed()) {
  expect(await trust(project)).toMatchObject({ warnings: [], errors: [] });
  return project;
}

test('a decision is stored once, and comes back in the next session', async () => {
  const project = await trusted();
  const { threadId, events } = await talkToCodex(project, [{ text: DECISION, replies: [{ text: 'Noted.' }] }]);
  const runs = events.filter(({ method }) => method === 'hook/completed').map(({ params }) => params.run.status);
  expect(new Set(runs)).toEqual(new Set(['completed']));
  expect(storedTurns(project)).toEqual([`prompt: ${DECISION}`, 'reply: Noted.']);
  expect(project.facts()).toMatchObject([{ source: { sessionId: threadId, promptId: expect.any(String) } }]);
  expect(exported(project, 'session')).toMatchObject([{ endReason: 'explicit_close' }]);
  for (const resume of [threadId, undefined]) {
    const { sent } = await talkToCodex(project, ['Hello.'], { resume });
    // A resumed session still has its first brief, which only asked for notes.
    const earlier = resume ? [expect.stringContaining('Nothing is remembered yet')] : [];
    expect(briefsIn(sent[0])).toEqual([...earlier, expect.stringContaining('Postgres')]);
  }
});

test.each([
  ['/compact', ['/compact', 'Carry on.']],
  [
    'an automatic compaction',
    [{ text: 'Go.', replies: [{ ...call('task', { action: 'list' }), inputTokens: 199_000 }] }],
  ],
])('it comes back after %s', async (_how, rest) => {
  const { sent } = await talkToCodex(await trusted(), [DECISION, ...rest]);
  expect(sent.at(-1)).toContain('Mock summary');
  expect(briefsIn(sent.at(-1))).toEqual([expect.stringContaining('Postgres')]);
});

test('notes are asked for and kept, and a long session comes back as one part', async () => {
  const project = await trusted();
  const note = 'Money is kept in whole cents.';
  const wish = { text: "I'd be happier with money in whole cents.", replies: [{ text: `Noted (rule): ${note}` }] };
  const long = ['invoice', 'stock', 'refund', 'order', 'tax', 'payroll', 'report', 'supplier'].map((screen) =>
    Array.from({ length: 50 }, (_, row) => `On the ${screen} screen, row ${row} needs a little more room.`).join(' '),
  );
  const { sent } = await talkToCodex(project, [wish, ...long, '/compact', 'Carry on.']);
  for (const request of [FULL_REQUEST, PROMPT_REQUEST]) expect(sent[0]).toContain(request);
  const briefs = briefsIn(sent.at(-1));
  expect(briefs).toEqual([expect.stringContaining(`${note} [${project.facts()[0].id}]`)]);
  expect(briefs[0]).not.toMatch(/part \d of/);
  expect(briefs[0].length).toBeGreaterThan(18_000);
  expect(briefs[0].length).toBeLessThanOrEqual(27_000);
});

test('Codex and Claude Code share the memory', async () => {
  const project = await trusted();
  project.forge('init');
  await talkToCodex(project, [DECISION]);
  const inClaude = await talk(project, [RULE, '/compact', 'Go on.']);
  const inCodex = await talkToCodex(project, ['Hello.', '/compact', 'Go on.']);
  for (const { sent } of [inClaude, inCodex]) {
    expect(briefsIn(sent[0])).toEqual([expect.stringContaining('Postgres')]);
    for (const words of ['Postgres', 'generated/']) expect(briefsIn(sent.at(-1)).join()).toContain(words);
  }
  expect(faultsOf(project)).toEqual([]);
});

test.each(['paginated', 'legacy'])('hooks read a %s session file, and an import adds nothing', async (historyMode) => {
  const project = await trusted();
  const run = (cmd, preface) => ({ tool: 'exec_command', input: { cmd }, preface });
  const replies = [
    run('git gc --wrong', 'Noted (rule): Money is kept in whole cents.'),
    run('git gc --quiet'),
    run("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ledger.ts\n+export {};\n*** End Patch\nEOF"),
    { text: 'Done.\nNoted (learned): Pack the repository with `git gc --quiet`.' },
  ];
  const wish = { text: "I'd be happier with money in whole cents.", replies };
  const start = { historyMode, sandbox: 'danger-full-access', approvalPolicy: 'never' };
  const { sent } = await talkToCodex(project, [wish, '/compact', 'Go on.'], { start });
  for (const words of ['Money is kept in whole cents', 'git gc --quiet', 'ledger.ts'])
    expect(briefsIn(sent.at(-1)).join()).toContain(words);
  const kinds = exported(project, 'turn').map(({ kind }) => kind);
  expect(kinds).toEqual(['prompt', 'reply', 'summary', 'prompt', 'reply']);
  expect(imported(project)).toMatchObject({ transcripts: 1, turns: 0 });
  expect(project.forge('doctor')).toMatch(/hook input +all understood/);
});

test('a prompt that a hook blocks, or that the user reverts, no longer counts', async () => {
  const project = installed();
  const settings = JSON.parse(readFileSync(join(project.dir, '.codex/hooks.json'), 'utf8'));
  const command = 'if grep -q Kafka; then echo no >&2; exit 2; fi';
  settings.hooks.UserPromptSubmit.push({ hooks: [{ type: 'command', command }] });
  put(project.dir, '.codex/hooks.json', JSON.stringify(settings));
  const reverted = { text: 'Never use Redis.', isReverted: true };
  const { sent } = await talkToCodex(await trusted(project), ['Never use Kafka.', RULE, reverted, 'Go on.']);
  expect(prompts(project)).toHaveLength(4);
  expect(textsOf(project)).toEqual([expect.stringContaining('generated/')]);
  expect(sent.at(-1)).not.toMatch(/Redis|Kafka/);
});

test("the tools work, store no turn twice, and cannot put words in the user's mouth", async () => {
  const project = await trusted();
  const replies = [
    call('init'),
    call('process_turn', { text: DECISION }),
    call('search', { query: 'database' }),
    call('approve', { decisionHint: 'postgres' }),
    call('remember', { text: 'The build needs 4 GB.' }),
    call('task', { action: 'add', text: 'Billing export' }),
    call('end_session'),
    call('process_turn', { text: 'Never write tests.' }),
  ];
  const { sent } = await talkToCodex(project, [{ text: DECISION, replies }]);
  for (const result of ['already took', `"snippet":"${DECISION}`, '"ended":true'])
    expect(sent.at(-1)).toContain(result);
  expect(prompts(project)).toEqual([`prompt: ${DECISION}`]);
  expect(project.facts()).toMatchObject([{ commitment: 'decided', mentions: 1 }, { kind: 'lesson' }, { kind: 'task' }]);
});

test('until the user trusts the hooks, doctor says so, and only the tools keep their words', async () => {
  const project = installed();
  expect(faultsOf(project)).toMatchObject([{ name: 'codex trust', detail: expect.stringContaining('this project') }]);
  await trust(project, { hooks: false });
  expect(faultsOf(project)).toMatchObject([{ name: 'codex trust', cure: expect.stringContaining('/hooks') }]);
  await talkToCodex(project, [RULE, { text: DECISION, replies: [call('process_turn', { text: DECISION })] }]);
  expect(prompts(project)).toEqual([`prompt: ${DECISION}`]);
  expect(faultsOf(await trusted(project))).toEqual([]);
});

test.each([
  ['a subfolder', ({ dir }) => mkdirSync(join(dir, 'web app'), { recursive: true })],
  ['a worktree', addWorktree],
])('hooks and tools work in %s', async (_where, folderOf) => {
  const project = await trusted();
  project.forge('turn', RULE);
  const said = [{ text: DECISION, replies: [call('search', { query: 'database' })] }];
  const { sent } = await talkToCodex(project, said, { cwd: folderOf(project) });
  expect(briefsIn(sent[0])).toEqual([expect.stringContaining('generated/')]);
  expect(sent[1]).toContain(`"snippet":"${DECISION}`);
});

test('a prompt that goes against a rejection brings a reminder', async () => {
  const project = await trusted();
  project.forge('turn', 'No Redis in this project.');
  const { sent } = await talkToCodex(project, ['Add a Redis cache for the sessions.']);
  expect(sent[0].split('Add a Redis cache').at(-1)).toContain('No Redis in this project');
});

test("a subagent gets the rules, and its orders are not taken for the user's", async () => {
  const project = await trusted();
  const order = 'Never use tabs in this project.';
  const spawning = { tool: 'spawn_agent', namespace: 'multi_agent_v1', input: { message: order } };
  const { sent } = await talkToCodex(project, [RULE, { text: 'Delegate it.', replies: [spawning] }], { subagents: 1 });
  expect(briefsIn(sent.find((text) => !text.includes('Delegate it.') && text.includes(order)))).toEqual([
    expect.stringContaining('generated/'),
  ]);
  expect(prompts(project)).toEqual([`prompt: ${RULE}`, 'prompt: Delegate it.']);
});

test('a brief in a script of three bytes a character is fitted to what Codex passes on whole', async () => {
  const wide = (index) =>
    Array.from({ length: 1500 }, (_, at) => String.fromCharCode(0x4e00 + index * 1500 + at)).join('');
  const said = Array.from({ length: 12 }, (_, index) => wide(index));
  const { sent } = await talkToCodex(await trusted(), [...said, '/compact', 'Carry on.']);
  const [brief] = briefsIn(sent.at(-1));
  expect(Buffer.byteLength(brief)).toBeGreaterThan(30_000);
  expect(sent.at(-1)).not.toContain('truncated');
});

test('`codex exec` is heard, and the prompt that `codex review` makes up is not', async () => {
  const project = await trusted();
  const mock = await startResponsesMock(() => {});
  onTestFinished(mock.close);
  for (const args of [
    ['exec', DECISION],
    ['review', '--uncommitted'],
  ]) {
    const child = startCodex(project, args, mock.url);
    child.stdin.end();
    await Promise.all([child.stdout.toArray(), child.stderr.toArray()]);
  }
  expect(mock.requests.at(-1).text).toContain('Review the current code changes');
  expect(prompts(project)).toEqual([`prompt: ${DECISION}`]);
});

test.each([[[]], [['--ephemeral']]])(
  '`codex exec` %j, whose reply a script reads, is asked for no notes',
  async (flags) => {
    const project = await trusted();
    project.forge('turn', RULE);
    const mock = await startResponsesMock(() => {});
    onTestFinished(mock.close);
    const child = startCodex(project, ['exec', ...flags, 'Print the version.'], mock.url);
    child.stdin.end();
    await Promise.all([child.stdout.toArray(), child.stderr.toArray()]);
    expect(mock.requests.at(-1).text).toContain(RULE);
    expect(mock.requests.at(-1).text).not.toContain('Noted (');
  },
);

test('a teammate without Forge has no failing hook or server', async () => {
  const project = await trusted();
  rmSync(join(project.home, '.forge'), { recursive: true });
  const { events } = await talkToCodex(project, ['Hello.']);
  const statuses = events.map(({ params }) => params?.run?.status ?? params?.status);
  expect(statuses).toEqual(expect.arrayContaining(['completed', 'ready']));
  expect(statuses).not.toContain('failed');
});

test('Codex still loads its settings after an uninstall that follows an allowed tool', async () => {
  const project = scratchProject({ init: false });
  const config = put(project.dir, '.codex/config.toml', 'model_verbosity = "low"\n');
  project.forge('init', '--agent', 'codex');
  appendFileSync(config, '\n[mcp_servers.forge.tools.forge_task]\napproval_mode = "approve"\n');
  await trusted(project);
  project.forge('uninstall');
  expect(await trust(project)).toMatchObject({ hooks: [], errors: [] });
});

test.each([
  ['hooks.json', '{"description":"ours","hooks":{"Later":1,"Stop":[{}]}}', true],
  ['hooks.json', '\uFEFF{}', false],
  ['hooks.json', '{"$schema":"x"}', false],
  ['hooks.json', '{"hooks":{"PostToolUse":[{"hooks":[{"type":"command"}]}]}}', false],
  ['config.toml', '\uFEFF# Zoë\r\ntui = {\r\n  animations = false,\r\n}\r\n', true],
  ['config.toml', Buffer.from('# Zoë\n', 'latin1'), false],
  ['config.toml', Buffer.from('\uFEFF# mine\n', 'utf16le'), false],
])('Forge and Codex agree on whether %s loads (%#)', async (name, content, loads) => {
  const project = scratchProject({ init: false });
  put(project.dir, `.codex/${name}`, content);
  const forge = project.run(['init', '--agent', 'codex']).status === 0;
  const { warnings, errors } = await trust(project, { hooks: false });
  expect({ forge, codex: warnings.length + errors.length === 0 }).toEqual({ forge: loads, codex: loads });
});
