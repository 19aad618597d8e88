// Reads and replaces the words that the store holds, wherever it holds them.

import type { Database } from '../../store/database';
import { reindexTurns } from '../../store/search-index';
import { replaceTurnText } from '../../store/turns';
import { rewriteWords } from '../events';
import { rebuildViews } from './events';
import { listAlteredWorklists, rewriteWorklist, saveWorklist } from './worklists';

type Rewrite = (text: string) => string;

/** Returns one pending write for each row that `rewrite` would change. `applyRewrite` runs them. */
export function planRewrite(db: Database, rewrite: Rewrite): (() => void)[] {
  const writes: (() => void)[] = [];
  const planColumn = (query: string, change: Rewrite, write: (text: string, id: string) => void) => {
    for (const { id, text } of db.each<{ id: string; text: string }>(query)) {
      const changed = change(text);
      if (changed !== text) writes.push(() => write(changed, id));
    }
  };
  const makeUpdater = (sql: string) => (text: string, id: string) => void db.run(sql, text, id);

  planColumn('SELECT key AS id, text FROM turns', rewrite, (text, key) => replaceTurnText(db, key, text));
  planColumn('SELECT key AS id, text FROM notes', rewrite, makeUpdater('UPDATE notes SET text = ? WHERE key = ?'));
  planColumn(
    'SELECT seq AS id, body AS text FROM events',
    (body) => rewriteEventBody(body, rewrite),
    makeUpdater('UPDATE events SET body = ? WHERE seq = ?'),
  );
  for (const table of ['edits', 'plan_files']) {
    const update = makeUpdater(`UPDATE OR REPLACE ${table} SET path = ? WHERE path = ?`);
    planColumn(`SELECT path AS id, path AS text FROM ${table}`, rewrite, update);
  }
  // A shared file's name is made of its fact's words. A fact whose file has another name finds it again by its id.
  planColumn(
    "SELECT seq AS id, body ->> 'file' AS text FROM events WHERE type = 'shared'",
    rewrite,
    makeUpdater("UPDATE events SET body = json_set(body, '$.file', ?) WHERE seq = ?"),
  );
  for (const list of listAlteredWorklists(db, (stored) => rewriteWorklist(stored, rewrite)))
    writes.push(() => saveWorklist(db, list));
  return writes;
}

/** Call inside a write. */
export function applyRewrite(db: Database, writes: (() => void)[]): void {
  for (const write of writes) write();
  rebuildViews(db);
  reindexTurns(db);
}

/** Rewrites the words in every event, and returns how many events changed. */
export function rewriteEvents(db: Database, rewrite: Rewrite): number {
  let changed = 0;
  for (const { seq, body } of db.all<{ seq: number; body: string }>('SELECT seq, body FROM events')) {
    const rewritten = rewriteEventBody(body, rewrite);
    if (rewritten !== body) changed += db.run('UPDATE events SET body = ? WHERE seq = ?', rewritten, seq).changes;
  }
  return changed;
}

function rewriteEventBody(body: string, rewrite: Rewrite): string {
  const event = JSON.parse(body);
  const rewritten = JSON.stringify(rewriteWords(event, rewrite));
  return rewritten === JSON.stringify(event) ? body : rewritten;
}
