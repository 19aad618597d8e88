// Codex's config.toml. Edits add or cut whole statements, so every other byte stays.
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { asObject } from '../../lib/text/json';
import type { EmptyContainers } from '../../workspace/state';
import type { FileFormat } from '../settings/config-file';
import { WHOLE_FILE } from '../settings/entries';
import { lineAt, type SettingsProblem } from '../settings/problems';
import { SERVER_COMMAND, SERVER_NAME } from '../settings/server';

export const SERVER_PATH = ['mcp_servers', SERVER_NAME];

export const CONFIG_FORMAT: FileFormat = {
  whenInvalid: 'Codex cannot load such a file',
  bomEncodings: ['utf-8'],
  findProblem: findTomlProblem,
};

const SERVER_LINES = [
  `[${SERVER_PATH.join('.')}]`,
  ...Object.entries(SERVER_COMMAND).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
  'env = { FORGE_AGENT = "codex" }',
  // Codex hands a server only the variables that its entry names.
  'env_vars = ["FORGE_HOME", "FORGE_MCP_TOOLS"]',
];

const parse = (toml: string) => parseTOML(toml, { tomlVersion: '1.1' });

function findTomlProblem(toml: string): SettingsProblem | undefined {
  try {
    parse(toml);
    return undefined;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    // A missing value is noticed only at whatever comes next.
    const before = toml.slice(0, error.index).trimEnd();
    const line = before.endsWith('=') ? lineAt(toml, before.length) : error.lineNumber;
    return { line, cause: `invalid TOML (${error.message.toLowerCase()})` };
  }
}

/** Parses valid TOML once, and returns a function that looks up a value by its path. */
export function parseConfig(toml: string): (...path: string[]) => unknown {
  const config = getStaticTOMLValue(parse(toml));
  return (...path) => path.reduce<unknown>((table, key) => asObject(table)?.[key], config);
}

/** `toml` is valid and lacks the server. Undefined if its `mcp_servers` is written so that no table can join it. */
export function addServer(toml: string | undefined): { toml: string; empties: EmptyContainers } | undefined {
  const lineEnd = toml?.includes('\r\n') ? '\r\n' : '\n';
  const added = [...(toml ? [toml] : []), ...SERVER_LINES, ''].join(lineEnd);
  return findTomlProblem(added) ? undefined : { toml: added, empties: toml === '' ? { [WHOLE_FILE]: '' } : {} };
}

/** Gives the server today's command, and leaves what the user has added to its entry. */
export function upgradeServer(toml: string): string {
  const pairs = findServerStatements(toml).flatMap((node) =>
    node.type === 'TOMLTable' && node.resolvedKey.length === SERVER_PATH.length ? node.body : [],
  );
  return pairs.reduceRight((text, { key, value: { range } }) => {
    const wanted = asObject(SERVER_COMMAND)?.[getStaticTOMLValue(key).join('.')];
    return wanted ? text.slice(0, range[0]) + JSON.stringify(wanted) + text.slice(range[1]) : text;
  }, toml);
}

/**
 * Also removes the tables under the server's, such as one for an allowed tool, since Codex fails on an orphaned one.
 * Undefined if nothing is left of a file that init created.
 */
export function removeServer(toml: string, empties: EmptyContainers): string | undefined {
  const remainder = findServerStatements(toml).reduceRight((text, { range: [start, end] }) => {
    const [before, after] = [text.slice(0, start), text.slice(end).replace(/^[^\n]*\n?/, '')];
    // The blank line before it is removed too, unless the next statement needs it.
    return (after === '' || /\n\r?\n$/.test(before) ? before.replace(/\r?\n$/, '') : before) + after;
  }, toml);
  return remainder === '' ? empties[WHOLE_FILE] : remainder;
}

function findServerStatements(toml: string): AST.TOMLNode[] {
  const isUnderServer = (path: unknown[]) => SERVER_PATH.every((key, index) => path[index] === key);
  const filterPairs = (table: unknown[], pairs: AST.TOMLKeyValue[]) =>
    pairs.filter(({ key }) => isUnderServer([...table, ...getStaticTOMLValue(key)]));
  return parse(toml).body[0].body.flatMap((node): AST.TOMLNode[] => {
    if (node.type === 'TOMLKeyValue') return filterPairs([], [node]);
    return isUnderServer(node.resolvedKey) ? [node] : filterPairs(node.resolvedKey, node.body);
  });
}
