import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { InvalidArgumentError, Option } from 'commander';
import { currentHost } from '../../hosts/hosts';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { findPlace } from '../../workspace/locate';
import { parseHost } from '../http/guards';
import { parsePort } from '../terminal/options';
import { printResult } from '../terminal/output';
import { createProgram, runServerCommand } from '../terminal/program';
import { DEFAULT_PORT, type HttpOptions, serveOverHttp } from './http';
import { buildRecipes, formatQuickstart } from './quickstart';
import { listRunningServers, type RunningServer } from './running-servers';
import { createServer } from './server';
import { selectTools } from './tools';

type Options = Omit<HttpOptions, 'transport'> & { transport: 'stdio' | 'http' | 'sse'; json?: boolean };

const mcp = createProgram(
  'forge mcp',
  'Serve the memory to MCP clients. `forge init` has your agent start this by itself.\n\nOver HTTP a client sends a bearer token, which is FORGE_MCP_API_KEY or else in the file that `forge mcp status` names. There is no TLS. FORGE_MCP_TOOLS limits the tools to those that it names.',
)
  .addOption(new Option('--transport <name>', 'how clients connect').choices(['stdio', 'http', 'sse']).default('stdio'))
  .option('--host <address>', 'the address to listen on, for http and sse', parseHostOption, '127.0.0.1')
  .option('--port <number>', 'the port to listen on, for http and sse; 0 picks a free one', parsePort, DEFAULT_PORT)
  .addOption(
    new Option('--allowed-host <names...>', 'host names that clients may use, besides loopback and --host')
      .argParser((names, all: string[]) => [...all, ...names.split(',').map(parseHostOption)])
      .default([], 'none'),
  )
  .addOption(
    new Option('--project <folder>', 'the project to serve').default(currentHost().projectFolder?.() || '.', 'here'),
  )
  .addCommonOptions()
  .action(serveMemory);

mcp
  .command('status')
  .summary('list the servers that listen on HTTP')
  .description('It takes --json.')
  .action(async () => {
    const live = await listRunningServers();
    printResult(mcp.opts(), live, () => [live.map(formatServerLine).join('\n') || 'No server is listening.']);
  });

mcp
  .command('quickstart')
  .summary('print the settings to paste into a client')
  .description('They are for Claude Code, Codex, Cursor and Claude Desktop. It takes --json.')
  .action(async () => {
    const cwd = resolveProjectFolder();
    const rootOf = (folder: string) => findPlace(folder)?.root ?? folder;
    const running = (await listRunningServers()).find(
      ({ transport, project }) => transport === 'http' && rootOf(project) === rootOf(cwd),
    );
    const all = buildRecipes(cwd, running?.url);
    printResult(mcp.opts(), all, () => [formatQuickstart(cwd, all)]);
  });

runServerCommand(mcp);

async function serveMemory({ transport, ...options }: Options): Promise<void> {
  const project = resolveProjectFolder();
  const tools = selectTools(transport !== 'stdio');
  if (transport !== 'stdio') {
    const createHttpServer = (userAgent: string | undefined) => createServer(project, tools, { userAgent });
    console.error(
      `forge: listening: ${formatServerLine(await serveOverHttp({ ...options, transport, project }, createHttpServer))}`,
    );
    return;
  }
  if (['host', 'port', 'allowedHost'].some((name) => mcp.getOptionValueSource(name) === 'cli'))
    mcp.error('error: --host, --port and --allowed-host need --transport http or sse');
  const server = createServer(project, tools);
  server.server.onerror = ({ name }) => console.error(`forge: skipped input that is not an MCP message (${name}).`);
  // The SDK stops reading after a line that is too long. Otherwise the process ends when its input does.
  server.server.onclose = () => process.exit(1);
  await server.connect(new StdioServerTransport());
}

function resolveProjectFolder(): string {
  const folder = resolve(mcp.opts<Options>().project);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Refusal(`${folder} is not a folder`, "Give the project's folder as --project.");
}

function formatServerLine({ url, transport, pid, project, token_path }: RunningServer): string {
  return toOneLine(
    `${url} (${transport}, pid ${pid}) serves ${project}; its token is in ${token_path ?? 'FORGE_MCP_API_KEY'}`,
  );
}

function parseHostOption(value: string): string {
  if (!parseHost(value)) throw new InvalidArgumentError('Expected a host name or an address, such as forge.internal.');
  return value;
}
