// Adds values to a JSON settings file, and removes them so that the file is as it was, to the byte.
import { asObject } from '../../lib/text/json';
import { JsonDocument, type JsonPath } from '../../lib/text/json-document';
import type { EmptyContainers } from '../../workspace/state';

/** The key in `EmptyContainers` for the text of a file that existed but held nothing. */
export const WHOLE_FILE = '';

/** An element of the array at `path`, or with `key` a property of the object there. */
export interface Entry {
  /** Identifies the entry in state.json. Its path cannot, since that may hold the project's folder. */
  name: string;
  path: string[];
  key?: string;
  value: unknown;
}

const userEntryKey = ({ name }: Entry) => `had ${name}`;

/** The entry's key or index in its container, if it is there. */
function findPosition(document: JsonDocument, { path, key, value }: Entry): string | number | undefined {
  const container = document.valueAt(path);
  if (key !== undefined) return asObject(container)?.[key] === undefined ? undefined : key;
  return Array.isArray(container) && container.includes(value) ? container.lastIndexOf(value) : undefined;
}

export function hasEntry(json: string, entry: Entry): boolean {
  return findPosition(new JsonDocument(json), entry) !== undefined;
}

/** Marks the entries that the file has already as the user's, which `removeEntries` then leaves. */
export function markUserEntries(json: string, entries: Entry[]): EmptyContainers {
  return Object.fromEntries(
    entries.filter((entry) => hasEntry(json, entry)).map((entry) => [userEntryKey(entry), 'yes']),
  );
}

/** `json` is valid, or undefined if there is no file. An entry is skipped if something else is in its container's place. */
export function addEntries(json: string | undefined, entries: Entry[]): { json: string; empties: EmptyContainers } {
  const { document, empties } = startEditing(json);
  for (const entry of entries.filter((wanted) => findPosition(document, wanted) === undefined)) {
    const { name, path, key, value } = entry;
    const fits = path.every((step, index) => {
      const container = path.slice(0, index + 1);
      const isList = key === undefined && container.length === path.length;
      const found = document.valueAt(container);
      const empty = document.emptyAt(container);
      if (empty) empties[`${name}.${container.length}`] = empty;
      if (found === undefined) document.append(path.slice(0, index), isList ? [] : {}, step);
      return found === undefined || (isList ? Array.isArray(found) : asObject(found));
    });
    if (fits) document.append(path, value, key);
  }
  return { json: document.text, empties };
}

export function removeEntries(json: string, entries: Entry[], empties: EmptyContainers): string | undefined {
  const document = new JsonDocument(json);
  for (const entry of entries) {
    const position = findPosition(document, entry);
    if (position === undefined || empties[userEntryKey(entry)]) continue;
    document.remove([...entry.path, position]);
    pruneIfEmpty(document, entry.path, (container) => empties[`${entry.name}.${container.length}`]);
  }
  return finishRemoval(document, json, empties);
}

export function startEditing(json: string | undefined): { document: JsonDocument; empties: EmptyContainers } {
  const document = new JsonDocument(json?.trim() ? json : '{}\n');
  const isEmpty = json !== undefined && (!json.trim() || document.emptyAt([]));
  return { document, empties: isEmpty ? { [WHOLE_FILE]: json } : {} };
}

/** Removes an empty container and its empty parents. One that was empty before init gets its original text back. */
export function pruneIfEmpty(
  document: JsonDocument,
  start: JsonPath,
  originalText: (path: JsonPath) => string | undefined,
): void {
  for (let path = start; path.length > 0 && document.emptyAt(path); path = path.slice(0, -1)) {
    const original = originalText(path);
    if (original) document.replace(path, original);
    else document.remove(path);
  }
}

/** The edited text, or undefined if nothing is left of a file that init created. */
export function finishRemoval(document: JsonDocument, before: string, empties: EmptyContainers): string | undefined {
  return document.text !== before && document.emptyAt([]) ? empties[WHOLE_FILE] : document.text;
}
