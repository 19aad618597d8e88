import { asObject } from '../../lib/text/json';
import { JsonDocument } from '../../lib/text/json-document';
import type { EmptyContainers } from '../../workspace/state';
import { startEditing, WHOLE_FILE } from './hooks';

/** An element of the array at `path`, or with `key` a property of the object there. */
export interface Entry {
  /** Stands for it in `EmptyContainers`, where its path, which may name a folder, must not. */
  name: string;
  path: string[];
  key?: string;
  value: unknown;
}

const theirs = ({ name }: Entry) => `had ${name}`;

/** Where it is in its container, if it is there. */
function positionIn(document: JsonDocument, { path, key, value }: Entry): string | number | undefined {
  const container = document.valueAt(path);
  if (key !== undefined) return asObject(container)?.[key] === undefined ? undefined : key;
  return Array.isArray(container) && container.includes(value) ? container.lastIndexOf(value) : undefined;
}

export function hasEntry(json: string, entry: Entry): boolean {
  return positionIn(new JsonDocument(json), entry) !== undefined;
}

/** Marks that keep `removeEntries` away from those that are there now. */
export function alreadyPresent(json: string, entries: Entry[]): EmptyContainers {
  return Object.fromEntries(entries.filter((entry) => hasEntry(json, entry)).map((entry) => [theirs(entry), 'yes']));
}

/** `json` is valid, or undefined if there is no file. An entry is skipped if something else is in its container's place. */
export function addEntries(json: string | undefined, entries: Entry[]): { json: string; empties: EmptyContainers } {
  const { document, empties } = startEditing(json);
  for (const entry of entries.filter((wanted) => positionIn(document, wanted) === undefined)) {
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

/** Undefined if nothing is left of a file that init created. */
export function removeEntries(json: string, entries: Entry[], empties: EmptyContainers): string | undefined {
  const document = new JsonDocument(json);
  for (const entry of entries) {
    const position = positionIn(document, entry);
    if (position === undefined || empties[theirs(entry)]) continue;
    document.remove([...entry.path, position]);
    for (let path = entry.path; path.length > 0 && document.emptyAt(path); path = path.slice(0, -1)) {
      const original = empties[`${entry.name}.${path.length}`];
      if (original) document.replace(path, original);
      else document.remove(path);
    }
  }
  return document.text !== json && document.emptyAt([]) ? empties[WHOLE_FILE] : document.text;
}
