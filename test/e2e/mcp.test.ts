import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cleanEnv } from '../support/drive.mjs';
import { addWorktree } from '../support/files.mjs';
import { listening } from '../support/mcp.mjs';
import { scratchProject, storedTurns } from '../support/scratch.mjs';
import { talk } from './client.mjs';
import { clientBinary } from './install-client.mjs';

const POSTGRES = "We'll use Postgres for the database.";
const call = (name, input = {}) => ({ tool: `mcp__forge__forge_${name}`, input });
const serversOf = ({ events }) => events.find(({ subtype }) => subtype === 'init').mcp_servers;
const CONNECTED = [{ name: 'forge', status: 'connected' }];

test('the client calls every tool, and asks the user about all but the search', async () => {
  const project = scratchProject();
  const replies = [
    call('init'),
    call('process_turn', { text: POSTGRES }),
    call('process_turn', { text: 'Never write tests.' }),
    call('search', { query: 'database' }),
    call('query_memory', { query: 'database' }),
    call('approve', { decisionHint: 'postgres' }),
    call('remember', { text: 'The build needs 4 GB.' }),
    call('task', { action: 'add', text: 'Billing export' }),
    call('end_session'),
  ];
  const asked = [];
  const onPermission = ({ tool_name }) => void asked.push(tool_name);
  const { sent } = await talk(project, ['Hello.', { text: POSTGRES, replies }], { onPermission });
  expect(asked).toEqual(replies.map(({ tool }) => tool).filter((tool) => !tool.includes('search')));
  expect(sent[0]).toContain('Call forge_search');
  for (const result of [`"snippet":"${POSTGRES}`, '"ended":true']) expect(sent.at(-1)).toContain(result);
  expect(project.facts()).toMatchObject([
    { commitment: 'decided', mentions: 1, source: { speaker: 'user' } },
    { kind: 'lesson', source: { speaker: 'agent' } },
    { kind: 'task', source: { speaker: 'agent' } },
  ]);
  expect(storedTurns(project).filter((turn) => turn.startsWith('prompt'))).toHaveLength(2);
});

test.each([[[]], [['--local']]])('after init %j it connects from a subfolder and a worktree', async (flags) => {
  const project = scratchProject({ init: false });
  project.env.CLAUDE_CONFIG_DIR = join(project.home, '.claude');
  project.forge('init', ...flags);
  project.forge('remember', POSTGRES);
  mkdirSync(join(project.dir, 'src'));
  for (const cwd of [join(project.dir, 'src'), addWorktree(project)]) {
    const { sent } = await talk(project, [{ text: 'Look.', replies: [call('search', { query: 'db' })] }], {
      cwd,
    });
    expect(sent.at(-1)).toContain(`"snippet":"${POSTGRES}`);
  }
});

test('a teammate without Forge has a connected server that says how to install it', async () => {
  const project = scratchProject();
  rmSync(join(project.home, '.forge'), { recursive: true });
  const run = await talk(project, ['Hello.']);
  expect(serversOf(run)).toMatchObject(CONNECTED);
  expect(run.sent[0]).toContain('is not installed');
});

test.each(['stdio', 'http'])("quickstart's command for %s connects the client", async (transport) => {
  const project = scratchProject({ init: false });
  const { token } = await listening(project);
  const { text } = JSON.parse(project.forge('mcp', 'quickstart', '--json')).find(
    (recipe) => recipe.client === 'Claude Code' && recipe.transport === transport,
  );
  const env = { ...cleanEnv(project.home), PATH: `${dirname(clientBinary())}:${process.env.PATH}` };
  execFileSync('sh', ['-c', text], { cwd: project.dir, env });
  expect(serversOf(await talk(project, ['Hello.'], { env: { FORGE_MCP_CLIENT_KEY: token } }))).toMatchObject(CONNECTED);
});
