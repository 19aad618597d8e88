// Hook commands and server entries for sh alone, as the release with store format 2 wrote them.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildShCommand } from '../../../src/hosts/settings/commands';
import { put } from '../../support/files.mjs';
import { Session } from '../../support/host.mjs';
import { fixture } from '../../support/older.mjs';
import { scratchProject } from '../../support/scratch.mjs';

const read = (project, name) => readFileSync(join(project.dir, name), 'utf8');
const putEarlierHooks = (project, name) =>
  cpSync(fixture('installed-2', 'settings.json'), join(project.dir, '.claude', name));

test.each(['settings.json', 'settings.local.json'])('with them in %s only, the brief comes once', async (name) => {
  const project = scratchProject();
  project.forge('remember', 'Never edit generated/.');
  putEarlierHooks(project, name);
  const session = new Session(project);
  expect(project.hooks('SessionStart', 'startup')).toHaveLength(2);
  for (const brief of [await session.start(), await session.start()])
    expect(brief.match(/# Forge memory/g)).toHaveLength(1);
});

test.each([
  ['init', '--agent', 'codex'],
  ['doctor', '--fix'],
])("%s upgrades Codex's files, and keeps what the user added", (...args) => {
  const project = scratchProject({ init: false });
  project.forge('init', '--agent', 'codex');
  const hooks = read(project, '.codex/hooks.json');
  const config = `${read(project, '.codex/config.toml')}startup_timeout_sec = 5\n`;
  const earlierArgs = `command = "sh"\nargs = ${JSON.stringify(['-c', buildShCommand('mcp')])}`;
  put(
    project.dir,
    '.codex/config.toml',
    config.replace(/command = .*\nargs = .*/, () => earlierArgs),
  );
  put(project.dir, '.codex/hooks.json', hooks.replace(/,\s*"commandWindows".*"/g, ''));
  project.run(args);
  expect(JSON.parse(read(project, '.codex/hooks.json'))).toEqual(JSON.parse(hooks));
  expect(read(project, '.codex/config.toml')).toBe(config);
});

test.each([['init'], ['doctor', '--fix']])(
  "%s upgrades Claude Code's files, and keeps what the user added",
  (...args) => {
    const project = scratchProject();
    const current = project.hooks('Stop');
    const forge = { ...JSON.parse(read(project, '.mcp.json')).mcpServers.forge, env: { FORGE_HOME: 'mine' } };
    const earlier = { ...forge, command: 'sh', args: ['-c', buildShCommand('mcp')] };
    put(project.dir, '.mcp.json', JSON.stringify({ mcpServers: { forge: earlier } }));
    for (const name of ['settings.json', 'settings.local.json']) putEarlierHooks(project, name);
    project.forge(...args);
    expect(project.hooks('Stop')).toEqual(current);
    expect(JSON.parse(read(project, '.mcp.json'))).toEqual({ mcpServers: { forge } });
  },
);
