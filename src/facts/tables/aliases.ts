// A fact that two stores each had is listed under one of their ids. The other id is an alias, and still finds it.
import type { Database } from '../../store/database';

/** SQL for the id under which the fact that `id` names is listed. */
export function listedIdSql(id: string): string {
  return `coalesce((SELECT fact_id FROM aliases WHERE alias = ${id}), ${id})`;
}

/** Every id of the fact that `id` names, the listed one first. */
export function idsOfFact(db: Database, id: string): [string, ...string[]] {
  const listed = db.column<string>('SELECT fact_id FROM aliases WHERE alias = ?', id)[0] ?? id;
  return [listed, ...db.column<string>('SELECT alias FROM aliases WHERE fact_id = ?', listed)];
}

/** Replaces the aliases of `ids`. Each group has the listed id first. */
export function saveAliases(db: Database, ids: string[], groups: string[][]): void {
  for (const id of ids) db.run('DELETE FROM aliases WHERE alias = ?', id);
  for (const [listed = '', ...aliases] of groups)
    for (const alias of aliases) db.run('INSERT INTO aliases VALUES (?, ?)', alias, listed);
}
