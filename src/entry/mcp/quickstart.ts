import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quoteForShell } from '../../lib/text/shell';
import { launcherPath } from '../../workspace/locate';
import { DEFAULT_PORT } from './http';
import { tokenFileFor } from './running-servers';

const TOKEN_VARIABLE = 'FORGE_MCP_CLIENT_KEY';

export interface Recipe {
  client: string;
  transport: 'stdio' | 'http';
  /** Where the text goes. */
  where: string;
  text: string;
}

/** A configuration for each client. They hold this machine's paths, so none goes into a file that the team shares. */
export function buildRecipes(cwd: string, url = `http://127.0.0.1:${DEFAULT_PORT}/mcp`): Recipe[] {
  // A desktop client's PATH may lack node.
  const command = process.execPath;
  const args = [existsSync(launcherPath()) ? launcherPath() : join(dirname(__dirname), 'bin', 'forge.js'), 'mcp'];
  const toVariable = (name: string) => `\${${name}}`;
  const toJson = (forge: object) => JSON.stringify({ mcpServers: { forge } }, null, 2);
  const toToml = (fields: object) =>
    ['[mcp_servers.forge]', ...Object.entries(fields).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)].join(
      '\n',
    );
  const toCommand = (...words: string[]) => words.map(quoteForShell).join(' ');
  const add = ['claude', 'mcp', 'add'];
  const claude = { client: 'Claude Code', where: 'run in the project (`forge init` does it for you, with hooks)' };
  const codex = { client: 'Codex', where: 'add to ~/.codex/config.toml' };
  const cursor = { client: 'Cursor', where: 'add to ~/.cursor/mcp.json' };
  const desktop = { client: 'Claude Desktop', where: 'add to claude_desktop_config.json' };
  const header = `Authorization: Bearer ${toVariable(TOKEN_VARIABLE)}`;
  return [
    { ...claude, transport: 'stdio', text: toCommand(...add, 'forge', '--', command, ...args) },
    {
      ...codex,
      where: `${codex.where} (or run \`forge init --agent codex\`, which adds hooks)`,
      transport: 'stdio',
      text: toToml({ command, args }),
    },
    {
      ...cursor,
      transport: 'stdio',
      text: toJson({ command, args: [...args, '--project', toVariable('workspaceFolder')] }),
    },
    { ...desktop, transport: 'stdio', text: toJson({ command, args: [...args, '--project', cwd] }) },
    {
      ...claude,
      where: 'run in the project',
      transport: 'http',
      text: toCommand(...add, '--transport', 'http', 'forge', url, '--header', header),
    },
    { ...codex, transport: 'http', text: toToml({ url, bearer_token_env_var: TOKEN_VARIABLE }) },
    {
      ...cursor,
      transport: 'http',
      text: toJson({ url, headers: { Authorization: `Bearer ${toVariable(`env:${TOKEN_VARIABLE}`)}` } }),
    },
  ];
}

export function formatQuickstart(cwd: string, all: Recipe[]): string {
  const formatRecipes = (transport: Recipe['transport']) =>
    all
      .filter((recipe) => recipe.transport === transport)
      .map(({ client, where, text }) => `# ${client}: ${where}\n${text}`);
  const token = process.env.FORGE_MCP_API_KEY ? '$FORGE_MCP_API_KEY' : `$(cat ${quoteForShell(tokenFileFor(cwd))})`;
  const overHttp = `# Over HTTP: start \`forge mcp --transport http\`, and where the client starts, run\nexport ${TOKEN_VARIABLE}="${token}"`;
  return [...formatRecipes('stdio'), overHttp, ...formatRecipes('http')].join('\n\n');
}
