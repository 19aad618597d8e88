import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import BetterSqlite from 'better-sqlite3';
import { Fault } from './faults';

export type Value = string | number | null;

/** The part of their interfaces that better-sqlite3 and node:sqlite share. */
export interface Connection {
  exec(sql: string): unknown;
  prepare(sql: string): PreparedStatement;
  close(): unknown;
  /** Each driver's own switch for SQLite's defensive mode. */
  unsafeMode?(on: boolean): unknown;
  enableDefensive?(on: boolean): unknown;
}

export interface PreparedStatement {
  run(...values: Value[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  get(...values: Value[]): unknown;
  all(...values: Value[]): unknown[];
  iterate(...values: Value[]): IterableIterator<unknown>;
}

export interface Driver {
  name: 'better-sqlite3' | 'node:sqlite';
  connect(file: string, readOnly: boolean): Connection;
  /** The file as it is now, read without locks or a write-ahead log. Nothing is written to disk. */
  snapshot(file: string): Connection;
}

let loaded: Driver | undefined;

export function loadDriver(): Driver {
  loaded ??= loadNativeDriver() ?? loadBuiltInDriver();
  if (!loaded) throw new Fault('no-driver');
  return loaded;
}

export const NATIVE_BINARY = join('node_modules', 'better-sqlite3', 'build', 'Release', 'better_sqlite3.node');

/** better-sqlite3's binary, from a node_modules folder at or above this program, if this Node can load it. */
export function findNativeBinary(): string | undefined {
  let folder = __dirname;
  while (!existsSync(join(folder, NATIVE_BINARY)) && dirname(folder) !== folder) folder = dirname(folder);
  try {
    require(join(folder, NATIVE_BINARY));
    return join(folder, NATIVE_BINARY);
  } catch {
    return undefined; // Never built, or built for another Node or another machine.
  }
}

function loadNativeDriver(): Driver | undefined {
  const nativeBinding = findNativeBinary();
  if (!nativeBinding) return undefined;
  return {
    name: 'better-sqlite3',
    connect: (file, readonly) => new BetterSqlite(file, { nativeBinding, readonly }),
    // Bytes 18 and 19 of the header ask for a write-ahead log, which a database in memory cannot have.
    snapshot: (file) => new BetterSqlite(readFileSync(file).fill(1, 18, 20), { nativeBinding }),
  };
}

function loadBuiltInDriver(): Driver | undefined {
  hideSqliteWarning();
  try {
    const { DatabaseSync } = require('node:sqlite') as {
      DatabaseSync: new (file: string, options?: { readOnly: boolean }) => Connection;
    };
    const probe = new DatabaseSync(':memory:');
    probe.exec('CREATE VIRTUAL TABLE probe USING fts5(text)'); // Early releases of Node 22 lack FTS5.
    probe.close();
    const { pathToFileURL } = require('node:url') as typeof import('node:url');
    return {
      name: 'node:sqlite',
      connect: (file, readOnly) => new DatabaseSync(file, { readOnly }),
      snapshot: (file) => new DatabaseSync(`${pathToFileURL(file)}?immutable=1`, { readOnly: true }),
    };
  } catch {
    return undefined;
  }
}

/** Node warns that node:sqlite is experimental, and the host would show that after every prompt. Other warnings pass. */
function hideSqliteWarning(): void {
  const listeners = process.listeners('warning');
  process.removeAllListeners('warning').on('warning', (warning) => {
    if (warning.name === 'ExperimentalWarning' && warning.message.includes('SQLite')) return;
    for (const listener of listeners) listener(warning);
  });
}
