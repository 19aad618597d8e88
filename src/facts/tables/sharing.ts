import type { Database } from '../../store/database';
import { readSetting, saveSetting } from '../../store/meta';
import type { Fact } from '../facts';
import { listedIdSql } from './aliases';

/** How the shared files stood when they were last taken in. */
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

/** Has the files read again, for when their facts have changed under them. */
export function resetSharing(db: Database): void {
  saveSharing(db, { signature: 'stale', problems: [] });
}

/** Every fact that has or had a file, oldest first. */
export function sharedFacts(db: Database): Fact[] {
  const sql = `SELECT body FROM facts WHERE id IN (SELECT ${listedIdSql('subject')} FROM events WHERE type = 'shared') ORDER BY seq`;
  return db.column<string>(sql).map((body) => JSON.parse(body));
}
