import { toIndexText } from '../lib/search/searchable';
import type { Database } from './database';
import { type Turn, turnId } from './turn';

export function indexTurn(db: Database, seq: number, { key, text }: Pick<Turn, 'key' | 'text'>): void {
  db.run('INSERT INTO turn_index (rowid, text) VALUES (?, ?)', seq, toIndexText(text));
  db.run('INSERT OR IGNORE INTO turn_ids VALUES (?, ?)', turnId(key), seq);
}

export function reindexTurns(db: Database): void {
  db.exec("INSERT INTO turn_index (turn_index) VALUES ('delete-all'); DELETE FROM turn_ids");
  const page = 'SELECT seq, key, text FROM turns WHERE seq > ? ORDER BY seq LIMIT 500';
  for (let after = 0, rows: { seq: number; key: string; text: string }[]; ; after = rows.at(-1)?.seq ?? 0) {
    rows = db.all(page, after);
    if (rows.length === 0) return;
    for (const row of rows) indexTurn(db, row.seq, row);
  }
}

/** Formats 1 and 2 had no index of the turns' ids. */
export function indexTurnIds(db: Database): void {
  const rows = db.all<{ seq: number; key: string }>('SELECT seq, key FROM turns');
  const ids = JSON.stringify(rows.map(({ seq, key }) => [turnId(key), seq]));
  db.run('INSERT OR IGNORE INTO turn_ids SELECT value ->> 0, value ->> 1 FROM json_each(?) ORDER BY 1', ids);
}

/** The key of the turn with this id, as commands show it. */
export function findTurnKey(db: Database, id: string): string | undefined {
  return db.column<string>('SELECT key FROM turn_ids CROSS JOIN turns USING (seq) WHERE id = ?', id)[0];
}

/** Formats 1 and 2 took a run of Thai, Lao, Khmer, Burmese or Tibetan for one word. */
export function reindexUnspacedTurns(db: Database): void {
  // The index holds no text, so one row cannot be taken out of it: it is rebuilt whole, or not at all.
  const sql = "SELECT seq FROM turns WHERE text GLOB '*[\u0e00-\u109f\u1780-\u1b7f\ua000-\uaadf]*' LIMIT 1";
  if (db.get(sql)) reindexTurns(db);
}
