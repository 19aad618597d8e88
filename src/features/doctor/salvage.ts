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
  'earlier_branches',
  'edits',
  'chat_commands',
  'told_events',
  'plan_files',
  'worklists',
  'refinements',
  'restorations',
  'notes',
  'readings',
  'secret_marks',
  'scripted',
];
const BATCH_ROWS = 200;
const HEADER_BYTES = 100;
const PAGE_BYTES = 4096;
const PAGE_COUNT_OFFSET = 28;
// If the end of a table is unreadable, reading stops after this many row numbers in a row that give nothing.
const MAX_MISSES = 20_000;

/** The first thing wrong with the file, if anything is. */
export function findIntegrityProblem(db: Database): string | undefined {
  const [result] = db.column<string>('PRAGMA integrity_check(1)');
  if (result !== 'ok') return result;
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
      for (const table of LOG_TABLES) for (const row of readLogRows(damaged, table)) copyRow(db, table, row);
      for (const table of SMALL_TABLES) {
        tryOrSkip(() => {
          for (const row of damaged.each<Row>(`SELECT * FROM ${table} NOT INDEXED`)) copyRow(db, table, row);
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

/** If it does not open, copies in the header, then the first page, of a new store, whose tables start on the same pages. */
function openDamaged(file: string): Database | undefined {
  for (const bytes of [0, HEADER_BYTES, PAGE_BYTES]) {
    if (bytes > 0) overwriteStart(file, makeFreshFirstPage(`${file}-fresh`).subarray(0, bytes));
    const db = tryOrSkip(() => new Database(file, 0));
    tryOrSkip(() => db?.allowDamage());
    if (LOG_TABLES.every((table) => tryOrSkip(() => db?.all(`SELECT * FROM ${table} LIMIT 0`)))) return db;
    db?.close();
  }
  return undefined;
}

function makeFreshFirstPage(scratchFile: string): Buffer {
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

/** Reads in batches, and steps over unreadable rows one at a time. */
function* readLogRows(damaged: Database, table: string): Generator<Row> {
  for (let next = 1, misses = 0; misses < MAX_MISSES; ) {
    const readRows = (limit: number) =>
      tryOrSkip(() => damaged.all<Row>(`SELECT * FROM ${table} WHERE seq >= ? ORDER BY seq LIMIT ?`, next, limit));
    const rows =
      readRows(BATCH_ROWS) ?? tryOrSkip(() => damaged.all<Row>(`SELECT * FROM ${table} WHERE seq = ?`, next));
    if (rows?.length === 0 && readRows(1)?.length === 0) return;
    yield* rows ?? [];
    misses = rows?.length ? 0 : misses + 1;
    // Advances by the count, since a garbled row's `seq` may be any number. A row that is read twice is stored once.
    next += Math.max(1, rows?.length ?? 0);
  }
}

function copyRow(db: Database, table: string, row: Row): void {
  const values = Object.values(row);
  // A garbled row may have any type in any column.
  if (values.some((value) => typeof value === 'object' && value !== null)) return;
  db.run(`INSERT OR IGNORE INTO ${table} VALUES (${values.map(() => '?').join()})`, ...values);
}

function tryOrSkip<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
