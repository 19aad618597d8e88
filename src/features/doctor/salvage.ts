import { closeSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { openDatabase } from '../../facts/open/database';
import { rebuildViews } from '../../facts/tables/events';
import { resetSharing } from '../../facts/tables/sharing';
import { Database } from '../../store/database';
import type { Value } from '../../store/driver';
import { reindexTurns } from '../../store/search-index';

type Row = Record<string, Value>;

const LOG_TABLES = ['turns', 'events'];
const SMALL_TABLES = [
  'purges',
  'meta',
  'sessions',
  'edits',
  'refinements',
  'restorations',
  'notes',
  'readings',
  'secret_marks',
  'scripted',
];
const PAGE_ROWS = 200;
const HEADER_BYTES = 100;
const PAGE_BYTES = 4096;
const PAGE_COUNT_OFFSET = 28;
// With the end of a table unreadable, this many misses in a row are taken for its end.
const MAX_MISSES = 20_000;

/** The first thing wrong with the file, if anything is. */
export function integrityProblem(db: Database): string | undefined {
  const [verdict] = db.column<string>('PRAGMA integrity_check(1)');
  if (verdict !== 'ok') return verdict;
  // SQLite checks its own structure, and not what the rows hold.
  const garbled = Object.entries({ turns: 'highlights', events: 'body', facts: 'body' }).find(([table, column]) =>
    db.get(`SELECT 1 FROM ${table} WHERE NOT json_valid(${column})`),
  );
  return garbled && `a row of ${garbled[0]} is garbled`;
}

/** Copies every row that can still be read from a damaged file into an empty store. It may write to that file. */
export function salvageInto(db: Database, damagedFile: string): void {
  const damaged = openDamaged(damagedFile);
  if (!damaged) return;
  try {
    db.write(() => {
      for (const table of LOG_TABLES) for (const row of readableLog(damaged, table)) copy(db, table, row);
      for (const table of SMALL_TABLES) {
        attempt(() => {
          for (const row of damaged.each<Row>(`SELECT * FROM ${table} NOT INDEXED`)) copy(db, table, row);
        });
      }
      // Transcripts that still exist are read again, which brings back turns that were lost here.
      db.exec('UPDATE sessions SET read_offset = 0, read_prompt_id = NULL');
      db.exec('DELETE FROM events WHERE NOT json_valid(body)');
      db.exec("UPDATE turns SET highlights = '[]' WHERE NOT json_valid(highlights)");
      db.exec('DELETE FROM restorations WHERE NOT json_valid(facts)');
      resetSharing(db);
      rebuildViews(db);
      reindexTurns(db);
    });
  } finally {
    damaged.close();
  }
}

/** As it is; failing that, with the header or the whole first page of a new store, whose tables start on the same pages. */
function openDamaged(file: string): Database | undefined {
  for (const bytes of [0, HEADER_BYTES, PAGE_BYTES]) {
    if (bytes > 0) overwriteStart(file, soundFirstPage(`${file}-model`).subarray(0, bytes));
    const db = attempt(() => new Database(file, 0));
    attempt(() => db?.allowDamage());
    if (LOG_TABLES.every((table) => attempt(() => db?.all(`SELECT * FROM ${table} LIMIT 0`)))) return db;
    db?.close();
  }
  return undefined;
}

function soundFirstPage(scratchFile: string): Buffer {
  openDatabase(scratchFile, 0).close();
  const page = readFileSync(scratchFile).subarray(0, PAGE_BYTES);
  rmSync(scratchFile);
  page.writeUInt32BE(0, PAGE_COUNT_OFFSET); // SQLite then goes by the size of the file.
  return page;
}

function overwriteStart(file: string, bytes: Buffer): void {
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, bytes);
  closeSync(descriptor);
}

/** Reads in pages, and steps over unreadable rows one at a time. */
function* readableLog(damaged: Database, table: string): Generator<Row> {
  for (let next = 1, misses = 0; misses < MAX_MISSES; ) {
    const from = (limit: number) =>
      attempt(() => damaged.all<Row>(`SELECT * FROM ${table} WHERE seq >= ? ORDER BY seq LIMIT ?`, next, limit));
    const rows = from(PAGE_ROWS) ?? attempt(() => damaged.all<Row>(`SELECT * FROM ${table} WHERE seq = ?`, next));
    if (rows?.length === 0 && from(1)?.length === 0) return;
    yield* rows ?? [];
    misses = rows?.length ? 0 : misses + 1;
    // Counted, since a garbled row may claim any number. A row that is read twice is stored once.
    next += Math.max(1, rows?.length ?? 0);
  }
}

function copy(db: Database, table: string, row: Row): void {
  const values = Object.values(row);
  // A garbled row may have any type in any column.
  if (values.some((value) => typeof value === 'object' && value !== null)) return;
  db.run(`INSERT OR IGNORE INTO ${table} VALUES (${values.map(() => '?').join()})`, ...values);
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
