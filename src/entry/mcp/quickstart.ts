import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { launcherPath } from '../../workspace/locate';
import { DEFAULT_PORT } from './http';
import { tokenPath } from './running-servers';

const KEY = 'FORGE_MCP_CLIENT_KEY';

export interface Recipe {
  client: string;
  transport: 'stdio' | 'http';
  /** Where the text goes. */
  where: string;
  text: string;
}

const shellWord = (word: string) => (/^[\w/.:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** These hold this machine's paths, so each goes into a file of the user's own. */
export function recipes(cwd: string, url = `http://127.0.0.1:${DEFAULT_PORT}/mcp`): Recipe[] {
  // A desktop client's PATH may lack node.
  const command = process.execPath;
  const args = [existsSync(launcherPath()) ? launcherPath() : join(dirname(__dirname), 'bin', 'forge.js'), 'mcp'];
  const variable = (name: string) => `\${${name}}`;
  const json = (forge: object) => JSON.stringify({ mcpServers: { forge } }, null, 2);
  const toml = (fields: object) =>
    ['[mcp_servers.forge]', ...Object.entries(fields).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)].join(
      '\n',
    );
  const shell = (...words: string[]) => words.map(shellWord).join(' ');
  const add = ['claude', 'mcp', 'add'];
  const claude = { client: 'Claude Code', where: 'run in the project (`forge init` does it for you, with hooks)' };
  const codex = { client: 'Codex', where: 'add to ~/.codex/config.toml' };
  const cursor = { client: 'Cursor', where: 'add to ~/.cursor/mcp.json' };
  const desktop = { client: 'Claude Desktop', where: 'add to claude_desktop_config.json' };
  const header = `Authorization: Bearer ${variable(KEY)}`;
  return [
    { ...claude, transport: 'stdio', text: shell(...add, 'forge', '--', command, ...args) },
    {
      ...codex,
      where: `${codex.where} (or run \`forge init --agent codex\`, which adds hooks)`,
      transport: 'stdio',
      text: toml({ command, args }),
    },
    {
      ...cursor,
      transport: 'stdio',
      text: json({ command, args: [...args, '--project', variable('workspaceFolder')] }),
    },
    { ...desktop, transport: 'stdio', text: json({ command, args: [...args, '--project', cwd] }) },
    {
      ...claude,
      where: 'run in the project',
      transport: 'http',
      text: shell(...add, '--transport', 'http', 'forge', url, '--header', header),
    },
    { ...codex, transport: 'http', text: toml({ url, bearer_token_env_var: KEY }) },
    {
      ...cursor,
      transport: 'http',
      text: json({ url, headers: { Authorization: `Bearer ${variable(`env:${KEY}`)}` } }),
    },
  ];
}

export function quickstartText(cwd: string, all: Recipe[]): string {
  const part = (transport: Recipe['transport']) =>
    all
      .filter((recipe) => recipe.transport === transport)
      .map(({ client, where, text }) => `# ${client}: ${where}\n${text}`);
  const token = process.env.FORGE_MCP_API_KEY ? '$FORGE_MCP_API_KEY' : `$(cat ${shellWord(tokenPath(cwd))})`;
  const overHttp = `# Over HTTP: start \`forge mcp --transport http\`, and where the client starts, run\nexport ${KEY}="${token}"`;
  return [...part('stdio'), overHttp, ...part('http')].join('\n\n');
}
