import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { Command, InvalidArgumentError, Option } from 'commander';
import { currentHost } from '../../hosts/hosts';
import { Refusal } from '../../lib/errors';
import { toOneLine, toTerminalSafeJson } from '../../lib/text/display';
import { findPlace } from '../../workspace/locate';
import { portNumber, runUntilSignalled } from '../http/command';
import { parseHost } from '../http/guards';
import { DEFAULT_PORT, type HttpOptions, listen } from './http';
import { quickstartText, recipes } from './quickstart';
import { type Listener, liveListeners } from './running-servers';
import { complaint, createServer } from './server';
import { chosenTools } from './tools';

type Options = Omit<HttpOptions, 'transport'> & { transport: 'stdio' | 'http' | 'sse'; json?: boolean };

const mcp = new Command('forge mcp')
  .description('Serve the memory to MCP clients.')
  .showHelpAfterError('(add --help for usage)')
  .exitOverride()
  .addOption(new Option('--transport <name>', 'how clients connect').choices(['stdio', 'http', 'sse']).default('stdio'))
  .option('--host <address>', 'the address to listen on', hostName, '127.0.0.1')
  .option('--port <number>', 'the port to listen on; 0 picks a free one', portNumber, DEFAULT_PORT)
  .option<string[]>(
    '--allowed-host <names...>',
    'other names that clients reach it by',
    (names, all) => [...all, ...names.split(',').map(hostName)],
    [],
  )
  .addOption(
    new Option('--project <folder>', 'the project to serve').default(currentHost().projectFolder?.() || '.', 'here'),
  )
  .option('--json', 'print JSON')
  .option('-y, --yes', 'never ask for confirmation')
  .action(serve);

mcp
  .command('status')
  .description('list the servers that are listening on HTTP; takes --json')
  .action(async () => {
    const live = await liveListeners();
    report(live, live.map(listenerLine).join('\n') || 'No server is listening.');
  });

mcp
  .command('quickstart')
  .description('print configuration for Claude Code, Codex, Cursor and Claude Desktop; takes --json')
  .action(async () => {
    const cwd = projectFolder();
    const rootOf = (folder: string) => findPlace(folder)?.root ?? folder;
    const running = (await liveListeners()).find(
      ({ transport, project }) => transport === 'http' && rootOf(project) === rootOf(cwd),
    );
    const all = recipes(cwd, running?.url);
    report(all, quickstartText(cwd, all));
  });

runUntilSignalled(mcp, complaint);

async function serve({ transport, ...options }: Options): Promise<void> {
  const project = projectFolder();
  const tools = chosenTools();
  if (transport !== 'stdio') {
    const newServer = (userAgent: string | undefined) => createServer(project, tools, { userAgent });
    console.error(`forge: listening: ${listenerLine(await listen({ ...options, transport, project }, newServer))}`);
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

function projectFolder(): string {
  const folder = resolve(mcp.opts<Options>().project);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Refusal(`${folder} is not a folder`, "Give the project's folder as --project.");
}

function report(value: unknown, text: string): void {
  console.log(mcp.opts<Options>().json ? toTerminalSafeJson(value, 2) : text);
}

function listenerLine({ url, transport, pid, project, token_path }: Listener): string {
  return toOneLine(
    `${url} (${transport}, pid ${pid}) serves ${project}; its token is in ${token_path ?? 'FORGE_MCP_API_KEY'}`,
  );
}

function hostName(value: string): string {
  if (!parseHost(value)) throw new InvalidArgumentError('Expected a host name or an address, such as forge.internal.');
  return value;
}
