import { basename, join } from 'node:path';
import type { Database } from '../store/database';
import { projectName } from '../store/meta';
import type { Place } from './locate';

export interface Project extends Place {
  db: Database;
}

export function databaseFile(place: Place): string {
  return join(place.folder, 'forge.db');
}

/** A repair keeps a copy of the damaged database under a name that starts with this. */
export const DAMAGED_PREFIX = 'forge.db.damaged-';

/** Where a repair builds the new database. While it exists, a turn written to the old one would be lost. */
export function repairFile(place: Place): string {
  return join(place.folder, 'forge.db.repair');
}

export function nameOf(project: Project): string {
  return projectName(project.db) ?? basename(project.root);
}
