import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { commitAll, git } from '../../support/files.mjs';
import { FORGE } from '../../support/host.mjs';
import { overStdio } from '../../support/mcp.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';

const RULE = 'Never edit files under generated/.';
const changes = (project) => git(project, 'status', '--porcelain');

function teamProject() {
  const project = scratchProject();
  project.forge('init', '--agent', 'codex');
  commitAll(project);
  return project;
}

test("the team's committed files are stripped only with --yes", () => {
  const project = teamProject();
  expect(project.run(['uninstall'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/settings\.json.*\.mcp\.json[\s\S]*--local/),
  });
  expect(changes(project)).toBe('');
  project.forge('uninstall', '--yes');
  expect(changes(project)).toContain('.mcp.json');
});

test.skipIf(process.platform !== 'linux')('in a terminal it asks', () => {
  const project = teamProject();
  const command = `"${process.execPath}" "${FORGE}" uninstall`;
  const answer = (input) =>
    spawnSync('script', ['-qec', command, '/dev/null'], { cwd: project.dir, env: project.env, input });
  answer('n\n');
  expect(changes(project)).toBe('');
  answer('y\n');
  expect(changes(project)).toContain('.mcp.json');
});

test('--local turns the hooks and the server off for this user alone, until the next init', async () => {
  const project = teamProject();
  project.forge('uninstall', '--local');
  expect(changes(project)).toBe('');
  await (await startedSession(project)).say(RULE);
  expect(project.facts()).toEqual([]);
  expect((await (await overStdio(project)).call('remember', { text: RULE })).error).toContain('turned Forge off');

  project.forge('init');
  await (await startedSession(project)).say(RULE);
  expect(project.facts()).toHaveLength(1);
});
