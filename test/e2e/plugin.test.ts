import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { NATIVE_BINARY } from '../../src/store/driver';
import { cleanEnv, textOf } from '../support/drive.mjs';
import { addWorktree, put, snapshot } from '../support/files.mjs';
import { CHECKOUT } from '../support/host.mjs';
import { scratchProject, storedTurns } from '../support/scratch.mjs';
import { talk } from './client.mjs';
import { clientBinary } from './install-client.mjs';

const DECISION = "We'll use Postgres for the database.";
const RULE = 'Never edit files under generated/.';
const COMPACTED = [DECISION, 'Say hello.', '/compact', 'Carry on.'];
const BRIEF = '# Forge memory';
const INSTRUCTIONS = 'Call forge_search';

const times = (text, part) => text.split(part).length - 1;
const call = (name, input = {}) => ({ tool: `mcp__plugin_forge_forge__forge_${name}`, input });
const prompts = (project) => storedTurns(project).filter((turn) => turn.startsWith('prompt'));
const doctor = (project) => JSON.parse(project.forge('doctor', '--json'));

function withPlugin(project, said, { root = CHECKOUT, args = [], ...options } = {}) {
  return talk(project, said, { args: ['--plugin-dir', root, ...args], onPermission: () => {}, ...options });
}

function optedIn(...flags) {
  const project = scratchProject({ init: false });
  project.env.CLAUDE_CONFIG_DIR = join(project.home, '.claude');
  project.forge('init', ...flags);
  return project;
}

/** Packed from a copy without scripts, so that nothing is rebuilt under the other tests. */
function unpacked({ scratch, env }) {
  const manifest = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
  const cwd = join(scratch, 'packed here');
  for (const name of manifest.files) cpSync(join(CHECKOUT, name), join(cwd, name), { recursive: true });
  put(cwd, 'package.json', JSON.stringify({ ...manifest, scripts: {} }));
  const options = { cwd, env: { ...env, npm_config_update_notifier: 'false' }, extendEnv: false };
  execaSync('tar', ['xzf', execaSync('npm', ['pack', '--silent', '--offline'], options).stdout], options);
  return join(cwd, 'package');
}

describe('the plugin alone', () => {
  test.each(['a checkout', 'the tarball'])('from %s passes validation and runs the loop', async (source) => {
    const project = optedIn('--agent', 'plugin');
    const root = source === 'a checkout' ? CHECKOUT : unpacked(project);
    // Node 20 has no SQLite, so there the binary is put where npm would have built it.
    if (root !== CHECKOUT && !isBuiltin('node:sqlite'))
      cpSync(join(CHECKOUT, NATIVE_BINARY), join(root, NATIVE_BINARY));
    const options = { cwd: project.dir, env: cleanEnv(project.home), extendEnv: false };
    expect(execaSync(clientBinary(), ['plugin', 'validate', '--strict', root], options).stdout).toContain('passed');

    const { sent } = await withPlugin(project, COMPACTED, { root });
    expect(sent.at(-1)).toContain('Postgres');
    const query = { text: 'Look.', replies: [call('search', { query: 'database' })] };
    const next = await withPlugin(project, [query], { root });
    expect(next.sent[0]).toContain('Postgres');
    expect(next.sent[1]).toContain(`"snippet":"${DECISION}`);
    expect(doctor(project)).toContainEqual({
      name: 'plugin',
      ok: true,
      detail: expect.stringContaining('last started'),
    });
  });

  test('leaves a project alone until the user asks, and then keeps that same session', async () => {
    const project = scratchProject({ init: false });
    const before = snapshot(project.dir);
    const { sent } = await withPlugin(project, [RULE]);
    expect(sent[0]).toContain('Call forge_init only if the user asks');
    expect(snapshot(project.dir)).toEqual(before);
    expect(existsSync(join(project.home, '.forge'))).toBe(false);

    const asked = await withPlugin(project, [
      DECISION,
      { text: 'Turn Forge on here.', replies: [call('init')] },
      '/compact',
      'Carry on.',
    ]);
    expect(asked.sent.at(-1)).toContain('Postgres');
    expect(doctor(project).map(({ name }) => name)).toContain('plugin');
  });
});

describe("beside init's hooks", () => {
  const subfolder = ({ dir }) => mkdirSync(join(dir, 'web app'), { recursive: true });
  const removing = (path) => (project) => void rmSync(join(project.home, path), { recursive: true });
  const breakSettings = ({ dir }) => {
    for (const file of ['settings.json', 'settings.local.json'].map((name) => join('.claude', name)))
      put(dir, file, `// mine\n${readFileSync(join(dir, file), 'utf8')}`);
  };

  test.each([
    ['at the top', [], () => ({})],
    ['after init --local', ['--local'], () => ({})],
    ['in a subfolder', [], (project) => ({ cwd: subfolder(project) })],
    ['in a worktree', [], (project) => ({ cwd: addWorktree(project) })],
    ['in a worktree after init --local', ['--local'], (project) => ({ cwd: addWorktree(project) })],
    ['from a tarball that has no SQLite binary', [], (project) => ({ root: unpacked(project) })],
    ['with no launcher', [], removing('.forge/launcher.cjs')],
    ['with no runtime', [], removing('.forge/runtime')],
    ['with settings that the client ignores', [], breakSettings],
    ['after uninstall', [], (project) => void project.forge('uninstall')],
  ])('everything comes exactly once %s', async (_situation, flags, arrange) => {
    const project = optedIn(...flags);
    project.forge('turn', RULE);
    const input = { description: 'Look around', prompt: 'List the folders.', subagent_type: 'general-purpose' };
    const said = [DECISION, 'Add a Redis cache for the sessions.', '/compact', 'Carry on.'];
    const delegation = { text: 'Delegate it.', replies: [{ tool: 'Agent', input }] };
    // Said elsewhere once this session has had its brief, so that only a reminder can carry it.
    const respond = ({ kind, turn }) => {
      if (kind === 'turn' && turn === 0) project.forge('turn', 'No Redis in this project.');
    };
    const { sent, requests } = await withPlugin(project, [...said, delegation], { respond, ...arrange(project) });
    const subagents = requests
      .map(({ body }) => textOf(body))
      .find((text) => text.includes(input.prompt) && !text.includes('Delegate it.'));
    expect({
      start: times(sent[0], BRIEF),
      // The client may send its first request before the server has started.
      instructions: times(sent[1], INSTRUCTIONS),
      reminder: times(sent[1], 'UserPromptSubmit hook additional context'),
      compaction: times(sent[2], BRIEF),
      subagent: times(subagents, BRIEF),
      prompt: prompts(project).filter((turn) => turn.includes(DECISION)).length,
      summary: storedTurns(project).filter((turn) => turn.startsWith('summary')).length,
    }).toEqual({ start: 1, instructions: 1, reminder: 1, compaction: 1, subagent: 1, prompt: 1, summary: 1 });
  });

  test("the user sees one notice, and the model init's tools only", async () => {
    const project = optedIn();
    project.forge('turn', RULE);
    const { events } = await withPlugin(project, ['Hello.'], { args: ['--include-hook-events'] });
    const starts = events.filter((event) => event.subtype === 'hook_response' && event.hook_event === 'SessionStart');
    expect(starts.map(({ output }) => output.includes('Forge restored')).sort()).toEqual([false, true]);
    const { tools, mcp_servers } = events.find(({ subtype }) => subtype === 'init');
    expect(tools.filter((name) => name.endsWith('forge_init'))).toEqual(['mcp__forge__forge_init']);
    expect(mcp_servers).toMatchObject([{ status: 'connected' }, { status: 'connected' }]);
  });

  test("the hooks work when a flag keeps the project's settings out", async () => {
    const { sent } = await withPlugin(optedIn(), COMPACTED, { args: ['--setting-sources', 'user'] });
    expect(times(sent.at(-1), BRIEF)).toBe(1);
  });

  test('after uninstall, a relayed turn is still stored once, and doctor finds no fault', async () => {
    const project = optedIn();
    project.forge('uninstall');
    await withPlugin(project, [{ text: DECISION, replies: [call('process_turn', { text: DECISION })] }]);
    expect(prompts(project)).toEqual([`prompt: ${DECISION}`]);
    expect(doctor(project).map(({ name }) => name)).not.toContain('hooks');
  });
});
