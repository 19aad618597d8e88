import { existsSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { nameStoreFolder } from '../../store/faults';
import {
  findPlace,
  intendedFolder,
  MOVE_NOTICE_FILE,
  nameInMemory,
  type Place,
  plainFolder,
  refuseMissingProject,
} from '../../workspace/locate';

/** The code that an upgrade needs is a bundle of its own, which hooks seldom have to load. */
export function loadUpgrade(): typeof import('./upgrade') {
  return require('./upgrade.cjs');
}

/** Finds the project that holds a folder, and first moves its memory if that is still in `.forge/`. */
export function findAndUpgradePlace(start: string): Place | undefined {
  const found = findPlace(start);
  return found && moveMemoryIfDue(found);
}

export function requirePlace(start: string): Place {
  return findAndUpgradePlace(start) ?? refuseMissingProject(start);
}

/** Moves the memory to where it belongs. One that cannot move yet, as in a sandbox, is used where it is. */
export function moveMemoryIfDue(found: Place): Place {
  const place = hasFilesToMove(found) ? loadUpgrade().moveMemory(found) : found;
  nameStoreFolder(nameInMemory(place));
  return place;
}

function hasFilesToMove({ root, folder }: Place): boolean {
  const plain = plainFolder(root);
  if (folder === plain) return intendedFolder(root) !== plain;
  return existsSync(join(plain, 'forge.db')) || existsSync(join(plain, 'waiting'));
}

/** Returns the notice only once, after the memory has moved. */
export function takeMoveNotice(place: Place): string | undefined {
  const marker = join(place.folder, MOVE_NOTICE_FILE);
  if (!existsSync(marker) || place.folder === plainFolder(place.root)) return undefined;
  try {
    unlinkSync(marker);
  } catch {
    return undefined; // Another process has taken the notice, or one that can write will.
  }
  return `Forge moved this project's memory from .forge/ to ${nameInMemory(place)}/, where git can neither clean nor commit it.`;
}
