import { type Connection, loadDriver, type PreparedStatement, type Value } from './driver';

/** A connection that prepares each statement once. */
export class Database {
  private readonly connection: Connection;
  private readonly statements = new Map<string, PreparedStatement>();
  /** Called with each error that was caught so that a write could go on. */
  onSkippedError: ((message: string) => void) | undefined;

  constructor(file: string, lockWaitMs: number, readOnly: boolean | 'snapshot' = false) {
    const driver = loadDriver();
    this.connection = readOnly === 'snapshot' ? driver.snapshot(file) : driver.connect(file, readOnly);
    this.exec(`PRAGMA busy_timeout = ${lockWaitMs}`);
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  run(sql: string, ...values: Value[]): { changes: number; rowId: number } {
    const { changes, lastInsertRowid } = this.prepareOnce(sql).run(...values);
    return { changes: Number(changes), rowId: Number(lastInsertRowid) };
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.prepareOnce(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepareOnce(sql).all(...values) as Row[];
  }

  /** Nothing may be written while the rows are read. */
  each<Row>(sql: string, ...values: Value[]): IterableIterator<Row> {
    return this.prepareOnce(sql).iterate(...values) as IterableIterator<Row>;
  }

  /** The first column of every row. */
  column<Cell>(sql: string, ...values: Value[]): Cell[] {
    return this.all<object>(sql, ...values).map((row) => Object.values(row)[0] as Cell);
  }

  count(sql: string, ...values: Value[]): number {
    return this.column<number>(sql, ...values)[0] ?? 0;
  }

  /** Takes the write lock first, so that `work` reads nothing that another process is about to change. */
  write<Result>(work: () => Result): Result {
    return this.runTransaction('BEGIN IMMEDIATE', work);
  }

  /** Every query in `work` sees the same moment. */
  read<Result>(work: () => Result): Result {
    return this.runTransaction('BEGIN', work);
  }

  /** A savepoint inside `write`: if `work` throws, only its own changes are rolled back. */
  atomically<Result>(work: () => Result): Result {
    return this.runTransaction('SAVEPOINT part', work, 'RELEASE part', 'ROLLBACK TO part; RELEASE part');
  }

  /** For many writes in a row: fewer checkpoints, each of which waits for the disk, and savepoints kept in memory. */
  prepareForBulk(): void {
    this.exec('PRAGMA wal_autocheckpoint = 8000; PRAGMA temp_store = MEMORY');
  }

  /** Lets SQLite read a file that is shorter than its header says, or whose schema is partly lost. */
  allowDamage(): void {
    this.connection.unsafeMode?.(true);
    this.connection.enableDefensive?.(false);
    this.exec('PRAGMA writable_schema = ON');
  }

  close(): void {
    this.connection.close();
  }

  private runTransaction<Result>(begin: string, work: () => Result, commit = 'COMMIT', rollback = 'ROLLBACK'): Result {
    this.exec(begin);
    try {
      const result = work();
      this.exec(commit);
      return result;
    } catch (error) {
      try {
        this.exec(rollback);
      } catch {
        // After some errors, a full disk among them, SQLite has already rolled back.
      }
      throw error;
    }
  }

  private prepareOnce(sql: string): PreparedStatement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
