import type { Database } from './database';

export function projectName(db: Database): string | undefined {
  return db.column<string>("SELECT value FROM meta WHERE key = 'name'")[0];
}

export function saveProjectName(db: Database, name: string): void {
  db.run("INSERT OR REPLACE INTO meta VALUES ('name', ?)", name);
}

/** A small JSON object that a feature keeps between runs. Empty if there is none, or it is garbled. */
export function readSetting<Value extends object>(db: Database, key: string): Partial<Value> {
  return JSON.parse(db.column<string>('SELECT value FROM meta WHERE key = ? AND json_valid(value)', key)[0] ?? '{}');
}

export function saveSetting(db: Database, key: string, value: object): void {
  db.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', key, JSON.stringify(value));
}
