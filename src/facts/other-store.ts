import { existsSync } from 'node:fs';
import { Database } from '../store/database';
import { asFault } from '../store/faults';
import { FORMAT_VERSION } from '../store/schema';
import { openReadOnly } from './open/read-only';

const LOCK_WAIT_MS = 50;

/** Reads another project's store, and leaves it as it is. Undefined if it is missing, unusable or of a newer format. */
export function readOtherStore<Result>(file: string, work: (db: Database) => Result): Result | undefined {
  if (!existsSync(file)) return undefined;
  let db: Database | undefined;
  try {
    const opened = openWithoutChanging(file);
    db = opened;
    return opened.read(() => (opened.count('PRAGMA user_version') <= FORMAT_VERSION ? work(opened) : undefined));
  } catch {
    return undefined; // That project's own hooks and `forge doctor` report what is wrong with it.
  } finally {
    db?.close();
  }
}

function openWithoutChanging(file: string): Database {
  let db: Database | undefined;
  try {
    // A read-only connection leaves an empty write-ahead log behind. Any other would, on closing,
    // fold a log that is already there into the file.
    db = new Database(file, LOCK_WAIT_MS, existsSync(`${file}-wal`));
    // An older store lacks three tables that a search reads. These empty views exist only in this connection.
    if (!db.get("SELECT 1 FROM sqlite_master WHERE name = 'aliases'"))
      db.exec(`CREATE TEMP VIEW aliases (alias, fact_id) AS SELECT NULL, NULL WHERE 0;
        CREATE TEMP VIEW notes (session_id, text, fact_id) AS SELECT NULL, NULL, NULL WHERE 0;
        CREATE TEMP VIEW earlier_branches (session_id, until, branch) AS SELECT NULL, NULL, NULL WHERE 0`);
    db.exec('PRAGMA query_only = ON');
    return db;
  } catch (error) {
    db?.close();
    if (asFault(error).kind !== 'read-only') throw error;
    return openReadOnly(file);
  }
}
