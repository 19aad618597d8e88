// Codex's config.toml. Edits add or cut whole statements, so every other byte stays.
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { asObject } from '../../lib/text/json';
import type { EmptyContainers } from '../../workspace/state';
import { SERVER_SCRIPT } from '../claude/server-entries';
import type { SettingsProblem } from '../claude/settings-schema';
import { WHOLE_FILE } from '../settings/hooks';

export const SERVER_PATH = ['mcp_servers', 'forge'];

const SERVER_LINES = [
  `[${SERVER_PATH.join('.')}]`,
  'command = "sh"',
  `args = ["-c", ${JSON.stringify(SERVER_SCRIPT)}]`,
  'env = { FORGE_AGENT = "codex" }',
  // Codex hands a server only the variables that its entry names.
  'env_vars = ["FORGE_HOME", "FORGE_MCP_TOOLS"]',
];

const parse = (toml: string) => parseTOML(toml, { tomlVersion: '1.1' });

export function configProblem(toml: string): SettingsProblem | undefined {
  try {
    parse(toml);
    return undefined;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    // A missing value is noticed only at whatever comes next.
    const before = toml.slice(0, error.index).trimEnd();
    const line = before.endsWith('=') ? before.split('\n').length : error.lineNumber;
    return { line, cause: `invalid TOML (${error.message.toLowerCase()})` };
  }
}

/** Parses valid TOML once, and gives a way to look values up in it. */
export function configReader(toml: string): (...path: string[]) => unknown {
  const config = getStaticTOMLValue(parse(toml));
  return (...path) => path.reduce<unknown>((table, key) => asObject(table)?.[key], config);
}

/** `toml` is valid and lacks the server. Undefined if its `mcp_servers` is written so that no table can join it. */
export function addServer(toml: string | undefined): { toml: string; empties: EmptyContainers } | undefined {
  const lineEnd = toml?.includes('\r\n') ? '\r\n' : '\n';
  const added = [...(toml ? [toml] : []), ...SERVER_LINES, ''].join(lineEnd);
  return configProblem(added) ? undefined : { toml: added, empties: toml === '' ? { [WHOLE_FILE]: '' } : {} };
}

/**
 * With the tables under it, such as Codex's record of an allowed tool: left alone, one of those stops Codex.
 * Undefined if nothing is left of a file that init created.
 */
export function removeServer(toml: string, empties: EmptyContainers): string | undefined {
  const left = statementsOfServer(toml).reduceRight((text, { range: [start, end] }) => {
    const [before, after] = [text.slice(0, start), text.slice(end).replace(/^[^\n]*\n?/, '')];
    // The line end that set it apart goes too, unless the next statement needs it.
    return (after === '' || /\n\r?\n$/.test(before) ? before.replace(/\r?\n$/, '') : before) + after;
  }, toml);
  return left === '' ? empties[WHOLE_FILE] : left;
}

function statementsOfServer(toml: string): AST.TOMLNode[] {
  const isServers = (path: unknown[]) => SERVER_PATH.every((key, index) => path[index] === key);
  const within = (table: unknown[], pairs: AST.TOMLKeyValue[]) =>
    pairs.filter(({ key }) => isServers([...table, ...getStaticTOMLValue(key)]));
  return parse(toml).body[0].body.flatMap((node): AST.TOMLNode[] => {
    if (node.type === 'TOMLKeyValue') return within([], [node]);
    return isServers(node.resolvedKey) ? [node] : within(node.resolvedKey, node.body);
  });
}
