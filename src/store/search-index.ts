import { toIndexText } from '../lib/search/searchable';
import type { Database } from './database';

export function indexTurn(db: Database, seq: number, text: string): void {
  db.run('INSERT INTO turn_index (rowid, text) VALUES (?, ?)', seq, toIndexText(text));
}

export function reindexTurns(db: Database): void {
  db.exec("INSERT INTO turn_index (turn_index) VALUES ('delete-all')");
  const page = 'SELECT seq, text FROM turns WHERE seq > ? ORDER BY seq LIMIT 500';
  for (let after = 0, rows: { seq: number; text: string }[]; ; after = rows.at(-1)?.seq ?? 0) {
    rows = db.all(page, after);
    if (rows.length === 0) return;
    for (const { seq, text } of rows) indexTurn(db, seq, text);
  }
}

/** Formats 1 and 2 took a run of Thai, Lao, Khmer, Burmese or Tibetan for one word. */
export function reindexUnspacedTurns(db: Database): void {
  // The index holds no text, so one row cannot be taken out of it: it is rebuilt whole, or not at all.
  const sql = "SELECT seq FROM turns WHERE text GLOB '*[\u0e00-\u109f\u1780-\u1b7f\ua000-\uaadf]*' LIMIT 1";
  if (db.get(sql)) reindexTurns(db);
}
