import { once } from 'node:events';
import { statSync } from 'node:fs';
import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { put } from '../support/files.mjs';
import { FORGE } from '../support/host.mjs';
import { listeners, listening, overHttp, overStdio, startServer } from '../support/mcp.mjs';
import { scratchProject } from '../support/scratch.mjs';

const POSTGRES = "We'll use Postgres for the database.";
const message = (method) => JSON.stringify({ jsonrpc: '2.0', id: 1, method });

test.each(['stdio', 'http', 'sse'])('the tools and resources work over %s', async (transport) => {
  const project = scratchProject();
  const { client, call, read } = await (transport === 'stdio'
    ? overStdio(project)
    : overHttp(await listening(project, transport)));
  const { tools } = await client.listTools();
  expect(tools).toHaveLength(transport === 'stdio' ? 13 : 11);
  expect(tools.filter(({ annotations }) => annotations.readOnlyHint)).toMatchObject([{ name: 'forge_search' }]);
  expect((await client.listResources()).resources).toHaveLength(3);
  await call('process_turn', { text: POSTGRES });
  expect(JSON.parse(await read('model')).facts).toMatchObject([{ id: project.facts()[0].id }]);
  expect((await client.callTool({ name: 'forge_end_session' })).isError).toBeUndefined();
});

test.each(['stdio', 'http', 'sse'])('over %s, other projects are reached only on purpose', async (transport) => {
  const project = scratchProject();
  const other = scratchProject({ home: project.home });
  other.forge('remember', POSTGRES);
  other.forge('turn', 'why is the database slow?');
  const { call } = await (transport === 'stdio' ? overStdio(project) : overHttp(await listening(project, transport)));
  expect(await call('search', { query: 'database' })).toEqual({ results: [] });
  const { results } = await call('query_memory', { query: 'database' });
  expect(results.map(({ snippet }) => snippet)).toEqual(transport === 'stdio' ? [POSTGRES] : []);
});

describe('on stdio', () => {
  test('server/discover and the request after a garbled line are answered, and closed input ends it', () => {
    const input = `${message('server/discover')}\nnot JSON\n${message('ping')}\n`;
    const { status, stdout } = scratchProject().run(['mcp'], { input });
    const answers = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([status, answers]).toMatchObject([0, [{ error: { code: -32601 } }, { result: {} }]]);
  });

  test.each(['SIGINT', 'SIGTERM'])('%s ends it cleanly', async (signal) => {
    const child = startServer(scratchProject());
    child.stdin.write(`${message('ping')}\n`);
    await once(child.stdout, 'data');
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  test('FORGE_MCP_TOOLS limits the tools and the instructions, and a wrong name is refused', async () => {
    const project = scratchProject();
    const { client, call } = await overStdio(project, { env: { FORGE_MCP_TOOLS: 'forge_query_memory' } });
    expect((await client.listTools()).tools).toHaveLength(1);
    expect(client.getInstructions()).not.toContain('forge_remember');
    expect(await call('remember', { text: 'A note.' })).toHaveProperty('error');
    const refused = project.run(['mcp'], { env: { ...project.env, FORGE_MCP_TOOLS: 'serch' } });
    expect(refused).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('forge_serch') });
  });

  test.each([[['--port', '1']], [['--transport', 'ws']], [['--transport', 'http', '--port', 'x']], [['stats']]])(
    '%j is wrong usage',
    (flags) => expect(scratchProject({ init: false }).run(['mcp', ...flags]).status).toBe(2),
  );
});

async function send(url, headers, body = message('ping'), method = 'POST') {
  const common = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const [response] = await once(request(url, { method, headers: { ...common, ...headers } }).end(body), 'response');
  return { status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() };
}

describe.each(['http', 'sse'])('over %s', (transport) => {
  test('each guard gives its status', async () => {
    const server = await listening(scratchProject(), transport, ['--allowed-host', 'forge.test']);
    const url = server.url.replace(/sse$/, 'messages');
    const own = { authorization: `Bearer ${server.token}` };
    const large = JSON.stringify('x'.repeat(3e6));
    const passed = transport === 'http' ? 200 : 404;
    for (const [status, headers, body] of [
      [401, {}],
      [401, { authorization: 'Bearer wrong' }],
      [401, { authorization: 'Basic wrong' }],
      [403, { ...own, host: 'other.test' }],
      [403, { ...own, origin: 'http://other.test' }],
      [403, { ...own, origin: 'http://localhost:1' }],
      [403, { ...own, origin: 'null' }],
      [413, own, large],
      [413, { ...own, 'transfer-encoding': 'chunked' }, large],
      [400, own, '{'],
      [passed, { ...own, host: 'forge.test:8080' }],
      [passed, { ...own, origin: new URL(url).origin }],
    ])
      expect([headers, (await send(url, headers, body)).status]).toEqual([headers, status]);
    expect((await send(server.url, {}, '', 'GET')).status).toBe(401);
    expect((await send(url, own, '', 'GET')).status).toBe(405);
    expect(await send(new URL('/health', url), {}, '', 'GET')).toEqual({ status: 200, text: '{"status":"ok"}' });
  });
});

test('the token is private, lasting and never printed; status lists only live servers', async () => {
  const project = scratchProject();
  expect(listeners(project)).toEqual([]);
  const first = await listening(project);
  expect(statSync(first.token_path).mode & 0o777).toBe(0o600);
  const printed = first.said + project.forge('mcp', 'status') + project.forge('mcp', 'quickstart');
  expect([printed.includes(first.token), printed.includes(`url = "${first.url}"`)]).toEqual([false, true]);
  const busy = project.run(['mcp', '--transport', 'http', '--port', new URL(first.url).port]);
  expect(busy).toMatchObject({ status: 1, stderr: expect.stringContaining('already in use') });
  first.child.kill('SIGKILL');
  await once(first.child, 'exit');
  expect(listeners(project)).toEqual([]);
  const second = await listening(project);
  second.child.kill('SIGTERM');
  expect([second.token, await once(second.child, 'exit')]).toEqual([first.token, [0, null]]);
});

test("quickstart's command serves the project from any folder", async () => {
  const project = scratchProject();
  project.forge('turn', POSTGRES);
  const { text } = JSON.parse(project.forge('mcp', 'quickstart', '--json')).find(
    ({ client }) => client === 'Claude Desktop',
  );
  const { read } = await overStdio(project, { ...JSON.parse(text).mcpServers.forge, cwd: project.home });
  expect(await read('brief')).toContain('Postgres');
});

describe('the bridge', () => {
  const query = async (project, env) => (await overStdio(project, { env })).call('query_memory', { query: 'database' });

  test.each(['stdio', 'http'])("adds another Forge's results over %s", async (mode) => {
    const [project, team] = [scratchProject(), scratchProject()];
    team.forge('remember', POSTGRES);
    project.forge('remember', 'Back the database up daily.');
    const key = 'a key, for th!s test';
    const env = {
      FORGE_MCP_BRIDGE: mode,
      FORGE_MCP_SERVER_CMD: `"${process.execPath}" "${FORGE}" mcp --project "${team.dir}"`,
      FORGE_MCP_SERVER_URL: (await listening(team, 'http', [], { FORGE_MCP_API_KEY: key })).url,
      FORGE_MCP_CLIENT_KEY: key,
    };
    const remote = expect.objectContaining({ snippet: POSTGRES, remote: true });
    const { results } = await query(project, env);
    expect(results[0].snippet).toContain('daily');
    expect(results).toContainEqual(remote);
    const { stdout } = project.run(['search', 'database', '--json'], { env: { ...project.env, ...env } });
    expect(JSON.parse(stdout)).toContainEqual(remote);
  });

  test('answers locally and says so when the other fails, unless it is required', async () => {
    const project = scratchProject();
    project.forge('remember', POSTGRES);
    const { url } = await listening(scratchProject());
    for (const env of [
      { FORGE_MCP_BRIDGE: 'http', FORGE_MCP_SERVER_URL: url, FORGE_MCP_CLIENT_KEY: 'wrong' },
      { FORGE_MCP_BRIDGE: 'stdio', FORGE_MCP_SERVER_CMD: 'exit 1' },
    ]) {
      expect(await query(project, env)).toMatchObject({ results: [{}], notice: expect.stringContaining('Only local') });
      expect((await query(project, { ...env, FORGE_REQUIRE_MCP: 'true' })).error).toContain('unavailable');
    }
  });

  test("is not set by a project's .env", async () => {
    const project = scratchProject();
    put(project.dir, '.env', 'FORGE_MCP_BRIDGE=stdio\nFORGE_MCP_SERVER_CMD=false\n');
    expect(await query(project, {})).toEqual({ results: [] });
  });
});
