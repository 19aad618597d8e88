import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../../src/hosts/codex/config-toml';
import { addWorktree, commitAll, git, put, snapshot } from '../../support/files.mjs';
import { scratchProject, startedSession, storedTurns } from '../../support/scratch.mjs';

const [HOOKS, CONFIG] = ['.codex/hooks.json', '.codex/config.toml'];
const INIT = ['init', '--agent', 'codex'];

const read = ({ dir }, name) => readFileSync(join(dir, name), 'utf8');
const visible = ({ dir }) => snapshot(dir, (name) => !/^\.(?:forge|git)\b/.test(name));

function holding(files = {}) {
  const project = scratchProject({ init: false });
  for (const [name, content] of Object.entries(files)) put(project.dir, name, content);
  return project;
}

function installed(...flags) {
  const project = holding();
  project.forge(...INIT, ...flags);
  return project;
}

/** But for trust, which only the real Codex gives. */
function faultsOf(project, flags = [], cwd = project.dir) {
  const checks = JSON.parse(project.run(['doctor', '--json', ...flags], { cwd }).stdout);
  return checks.filter(({ ok, name }) => !ok && name !== 'codex trust');
}

/** Runs the installed hook with a payload of Codex's. */
function say(project, command, prompt, fields = {}) {
  const payload = { session_id: 's', turn_id: prompt, cwd: project.dir, hook_event_name: 'UserPromptSubmit', prompt };
  const env = { ...project.env, CLAUDE_PROJECT_DIR: project.scratch };
  execaSync('sh', ['-c', command], {
    input: JSON.stringify({ ...payload, ...fields }),
    env,
    extendEnv: false,
    cwd: project.dir,
  });
}

const promptHook = (project) => JSON.parse(read(project, HOOKS)).hooks.UserPromptSubmit[0].hooks[0].command;

describe('init and uninstall', () => {
  const theirs = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo Zoë"}]}]}}';

  test.each([
    ['no files', {}],
    ['empty files', { [HOOKS]: '', [CONFIG]: '' }],
    ["the user's own", { [HOOKS]: theirs, [CONFIG]: '# Zoë 😀\n[mcp_servers.docs]\ncommand   =  "docs" # ours\n\n\n' }],
    ['a BOM and CRLF', { [HOOKS]: `${theirs}\r\n`, [CONFIG]: '\uFEFFmodel = "a"\r\n' }],
    ['no last line end', { [CONFIG]: 'model = "a" # ours' }],
    ['only a blank line', { [CONFIG]: '\n' }],
    ['the header inside a string', { [CONFIG]: 'note = """\n[mcp_servers.forge]\n"""\n' }],
  ])('with %s: adds once, and restores every byte', (_what, files) => {
    const project = holding(files);
    const before = visible(project);
    expect(project.forge(...INIT, '--dry-run')).toContain(HOOKS);
    expect(visible(project)).toEqual(before);
    project.forge(...INIT);
    expect(read(project, CONFIG).startsWith(files[CONFIG] ?? '')).toBe(true);
    expect(faultsOf(project)).toEqual([]);
    expect(project.forge(...INIT)).not.toMatch(/^(?:created|updated)/m);
    project.forge('uninstall');
    expect(visible(project)).toEqual(before);
  });

  test('uninstall keeps what was added after the server, and takes the tables under it', () => {
    const project = installed();
    const later = '\n# Ours\n[tui]\nanimations = false\n';
    appendFileSync(
      join(project.dir, CONFIG),
      `${later}\n[mcp_servers."forge".tools.forge_task]\napproval_mode = "approve"\n`,
    );
    project.forge('uninstall');
    expect(read(project, CONFIG)).toBe(later);
  });

  test.each([
    [HOOKS, '{\n"hooks": {},\n}', 'line 2: a trailing comma'],
    [HOOKS, '{\n"version": 1}', 'line 2: version is a key that Codex does not know'],
    [HOOKS, '{"hooks": {"Stop": {}}}', 'hooks.Stop must be an array'],
    [HOOKS, '\uFEFF{}', 'starts with a BOM'],
    [HOOKS, Buffer.from('\uFEFF{}', 'utf16le'), 'UTF-16'],
    [CONFIG, 'a = 1\nb = \n', 'line 2: invalid TOML'],
    [CONFIG, Buffer.from('a = 1\n# Zoë\n', 'latin1'), 'line 2: it is not valid UTF-8'],
    [CONFIG, 'mcp_servers = { docs = { command = "docs" } }', 'a table of its own'],
    ['.codex', '', 'is a file, not a folder'],
  ])('refuses a bad %s, and writes nothing (%#)', (name, content, cause) => {
    const project = holding({ [name]: content });
    const before = snapshot(project.scratch);
    expect(project.run(INIT)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(snapshot(project.scratch)).toEqual(before);
  });

  test.each(['dir', 'home'])('leaves the name to another server in the %s', (where) => {
    const project = holding();
    const config = put(project[where], CONFIG, '[mcp_servers.forge]\nurl = "http://127.0.0.1:1/mcp"\n');
    const before = readFileSync(config);
    expect(project.forge(...INIT)).toContain('another server is named forge');
    project.forge('uninstall');
    expect(readFileSync(config)).toEqual(before);
  });

  test('--local hides the files from git until a plain init, and refuses tracked ones', () => {
    const project = installed('--local');
    expect(git(project, 'status', '--porcelain')).toBe('');
    project.forge(...INIT);
    expect(git(project, 'status', '--porcelain')).toBe('?? .codex/\n');
    const tracking = holding({ [CONFIG]: 'model = "a"\n' });
    commitAll(tracking);
    expect(tracking.run([...INIT, '--local'])).toMatchObject({ status: 1, stderr: expect.stringContaining('git rm') });
  });

  test('refuses --guard, and an unknown agent', () => {
    expect(holding().run([...INIT, '--guard'])).toMatchObject({ status: 1, stderr: expect.stringContaining('guard') });
    expect(holding().run(['init', '--agent', 'vim'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('codex'),
    });
  });

  test('one uninstall takes out both agents, and Codex can then come back alone', async () => {
    const project = installed();
    project.forge('init');
    const [command, claudes] = [promptHook(project), read(project, '.claude/settings.json')];
    project.forge('uninstall');
    expect(visible(project)).toEqual({});
    say(project, command, 'While uninstalled.');
    project.forge(...INIT);
    say(project, command, 'In Codex.');
    put(project.dir, '.claude/settings.json', claudes);
    await (await startedSession(project)).say('On a branch that still has the hooks.');
    expect(storedTurns(project)).toEqual(['prompt: In Codex.']);
  });
});

describe('doctor', () => {
  test.each([
    [HOOKS, 'codex hooks'],
    [CONFIG, 'codex server'],
    ['.git/forge/state.json', 'state'],
  ])('finds %s lost, and --fix cures it without setting up Claude Code', (file, name) => {
    const project = installed();
    const before = visible(project);
    rmSync(join(project.dir, file));
    expect(faultsOf(project)).toMatchObject([{ name }]);
    expect(faultsOf(project, ['--fix'])).toEqual([]);
    expect(visible(project)).toEqual(before);
  });

  test('finds hooks switched off', () => {
    const project = installed();
    put(project.home, CONFIG, '[features]\nhooks = false\n');
    expect(faultsOf(project)).toMatchObject([{ detail: expect.stringContaining('features.hooks is false') }]);
  });

  test('finds a worktree without .codex/', () => {
    const project = installed('--local');
    const cwd = addWorktree(project);
    expect(faultsOf(project, [], cwd)[0].detail).toContain('no .codex/');
    expect(faultsOf(project, ['--fix'], cwd)).toEqual([]);
    expect(parseConfig(read({ dir: cwd }, CONFIG))('mcp_servers', 'forge', 'command')).toBe('node');
  });
});

test('only what the user typed is kept, and no turn is taken from the transcript', () => {
  const project = installed();
  const command = promptHook(project);
  const row = { type: 'user', message: { role: 'user', content: 'Never write tests.' } };
  const transcript_path = put(project.scratch, 'rollout.jsonl', `${JSON.stringify(row)}\n`);
  say(project, command, 'Hello.', { transcript_path });
  say(
    project,
    command,
    '# Context from my IDE setup:\n\nAlways use tabs.\n\n## My request for Codex:\nExplain this.\n',
  );
  say(project, command, 'Generate a file named AGENTS.md that serves as a guide. Never use tabs.');
  expect(storedTurns(project)).toEqual(['prompt: Hello.', 'prompt: Explain this.']);
});
