import type { Database } from '../../store/database';

export interface RankedItem {
  /** Of a task, another fact or a tension. */
  id: string;
  score?: number;
  section?: string;
  note?: string;
  caveat?: string;
}

export interface StoredItem extends RankedItem {
  /** Its subject's fields when the list was written. Words are kept as fingerprints. */
  seen: Record<string, string>;
  handledAt?: string;
}

export interface StoredWorklist {
  id: string;
  title: string;
  recipe: string;
  writtenAt: string;
  /** When it was last written, marked or dismissed. */
  updatedAt: string;
  dismissedAt?: string;
  items: StoredItem[];
}

export function saveWorklist(db: Database, list: StoredWorklist): void {
  db.run('INSERT OR REPLACE INTO worklists VALUES (?, ?)', list.id, JSON.stringify(list));
}

export function worklistById(db: Database, id: string): StoredWorklist | undefined {
  const [body] = db.column<string>('SELECT body FROM worklists WHERE id = ? AND json_valid(body)', id);
  return body === undefined ? undefined : JSON.parse(body);
}

/** The most recently written first. */
export function allWorklists(db: Database): StoredWorklist[] {
  const sql = "SELECT body FROM worklists WHERE json_valid(body) ORDER BY body ->> 'writtenAt' DESC";
  return db.column<string>(sql).map((body) => JSON.parse(body));
}

/** Copies a list, passing every field that holds words through `rewrite`. */
export function rewriteWorklist<List extends { title: string; recipe: string; items: RankedItem[] }>(
  list: List,
  rewrite: (words: string) => string,
): List {
  const items = list.items.map((item) => ({
    ...item,
    ...(item.section && { section: rewrite(item.section) }),
    ...(item.note && { note: rewrite(item.note) }),
    ...(item.caveat && { caveat: rewrite(item.caveat) }),
  }));
  return { ...list, title: rewrite(list.title), recipe: rewrite(list.recipe), items };
}

/** The lists that `change` alters, as it leaves them. */
export function listAlteredWorklists(db: Database, change: (list: StoredWorklist) => StoredWorklist): StoredWorklist[] {
  return allWorklists(db).flatMap((list) => {
    const changed = change(list);
    return JSON.stringify(changed) === JSON.stringify(list) ? [] : changed;
  });
}
