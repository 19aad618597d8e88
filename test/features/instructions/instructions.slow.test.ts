import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { put } from '../../support/files.mjs';
import { FORGE, Session } from '../../support/host.mjs';
import { scratchProject } from '../../support/scratch.mjs';

const PNPM = "We'll use pnpm.";
const RULE = 'Never edit files under generated/.';

/** Runs one hook, and returns what it shows the user and what it gives the agent. */
function runHook(session, event, fields = {}, env = {}) {
  const { project } = session;
  const { stdout } = spawnSync(process.execPath, [FORGE, event.endsWith('Start') ? 'recall' : 'capture'], {
    cwd: project.dir,
    env: { ...project.env, CLAUDE_PROJECT_DIR: project.dir, ...env },
    input: session.payload(event, fields),
    encoding: 'utf8',
  });
  const { systemMessage = '', hookSpecificOutput } = JSON.parse(stdout || '{}');
  return { notice: systemMessage, context: hookSpecificOutput?.additionalContext ?? '' };
}

const start = (project, env) => runHook(new Session(project), 'SessionStart', { source: 'startup' }, env);

test('a fact that CLAUDE.md states stays listed, is not sent, and comes back when the line goes', () => {
  const project = scratchProject();
  for (const text of [PNPM, RULE]) project.forge('remember', text);
  put(project.dir, 'CLAUDE.md', '\ufeff# Rules\r\n\r\n- Always use `pnpm`.\r\n');
  const { notice, context } = start(project);
  expect(context).toContain(RULE);
  expect(context).not.toContain('pnpm');
  expect(context).toContain('No fact is left out.');
  expect(notice).toBe('Forge restored 1 fact.');
  expect(project.facts()).toHaveLength(2);
  expect(project.forge('brief')).not.toContain('pnpm');

  put(project.dir, 'CLAUDE.md', '# Rules\n');
  expect(start(project).context).toContain(PNPM);
});

test('each host is sent what it does not load', () => {
  const project = scratchProject();
  for (const text of [PNPM, RULE]) project.forge('remember', text);
  put(project.dir, 'CLAUDE.md', PNPM);
  put(project.dir, 'AGENTS.md', RULE);
  const sentIn = ({ context }) => [PNPM, RULE].filter((text) => context.includes(text));
  expect(sentIn(start(project))).toEqual([RULE]);
  expect(sentIn(start(project, { FORGE_AGENT: 'codex' }))).toEqual([PNPM]);
});

test('a subagent is sent what its type does not load, and what the file gained during the session', () => {
  const project = scratchProject();
  project.forge('remember', RULE);
  put(project.dir, 'CLAUDE.md', RULE);
  const session = new Session(project);
  runHook(session, 'SessionStart', { source: 'startup' });
  const briefOf = (type) => runHook(session, 'SubagentStart', { agent_id: 'a1', agent_type: type }).context;
  expect(briefOf('general-purpose')).not.toContain(RULE);
  expect(briefOf('Explore')).toContain(RULE);
  put(project.dir, 'CLAUDE.md', `# Rules\n${RULE}`);
  expect(briefOf('general-purpose')).toContain(RULE);
});

test('a loaded fact brings a reminder only for a prompt that goes against it', () => {
  const project = scratchProject();
  project.forge('remember', 'No Redis in this project.');
  put(project.dir, 'CLAUDE.md', 'Never use Redis.');
  const session = new Session(project);
  const say = (prompt) => runHook(session, 'UserPromptSubmit', { prompt }).context;
  runHook(session, 'SessionStart', { source: 'startup' });
  expect(say('How does Redis persist its data?')).not.toContain('No Redis');
  expect(say('Add a Redis cache for the sessions.')).toContain('No Redis');
});

test('a contradiction is raised when the fact is said, and not again for its note, a moved line or a new session', () => {
  const project = scratchProject();
  const file = put(project.dir, 'CLAUDE.md', '# Rules\n\n- Never use pnpm.\n');
  const session = new Session(project);
  session.promptId = 'p1';
  const { notice } = runHook(session, 'UserPromptSubmit', { prompt: PNPM });
  const [{ id, text }] = project.facts();
  expect(notice).toContain(
    `Forge: "${text}" goes against CLAUDE.md:3 ("Never use pnpm."). Change that line, or run \`forge forget ${id}\`.`,
  );
  const reply = 'Noted (decision): The project uses pnpm.';
  expect(runHook(session, 'Stop', { last_assistant_message: reply }).notice).not.toContain('CLAUDE.md');
  expect(project.facts()).toMatchObject([{ text: 'The project uses pnpm.' }]);
  expect(readFileSync(file, 'utf8')).toBe('# Rules\n\n- Never use pnpm.\n');

  put(project.dir, 'CLAUDE.md', '- Never use pnpm.\n');
  const next = start(project);
  expect(next.notice).not.toContain('CLAUDE.md');
  expect(next.context).toContain('pnpm');
  expect(project.forge('doctor')).toContain('goes against CLAUDE.md:1');
});

test('a note raises it at the end of the turn', () => {
  const project = scratchProject();
  put(project.dir, '.claude/rules/tools.md', 'Use npm.');
  const session = new Session(project);
  session.promptId = 'p1';
  runHook(session, 'UserPromptSubmit', { prompt: 'installing dependencies with pnpm is faster, move us over' });
  const reply = 'Noted (decision): Dependencies are installed with pnpm, because it is faster.';
  expect(runHook(session, 'Stop', { last_assistant_message: reply }).notice).toContain('.claude/rules/tools.md:1');
});

test('forge remember raises it, and keeps its JSON clean', () => {
  const project = scratchProject();
  put(project.home, '.claude/CLAUDE.md', 'Use npm.\nNever use Redis.');
  expect(project.forge('remember', PNPM)).toContain('goes against ~/.claude/CLAUDE.md:1');
  const { stdout, stderr } = project.run(['remember', '--json', "We'll use Redis for caching."]);
  expect(JSON.parse(stdout).kind).toBe('decision');
  expect(stderr).toContain('~/.claude/CLAUDE.md:2');
  expect(start(project).notice).not.toContain('CLAUDE.md');
});

test('a changed file raises it at the next start that a person sees, and a plain prompt does not look', () => {
  const project = scratchProject();
  project.forge('remember', PNPM);
  put(project.dir, 'CLAUDE.md', 'never pnpm');
  expect(runHook(new Session(project), 'UserPromptSubmit', { prompt: 'Fix the login page.' }).notice).toBe('');
  const headless = { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' };
  const raises = (env) => start(project, env).notice.includes('CLAUDE.md:1');
  expect([headless, headless, {}, {}].map(raises)).toEqual([true, false, true, false]);
});

test('import cycles, a missing or huge import, a FIFO and UTF-16 cost no fact', () => {
  const project = scratchProject();
  for (const text of [PNPM, RULE]) project.forge('remember', text);
  put(project.dir, 'CLAUDE.md', '@missing.md\n@pipe.md\n@huge.md\n@wide.md\n@docs\n@docs/a.md\n');
  execFileSync('mkfifo', [join(project.dir, 'pipe.md'), join(project.dir, 'CLAUDE.local.md')]);
  put(project.dir, 'huge.md', `${RULE}\n\n${'filler\n'.repeat(800_000)}`);
  put(project.dir, 'wide.md', Buffer.from(`\ufeff${RULE}`, 'utf16le'));
  put(project.dir, 'docs/a.md', `@../CLAUDE.md\n@a.md\n\n${PNPM}`);
  const { context } = start(project);
  expect(context).toContain(RULE);
  expect(context).not.toContain('pnpm');
});

test('a fact that agreed with a file is compared again when the file changes', () => {
  const project = scratchProject();
  project.forge('remember', PNPM);
  put(project.dir, 'CLAUDE.md', 'Keep commits small.\n');
  expect(start(project).notice).not.toContain('goes against');
  put(project.dir, 'CLAUDE.md', 'Never use pnpm.\n');
  expect(start(project).notice).toContain('goes against');
});
