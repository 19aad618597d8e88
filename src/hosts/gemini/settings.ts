// Forge's entries in .gemini/settings.json, which holds both the hooks and the MCP servers.
import { stripComments } from 'jsonc-parser';
import * as z from 'zod/mini';
import { JsonDocument } from '../../lib/text/json-document';
import type { EmptyContainers } from '../../workspace/state';
import type { Step } from '../../workspace/step';
import { buildUnexpandableCommand } from '../settings/commands';
import { ConfigFile, type FileFormat } from '../settings/config-file';
import { addEntries, type Entry, removeEntries } from '../settings/entries';
import { addHooks, type Hook, removeHooks } from '../settings/hooks';
import { arrayOf, findJsonProblem, objectWith, optionalKeys, type SettingsProblem } from '../settings/problems';
import { identifyServerOwner, NAME_TAKEN, SERVER_COMMAND, SERVER_NAME, type ServerOwner } from '../settings/server';
import type { InstallStep } from '../settings/steps';
import { EVENTS } from './payload';

/** The client shows it beside each notice, and `/hooks disable` takes it. */
export const HOOK_NAME = 'forge';
const TIMEOUT_MS = 10_000;
const env = { FORGE_AGENT: 'gemini' };

export const HOOKS: Hook[] = [...EVENTS.keys()].map((event) => {
  const subcommand = event === 'SessionEnd' ? 'end-session' : 'capture';
  const command = buildUnexpandableCommand(subcommand);
  const handler = { type: 'command' as const, name: HOOK_NAME, command, env, timeout: TIMEOUT_MS };
  return { event, subcommand, handler };
});

const SERVER: Entry = {
  name: 'server',
  path: ['mcpServers'],
  key: SERVER_NAME,
  value: { ...SERVER_COMMAND, env },
};

const SCHEMA = objectWith({
  hooks: z.optional(objectWith(optionalKeys([...EVENTS.keys()], arrayOf(objectWith())))),
  mcpServers: z.optional(objectWith()),
});

const FORMAT: FileFormat = { whenInvalid: 'Gemini CLI cannot use such a file', bomEncodings: [], findProblem };

/** The client allows comments, but no trailing comma. */
function findProblem(text: string): SettingsProblem | undefined {
  const json = stripComments(text, ' ');
  if (text.trim() && !json.trim()) return { line: 1, cause: 'it has comments and no {}' };
  return findJsonProblem(json, SCHEMA);
}

export function readSettings(path: string): JsonDocument {
  return new JsonDocument(new ConfigFile(path, FORMAT).text ?? '');
}

export function findServerOwner(settings: JsonDocument): ServerOwner | undefined {
  return identifyServerOwner(settings.valueAt([...SERVER.path, SERVER_NAME]));
}

/** A project's server would hide the user's own of the same name, so then Forge adds none. */
export function planAdd(path: string, usersServer: ServerOwner | undefined): InstallStep {
  const file = new ConfigFile(path, FORMAT);
  const withHooks = addHooks(file.text, HOOKS);
  const owner = findServerOwner(new JsonDocument(withHooks.json)) ?? usersServer;
  const { json, empties } = addEntries(withHooks.json, owner ? [] : [SERVER]);
  const step = file.planAdd(owner === 'other' ? 'hooks' : 'hooks and MCP server', json);
  const note = owner === 'other' ? `${step.note}; ${NAME_TAKEN}` : step.note;
  return { ...step, note, empties: { ...empties, ...withHooks.empties } };
}

export function planRemove(path: string, empties: EmptyContainers): Step {
  const file = new ConfigFile(path, FORMAT);
  const text = file.text ?? '';
  const withoutServer = removeEntries(
    text,
    findServerOwner(new JsonDocument(text)) === 'forge' ? [SERVER] : [],
    empties,
  );
  return file.planRemove('hooks and MCP server', withoutServer && removeHooks(withoutServer, empties));
}
