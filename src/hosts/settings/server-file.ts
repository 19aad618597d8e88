// A JSON file in the project that lists MCP servers under `mcpServers`.
import * as z from 'zod/mini';
import { JsonDocument } from '../../lib/text/json-document';
import { isTracked } from '../../workspace/git-exclude';
import { keepFile } from '../../workspace/step';
import { ConfigFile, type FileFormat } from './config-file';
import { addEntries, type Entry, removeEntries } from './entries';
import type { HostFile } from './installs';
import { findJsonProblem, objectWith } from './problems';
import { identifyServerOwner, NAME_TAKEN, SERVER_NAME, type ServerOwner } from './server';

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
      const file = new ConfigFile(path, FORMAT);
      const isForges = readServerOwner(path) === 'forge';
      return file.planRemove('MCP server', isForges ? removeEntries(file.text ?? '', [entry], empties) : file.text);
    },
  };
}

export function readServerOwner(path: string): ServerOwner | undefined {
  const document = new JsonDocument(new ConfigFile(path, FORMAT).text ?? '');
  return identifyServerOwner(document.valueAt(['mcpServers', SERVER_NAME]));
}
