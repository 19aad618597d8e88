// The layout of hooks that Copilot and Cursor share: a version, and for each event a plain list of handlers.
import { relative } from 'node:path';
import * as z from 'zod/mini';
import { asObject, type JsonObject } from '../../lib/text/json';
import { JsonDocument } from '../../lib/text/json-document';
import type { EmptyContainers } from '../../workspace/state';
import { ConfigFile, type FileFormat } from './config-file';
import { addEntries, type Entry, finishRemoval, markUserEntries, pruneIfEmpty, removeEntries } from './entries';
import type { HostFile } from './installs';
import { arrayOf, findJsonProblem, objectWith } from './problems';
import { FORGE_LAUNCHER } from './server';

export interface FlatHook {
  event: string;
  handler: JsonObject;
}

const VERSION: Entry = { name: 'version', path: [], key: 'version', value: 1 };
const SCHEMA = objectWith({ hooks: z.optional(z.record(z.string(), arrayOf(objectWith()), 'must be an object')) });

const FORMAT: FileFormat = {
  whenInvalid: 'The agent may run none of its hooks',
  bomEncodings: [],
  findProblem: (json) => findJsonProblem(json, SCHEMA),
};

export function makeFlatHooksFile(name: string, hooks: FlatHook[]): HostFile {
  return {
    name,
    planAdd(path) {
      const file = new ConfigFile(path, FORMAT);
      const before = file.text ?? '';
      const entries = hooks
        .filter(({ event }) => findForgeHandler(new JsonDocument(before), event) < 0)
        .map(({ event, handler }): Entry => ({ name: event, path: ['hooks', event], value: handler }));
      const { json, empties } = addEntries(file.text, hasHooks(before) ? entries : [VERSION, ...entries]);
      const usersOwn = FORGE_LAUNCHER.test(before) ? {} : markUserEntries(before, [VERSION]);
      return { ...file.planAdd('hooks', json), empties: { ...empties, ...usersOwn } };
    },
    planRemove(path, empties) {
      const file = new ConfigFile(path, FORMAT);
      return file.planRemove('hooks', removeFlatHooks(file.text ?? '', empties));
    },
  };
}

/** Says which file lacks hooks, if it does. */
export function describeMissingHooks(path: string, hooks: FlatHook[]): string | undefined {
  const document = new JsonDocument(new ConfigFile(path, FORMAT).text ?? '');
  const isComplete = hooks.every(({ event }) => findForgeHandler(document, event) >= 0);
  return isComplete ? undefined : `hooks are missing from ${relative('.', path)}`;
}

function removeFlatHooks(json: string, empties: EmptyContainers): string | undefined {
  const document = new JsonDocument(json);
  // Whichever event was added first has saved the text of an empty `hooks`.
  const emptyHooks = Object.entries(empties).find(([key]) => key.endsWith('.1'))?.[1];
  for (const event of listEvents(json)) {
    for (let index = findForgeHandler(document, event); index >= 0; index = findForgeHandler(document, event)) {
      document.remove(['hooks', event, index]);
      pruneIfEmpty(document, ['hooks', event], ({ length }) => (length === 1 ? emptyHooks : empties[`${event}.2`]));
    }
  }
  const remainder = finishRemoval(document, json, empties);
  return !remainder || hasHooks(remainder) ? remainder : removeEntries(remainder, [VERSION], empties);
}

function listEvents(json: string): string[] {
  return Object.keys(asObject(new JsonDocument(json).valueAt(['hooks'])) ?? {});
}

function hasHooks(json: string): boolean {
  return listEvents(json).length > 0;
}

function findForgeHandler(document: JsonDocument, event: string): number {
  const handlers = document.valueAt(['hooks', event]);
  return Array.isArray(handlers) ? handlers.findIndex((handler) => FORGE_LAUNCHER.test(JSON.stringify(handler))) : -1;
}
