// The facts that hold in all the user's projects. They have a store of their own, in Forge's home folder.

import { join } from 'node:path';
import type { Database } from '../store/database';
import { forgeHome, type Place } from '../workspace/locate';
import { databaseFile } from '../workspace/open';
import type { Fact } from './facts';
import { readOtherStore } from './other-store';
import { factById } from './tables/facts';

export function globalPlace(): Place {
  const folder = join(forgeHome(), 'global');
  return { root: folder, checkout: folder, folder };
}

export function isGlobalPlace({ folder }: Place): boolean {
  return folder === globalPlace().folder;
}

/** Reads them without changing anything. There are none if their store is missing or unusable. */
export function readGlobalFacts(read: (db: Database) => Fact[]): Fact[] {
  return readOtherStore(databaseFile(globalPlace()), read) ?? [];
}

export function globalFactById(id: string): Fact | undefined {
  return readOtherStore(databaseFile(globalPlace()), (db) => factById(db, id));
}
