import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HandoffProject } from '../../support/handoff.mjs';
import { runInThread } from '../../support/run-in-thread.mjs';

const run = (project, args, env) => runInThread(args, { cwd: project.dir, env: { ...project.env, ...env } });

function writeProgram(folder, name) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), '#!/bin/sh\n', { mode: 0o755 });
}

test('a hand-off that cannot work is refused with its cause, and adds no task', () => {
  const project = new HandoffProject({ commit: false });
  const refusal = (...args) => run(project, ['handoff', ...args]).stderr;
  rmSync(join(project.bin, 'tmux'), { force: true });
  expect(refusal('Paint the shed')).toContain('apt install tmux');
  expect(run(project, ['agents', '--json']).stdout).toBe('[]\n');
  writeProgram(project.bin, 'tmux');
  expect(refusal('Paint the shed')).toContain('claude is not on the PATH');
  for (const name of ['claude', 'codex']) writeProgram(project.bin, name);
  expect(refusal('Paint the shed', '--agent', 'codex')).toContain('forge init --agent codex');
  expect(refusal('Paint the shed')).toContain('Make a first commit');
  project.git('commit', '--allow-empty', '-m', 'Start');
  for (const branch of ['-f', 'a..b', 'a b', '@{-1}', 'HEAD', ''])
    expect(refusal('Paint the shed', `--branch=${branch}`)).toContain('is not a branch name');
  expect(refusal('Paint the shed', '--branch', project.git('branch', '--show-current'))).toContain('is checked out in');
  expect(refusal('k3f9x')).toContain('no fact has the id');
  expect(refusal('--resume', '../..')).toContain('no agent of this project');
  expect(project.facts()).toEqual([]);
});

test('a repository defines no target', () => {
  const project = new HandoffProject();
  const targets = (env) => run(project, ['agents', 'targets', '--json'], env);
  writeProgram(join(project.dir, 'tools'), 'claude');
  writeFileSync(join(project.dir, 'agents.json'), '{ "own": { "command": ["sh"] } }');
  expect(targets({ PATH: `tools:${project.dir}/tools:${project.bin}` }).stdout).toBe('[]\n');
  expect(targets({ FORGE_HOME: '.' }).stderr).toContain('is in the repository');
  writeFileSync(join(project.dir, '.claude', 'settings.json'), JSON.stringify({ env: { FORGE_HOME: project.bin } }));
  expect(targets({ FORGE_HOME: project.bin }).stderr).toContain('.claude/settings.json sets FORGE_HOME');

  const other = { command: `${project.home}/server`, args: ['/home/data'], env: { PATH: `\${HOME}/bin` } };
  writeFileSync(join(project.dir, '.mcp.json'), JSON.stringify({ mcpServers: { other } }));
  project.defineTargets({ mine: { command: ['sh', '-e'] }, relative: { command: ['tools/claude'] } });
  expect(JSON.parse(targets().stdout)).toMatchObject([
    { key: 'mine', command: [join(project.bin, 'sh'), '-e'], ready: true },
    { key: 'relative', ready: false },
  ]);
  project.defineTargets({ mine: { command: 'sh -e' } });
  expect(targets().stderr).toContain('"mine" must hold only "command", a list of strings');
});
