// What every host's entry for Forge's MCP server has in common.
import { asObject } from '../../lib/text/json';

export const SERVER_NAME = 'forge';
export const NAME_TAKEN = 'another server is named forge, so Forge registered none';

/** Matches the launcher's path on any system, also inside JSON. */
export const FORGE_LAUNCHER = /\.forge[\\/]+launcher\.cjs/;

export type ServerOwner = 'forge' | 'other';

const INSTRUCTIONS =
  'Forge, the project memory, is not installed. If asked: install Node 20+ and Forge (forge-recall) as its README says, then run forge init here.';
const NOT_INSTALLED = `{ protocolVersion: '2024-11-05', capabilities: {}, serverInfo: { name: '${SERVER_NAME}', version: '0' }, instructions: '${INSTRUCTIONS}' }`;

// Without Forge the script itself answers, so a teammate sees no failing server.
// There is no `$` in it, which a client would take for a variable of its own.
const SERVER_SCRIPT = [
  "const f = path.join(process.env.HOME || os.homedir(), '.forge/launcher.cjs');",
  "if (fs.existsSync(f)) { process.argv.push(f, 'mcp'); require(f); }",
  "else readline.createInterface(process.stdin).on('line', (line) => { try {",
  'const { id, method } = JSON.parse(line);',
  `const result = { initialize: ${NOT_INSTALLED}, ping: {}, 'tools/list': { tools: [] } }[method];`,
  "const error = result ? undefined : { code: -32601, message: 'Forge is not installed' };",
  "if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result, error }));",
  '} catch {} });',
].join(' ');

/** Clients start a server without a shell, and Node is the one program that has the same name on every system. */
export const SERVER_COMMAND = { command: 'node', args: ['-e', SERVER_SCRIPT] };

/** Other tools are called forge too, so an entry of that name may not be Forge's. Undefined if there is no entry. */
export function identifyServerOwner(entry: unknown): ServerOwner | undefined {
  if (entry === undefined) return undefined;
  return FORGE_LAUNCHER.test(JSON.stringify(entry)) ? 'forge' : 'other';
}

/** Earlier releases started the server through sh, which Windows lacks. */
export function needsSh(entry: unknown): boolean {
  return identifyServerOwner(entry) === 'forge' && asObject(entry)?.command === 'sh';
}
