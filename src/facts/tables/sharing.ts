import type { Database } from '../../store/database';
import { readSetting, saveSetting } from '../../store/meta';
import type { Fact } from '../facts';
import { listedIdSql } from './aliases';
import { selectFacts } from './facts';

/** The state of the shared files when they were last read. */
export interface Sharing {
  signature: string;
  /** Set while some facts hold only because the main line has their files. */
  head?: number;
  problems: { path: string; problem: string }[];
}

export function readSharing(db: Database): Sharing {
  return { signature: '', problems: [], ...readSetting<Sharing>(db, 'sharing') };
}

export function saveSharing(db: Database, sharing: Sharing): void {
  saveSetting(db, 'sharing', sharing);
}

/** Forces the shared files to be read again, after their facts have changed in the store. */
export function resetSharing(db: Database): void {
  saveSharing(db, { signature: 'stale', problems: [] });
}

/** Every fact that has or had a file, oldest first. */
export function sharedFacts(db: Database): Fact[] {
  const sharedIds = `SELECT ${listedIdSql('subject')} FROM events WHERE type = 'shared'`;
  return selectFacts(db, `WHERE id IN (${sharedIds}) ORDER BY seq`);
}
