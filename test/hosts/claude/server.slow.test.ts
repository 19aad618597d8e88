import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { put, snapshot } from '../../support/files.mjs';
import { overStdio } from '../../support/mcp.mjs';
import { scratchProject } from '../../support/scratch.mjs';

const SETTINGS = '.claude/settings.json';
const bare = () => scratchProject({ init: false });
const read = (folder, name) => readFileSync(join(folder, name), 'utf8');
const registered = (project) => JSON.parse(read(project.dir, '.mcp.json')).mcpServers.forge;

test('init registers a working server, enables it, and allows only the search of this project', async () => {
  const project = scratchProject();
  expect(read(project.dir, '.mcp.json')).not.toMatch(/npx|npm|forge-host|\$\{/);
  expect(JSON.parse(read(project.dir, SETTINGS))).toMatchObject({
    enabledMcpjsonServers: ['forge'],
    permissions: { allow: ['mcp__forge__forge_search'] },
  });
  const { call } = await overStdio(project, registered(project));
  expect(await call('init')).toMatchObject({ resumed: true });
});

test.each([[['init']], [['doctor', '--fix']], [['uninstall', '--yes']]])(
  '%s takes the old allowance out',
  (command) => {
    const project = scratchProject();
    const files = [SETTINGS, '.claude/settings.local.json'];
    for (const file of files)
      put(project.dir, file, read(project.dir, file).replace('forge_search', 'forge_query_memory'));
    expect(project.run(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('forge_query_memory') });
    project.forge(...command);
    const left = files.filter((file) => existsSync(join(project.dir, file)));
    expect(left.map((file) => JSON.parse(read(project.dir, file)).permissions.allow)).toEqual(
      command[0] === 'uninstall' ? [] : files.map(() => ['mcp__forge__forge_search']),
    );
  },
);

test('a teammate without Forge gets a server that says how to install it', async () => {
  const project = scratchProject();
  const { client } = await overStdio(project, { ...registered(project), env: { HOME: project.scratch } });
  expect(client.getInstructions()).toContain('forge init');
  expect([await client.ping(), await client.listTools()]).toEqual([{}, { tools: [] }]);
});

test.each([
  ['.mcp.json', ''],
  ['.mcp.json', '{ "mcpServers": { } }'],
  ['.mcp.json', '\uFEFF{\r\n\t"mcpServers": {\r\n\t\t"é": {"command": "x"}\r\n\t}\r\n}'],
  [SETTINGS, '{"permissions": { }, "enabledMcpjsonServers": [ ]}'],
  [SETTINGS, '{"permissions":{"allow":["mcp__forge__forge_search"]},"enabledMcpjsonServers":["forge","a"]}'],
  [SETTINGS, '{"enabledMcpjsonServers": "a"}'],
])('uninstall restores %s to the byte (%#)', (name, content) => {
  const project = bare();
  put(project.dir, name, content);
  for (const command of ['init', 'init']) project.forge(command);
  expect(read(project.dir, name)).not.toBe(content);
  project.forge('uninstall');
  expect(read(project.dir, name)).toBe(content);
});

test.each([
  ['{\n"mcpServers": {},\n}', 'line 2: a trailing comma'],
  ['{"mcpServers": []}', 'line 1: mcpServers must be an object'],
])('a broken .mcp.json is named, and nothing is written (%#)', (content, cause) => {
  const project = bare();
  put(project.dir, '.mcp.json', content);
  const before = snapshot(project.scratch);
  expect(project.run(['init'])).toMatchObject({ status: 1, stderr: expect.stringContaining(`.mcp.json, ${cause}`) });
  expect(snapshot(project.scratch)).toEqual(before);
});

test("another tool's server named forge is neither changed nor enabled", () => {
  const project = bare();
  const content = '{"mcpServers":{"forge":{"command":"other"}}}';
  put(project.dir, '.mcp.json', content);
  expect(project.forge('init')).toContain('another server is named forge');
  expect(read(project.dir, SETTINGS)).not.toMatch(/enabledMcp|mcp__/);
  project.forge('uninstall');
  expect(read(project.dir, '.mcp.json')).toBe(content);
});

test("--local uses the client's own file, and uninstall restores it", () => {
  const project = bare();
  project.forge('init', '--local');
  expect(existsSync(join(project.dir, '.mcp.json'))).toBe(false);
  expect(statSync(join(project.home, '.claude.json')).mode & 0o777).toBe(0o600);
  project.forge('uninstall');
  const content = JSON.stringify({ userID: 'é', projects: { [project.dir]: { mcpServers: {} } } }, null, 2);
  put(project.home, '.claude.json', content);
  project.forge('init', '--local');
  expect(JSON.parse(read(project.home, '.claude.json')).projects[project.dir].mcpServers).toHaveProperty('forge');
  expect(read(project.dir, '.git/forge/state.json')).not.toContain(project.scratch);
  project.forge('uninstall');
  expect(read(project.home, '.claude.json')).toBe(content);
});

test('doctor finds a lost registration, and --fix cures it', () => {
  const project = scratchProject();
  rmSync(join(project.dir, '.mcp.json'));
  expect(project.run(['doctor'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('missing from .mcp.json'),
  });
  project.forge('doctor', '--fix');
  expect(project.forge('doctor')).toContain('registered in .mcp.json, and enabled');
});
