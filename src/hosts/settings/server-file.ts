// A JSON file in the project that lists MCP servers under `mcpServers`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { asObject } from '../../lib/text/json';
import { JsonDocument } from '../../lib/text/json-document';
import { isTracked } from '../../workspace/git-exclude';
import { keepFile } from '../../workspace/step';
import { ConfigFile, type FileFormat } from './config-file';
import { addEntries, type Entry, removeEntries } from './entries';
import { readOrEmpty } from './files';
import type { HostFile } from './installs';
import { findJsonProblem, objectWith } from './problems';
import { identifyServerOwner, NAME_TAKEN, SERVER_NAME, type ServerOwner } from './server';

/** Claude Code and Copilot both read this list. */
export const ROOT_SERVERS = '.mcp.json';
/** Copilot reads this one only if there is no other. */
export const COPILOT_SERVERS = '.github/mcp.json';

const FORMAT: FileFormat = {
  whenInvalid: 'The agent may start none of its servers',
  bomEncodings: [],
  findProblem: (json) => findJsonProblem(json, objectWith({ mcpServers: z.optional(objectWith()) })),
};

export function makeServerFile(name: string, value: unknown): HostFile {
  const entry: Entry = { name: 'server', path: ['mcpServers'], key: SERVER_NAME, value };
  return {
    name,
    planAdd(path, _place, local) {
      const owner = readServerOwner(path);
      if (owner === 'other') return keepFile(path, NAME_TAKEN);
      if (!owner && local && isTracked(path)) return keepFile(path, 'git tracks it, so --local adds no MCP server');
      const file = new ConfigFile(path, FORMAT);
      const { json, empties } = addEntries(file.text, [entry]);
      return { ...file.planAdd('MCP server', json), empties };
    },
    planRemove(path, empties) {
      // Claude Code reads a list with a BOM, so its init may have added the entry to one.
      const file = new ConfigFile(path, { ...FORMAT, bomEncodings: ['utf-8'] });
      const isForges = findServerOwner(file) === 'forge';
      return file.planRemove('MCP server', isForges ? removeEntries(file.text ?? '', [entry], empties) : file.text);
    },
  };
}

export function readServerOwner(path: string): ServerOwner | undefined {
  return findServerOwner(new ConfigFile(path, FORMAT));
}

function findServerOwner({ text = '' }: ConfigFile): ServerOwner | undefined {
  return identifyServerOwner(new JsonDocument(text).valueAt(['mcpServers', SERVER_NAME]));
}

/** Whether creating `.mcp.json` would take some of the user's servers away from Copilot. */
export function wouldHideServers(checkout: string): boolean {
  if (existsSync(join(checkout, ROOT_SERVERS))) return false;
  const list = asObject(new JsonDocument(readOrEmpty(join(checkout, COPILOT_SERVERS))).valueAt([]));
  const servers = Object.values(asObject(list?.mcpServers) ?? list ?? {});
  return servers.some((server) => identifyServerOwner(server) === 'other');
}
