// Opening belongs here and not to the store, because a migration also rebuilds the facts.
import { Database } from '../../store/database';
import { isOnNetwork, useRollbackJournal } from '../../store/journal';
import { FORMAT_VERSION, migrateSchema, readFormatVersion } from '../../store/schema';
import { indexTurnIds, reindexUnspacedTurns } from '../../store/search-index';
import { preserveLogOrder, rebuildViews } from '../tables/events';

/** Opens the store, creating or migrating it if need be. If `beforeUpgrade` throws, an older store stays as it is. */
export function openDatabase(file: string, lockWaitMs: number, beforeUpgrade?: () => void): Database {
  const db = new Database(file, lockWaitMs);
  try {
    const isRemote = isOnNetwork(file);
    if (isRemote) useRollbackJournal(db);
    const version = readFormatVersion(db);
    if (version > 0 && version < FORMAT_VERSION) beforeUpgrade?.();
    if (version === 0 && !isRemote) db.exec('PRAGMA journal_mode = WAL');
    if (version < FORMAT_VERSION) upgradeFormat(db);
    // With a write-ahead log this loses nothing when a process dies, and never corrupts.
    if (!isRemote) db.exec('PRAGMA synchronous = NORMAL');
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export function upgradeFormat(db: Database): void {
  db.write(() => {
    // Another process may have migrated it while this one waited for the lock.
    if (!migrateSchema(db)) return;
    preserveLogOrder(db);
    // Facts are derived from the event log, and a new format may derive more from it.
    rebuildViews(db);
    indexTurnIds(db);
    reindexUnspacedTurns(db);
  });
  // The launcher reads the format from the database's own header, and not from the write-ahead log.
  db.exec('PRAGMA wal_checkpoint');
}
