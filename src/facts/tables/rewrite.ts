// Reads and replaces the words that the store holds, wherever it holds them.

import type { Database } from '../../store/database';
import { reindexTurns } from '../../store/search-index';
import { replaceTurnText } from '../../store/turns';
import { rebuildViews } from './events';

type Rewrite = (text: string) => string;

// The fields of an event or an exported record that hold somebody's words. The others hold ids, times and choices.
const WORDING_FIELDS = ['text', 'quote', 'reason', 'condition', 'alternatives', 'options', 'path'];

/** A copy of a record with the words in it rewritten, at any depth. */
export function rewriteWordings<Shape>(record: Shape, rewrite: Rewrite): Shape {
  const rewriteField = (value: unknown) => (typeof value === 'string' ? rewrite(value) : value);
  return JSON.parse(JSON.stringify(record), (field, value) => {
    if (!WORDING_FIELDS.includes(field)) return value;
    return Array.isArray(value) ? value.map(rewriteField) : rewriteField(value);
  });
}

/** The rows that `rewrite` would change, each as the write that changes it. It writes nothing itself. */
export function planRewrite(db: Database, rewrite: Rewrite): (() => void)[] {
  const writes: (() => void)[] = [];
  const planColumn = (query: string, change: Rewrite, write: (text: string, id: string) => void) => {
    for (const { id, text } of db.each<{ id: string; text: string }>(query)) {
      const changed = change(text);
      if (changed !== text) writes.push(() => write(changed, id));
    }
  };
  const updateBy = (sql: string) => (text: string, id: string) => void db.run(sql, text, id);
  const rewriteBody = (body: string) => {
    const event = JSON.parse(body);
    const changed = JSON.stringify(rewriteWordings(event, rewrite));
    return changed === JSON.stringify(event) ? body : changed;
  };
  planColumn('SELECT key AS id, text FROM turns', rewrite, (text, key) => replaceTurnText(db, key, text));
  planColumn('SELECT key AS id, text FROM notes', rewrite, updateBy('UPDATE notes SET text = ? WHERE key = ?'));
  planColumn(
    'SELECT seq AS id, body AS text FROM events',
    rewriteBody,
    updateBy('UPDATE events SET body = ? WHERE seq = ?'),
  );
  planColumn(
    'SELECT path AS id, path AS text FROM edits',
    rewrite,
    updateBy('UPDATE OR REPLACE edits SET path = ? WHERE path = ?'),
  );
  // A shared file's name is made of its fact's words. A fact whose file has another name finds it again by its id.
  planColumn(
    "SELECT seq AS id, body ->> 'file' AS text FROM events WHERE type = 'shared'",
    rewrite,
    updateBy("UPDATE events SET body = json_set(body, '$.file', ?) WHERE seq = ?"),
  );
  return writes;
}

/** Call inside a write. */
export function applyRewrite(db: Database, writes: (() => void)[]): void {
  for (const write of writes) write();
  rebuildViews(db);
  reindexTurns(db);
}
