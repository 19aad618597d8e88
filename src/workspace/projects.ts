import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { listFileNames, readIfPresent, writeAtomically } from '../lib/files/files';
import { fingerprint } from '../lib/text/hash';
import { forgeHome, type Place, placeAt } from './locate';

/** The list has one file for each project, so that two processes that add to it cannot undo each other. */
export function projectListFolder(): string {
  return join(forgeHome(), 'projects');
}

/** Marks the project as private. It is not in state.json, whose repair would make the project public again. */
export function privateMarker(place: Place): string {
  return join(place.folder, 'private');
}

function listEntryFile({ root }: Place): string {
  return join(projectListFolder(), fingerprint(root));
}

export function isListed(place: Place): boolean {
  return readIfPresent(listEntryFile(place)) === place.root;
}

export function addToProjectList(place: Place): void {
  mkdirSync(projectListFolder(), { recursive: true, mode: 0o700 });
  writeAtomically(listEntryFile(place), place.root, 0o600);
}

/** Lists the project again if it has moved. Runs at each session start, and never throws. */
export function keepListed(place: Place): void {
  try {
    if (!isListed(place)) addToProjectList(place);
  } catch {
    // The project's own memory works without the list.
  }
}

/** The other listed projects that still exist and are not private, each once. */
export function listOtherProjects(own: Place): Place[] {
  const places = listFileNames(projectListFolder())
    .map((name) => readIfPresent(join(projectListFolder(), name)) ?? '')
    .filter(isAbsolute)
    .map((root) => placeAt(root))
    .filter(({ folder }) => existsSync(folder));
  const distinct = new Map(places.map((place) => [realpathSync(place.folder), place]));
  distinct.delete(realpathSync(own.folder));
  return [...distinct.values()].filter((place) => !existsSync(privateMarker(place)));
}
