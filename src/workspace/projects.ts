import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { listFileNames, readIfPresent, writeAtomically } from '../lib/files/files';
import { fingerprint } from '../lib/text/hash';
import { forgeHome, type Place, placeAt } from './locate';

/** The list has one file for each project, so that two processes that add to it cannot undo each other. */
export function projectListFolder(): string {
  return join(forgeHome(), 'projects');
}

/** A file of its own: state.json is started afresh when it is damaged, which would make the project public. */
export function privateMarker(place: Place): string {
  return join(place.folder, 'private');
}

function entryOf({ root }: Place): string {
  return join(projectListFolder(), fingerprint(root));
}

export function isListed(place: Place): boolean {
  return readIfPresent(entryOf(place)) === place.root;
}

export function addToProjectList(place: Place): void {
  mkdirSync(projectListFolder(), { recursive: true, mode: 0o700 });
  writeAtomically(entryOf(place), place.root, 0o600);
}

/** For a session start, by which a project that has moved is found again. Never throws. */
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
