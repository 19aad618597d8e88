// The commands that Windows runs, in a real PowerShell with nothing but Node on the PATH.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { CHECKOUT, Session } from '../support/host.mjs';
import { overStdio } from '../support/mcp.mjs';
import { scratchProject, storedTurns } from '../support/scratch.mjs';
import { talk } from './client.mjs';

const RULE = 'Never edit files under généré/ or 生成/.';

// The program itself, because `pwsh` may be a script that needs the usual PATH.
const found = execaSync('pwsh', ['-NoProfile', '-Command', '[Environment]::ProcessPath'], { reject: false });
const powerShell = found.stdout?.trim() ?? '';

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

function setUp(...flags) {
  const { scratch } = scratchProject({ init: false });
  const project = scratchProject({ init: false, home: join(scratch, "Zoë O'Neil [$x] 家") });
  project.forge('init', ...flags);
  const onlyNode = join(scratch, 'bin');
  mkdirSync(onlyNode);
  symlinkSync(process.execPath, join(onlyNode, 'node'));
  return { project, onlyNode };
}

/** Returns what the command prints. It must exit with 0 and print no error. */
function run(command, project, env, input = '{}') {
  const variables = { ...project.env, CLAUDE_PLUGIN_ROOT: CHECKOUT, POWERSHELL_TELEMETRY_OPTOUT: '1', ...env };
  const options = { cwd: project.dir, env: variables, input, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(
    powerShell,
    ['-NoProfile', '-NonInteractive', '-Command', command],
    options,
  );
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

describe.skipIf(!powerShell && !process.env.CI)('in PowerShell', () => {
  describe.each([
    ['claude', '.claude/settings.json', 'command'],
    ['plugin', 'hooks/hooks.json', 'command'],
    ['codex', '.codex/hooks.json', 'commandWindows'],
  ])('the hooks for %s', (agent, file, key) => {
    // Claude Code rewrites its variables for PowerShell.
    const commandOf = (project, event) =>
      readJson(agent === 'plugin' ? CHECKOUT : project.dir, file).hooks[event][0].hooks[0][key].replace(
        /(?<=\$\{)CLAUDE_/g,
        'env:$&',
      );

    test('capture and recall, also where only USERPROFILE names the home', () => {
      const { project, onlyNode } = setUp('--agent', agent);
      const fire = (event, fields, env) =>
        run(
          commandOf(project, event),
          project,
          { PATH: onlyNode, ...env },
          new Session(project).payload(event, fields),
        );
      fire('UserPromptSubmit', { prompt: RULE, transcript_path: undefined });
      fire('PostCompact', { compact_summary: 'Résumé.' });
      expect(storedTurns(project)).toEqual([`prompt: ${RULE}`, 'summary: Résumé.']);
      // Node on Linux would look the home up among the system's users, so a script does what Node does on Windows.
      const profileOnly = join(project.scratch, 'profile.cjs');
      writeFileSync(profileOnly, 'process.env.HOME = process.env.USERPROFILE;');
      const env = { HOME: undefined, USERPROFILE: project.home, NODE_OPTIONS: `--require "${profileOnly}"` };
      const folders = {
        XDG_CACHE_HOME: project.scratch,
        XDG_CONFIG_HOME: project.scratch,
        XDG_DATA_HOME: project.scratch,
      };
      const output = fire('SessionStart', { source: 'startup' }, { ...env, ...folders });
      expect(JSON.parse(output).hookSpecificOutput.additionalContext).toContain(RULE);
    });

    test.each(['SessionStart', 'PreCompact'])('are silent at %s for a teammate without Node or Forge', (event) => {
      const { project, onlyNode } = setUp('--agent', agent);
      const command = commandOf(project, event);
      expect(run(command, project, { PATH: project.scratch })).toBe('');
      if (agent !== 'plugin') expect(run(command, project, { PATH: onlyNode, HOME: project.scratch })).toBe('');
    });
  });

  test('the hook for Gemini CLI captures, and is silent for a teammate without Forge', () => {
    const { project, onlyNode } = setUp('--agent', 'gemini');
    const [{ command, env }] = readJson(project.dir, '.gemini/settings.json').hooks.BeforeAgent[0].hooks;
    const input = JSON.stringify({ hook_event_name: 'BeforeAgent', session_id: 's1', cwd: project.dir, prompt: RULE });
    expect(run(command, project, { ...env, PATH: onlyNode, HOME: project.scratch }, input)).toBe('');
    run(command, project, { ...env, PATH: onlyNode }, input);
    expect(storedTurns(project)).toEqual([`prompt: ${RULE}`]);
  });

  test('the real client carries a rule through a compaction', async () => {
    const { project } = setUp('--local');
    // On Linux the client uses PowerShell only for a hook that asks for it.
    const path = join(project.dir, '.claude', 'settings.local.json');
    const settings = readJson(path);
    for (const hook of Object.values(settings.hooks)
      .flat()
      .flatMap(({ hooks }) => hooks))
      Object.assign(hook, { shell: 'powershell', timeout: 60 });
    writeFileSync(path, JSON.stringify(settings));
    const { sent } = await talk(project, [RULE, 'Say hello.', '/compact', 'Carry on.']);
    expect(sent.at(-1).split('# Forge memory')[1]).toContain(RULE);
    expect(sent.at(-1)).toMatch(/PreCompact \[.*\] completed successfully/);
  });

  test("the guard asks before the client's PowerShell tool installs a rejected package", async () => {
    const { project } = setUp('--guard');
    const asked = [];
    const install = { tool: 'PowerShell', input: { command: 'Set-Location .; npm.cmd install redis' } };
    await talk(project, ['No Redis in this project.', { text: 'Go ahead.', replies: [install] }], {
      env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' },
      onPermission: (request) => {
        asked.push(request);
        return { behavior: 'deny', message: 'No.' };
      },
    });
    expect(asked).toMatchObject([{ tool_name: 'PowerShell', decision_reason: expect.stringContaining('No Redis') }]);
  });
});

test('the server in .mcp.json starts with nothing but Node on the PATH', async () => {
  const { project, onlyNode } = setUp();
  project.forge('remember', RULE);
  const entry = readJson(project.dir, '.mcp.json').mcpServers.forge;
  const { call } = await overStdio(project, { ...entry, env: { PATH: onlyNode } });
  expect(JSON.stringify(await call('search', { query: 'edit files' }))).toContain(RULE);
});
