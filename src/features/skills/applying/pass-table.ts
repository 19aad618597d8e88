import type { Database } from '../../../store/database';

const KEPT_PASSES = 20;

/** Undefined for nothing at all. A file's bytes are held as Latin-1. */
export type FileState =
  | { type: 'file'; bytes: string; mode: number | undefined }
  | { type: 'link'; to: string }
  | { type: 'folder' }
  | undefined;

export interface FileChange {
  /** From the checkout's root. */
  path: string;
  before: FileState;
  after: FileState;
}

/** What one run of `forge distill` did to the files. One that is not whole was stopped, and has to be taken back. */
export interface Pass {
  seq: number;
  isWhole: boolean;
  changes: FileChange[];
}

/** `checkout` is its path from the main one. */
export function beginPass(db: Database, checkout: string, changes: FileChange[]): number {
  const { rowId } = db.run('INSERT INTO passes VALUES (NULL, ?, 0, ?)', checkout, JSON.stringify(changes));
  db.run('DELETE FROM passes WHERE seq <= ? AND whole', rowId - KEPT_PASSES);
  return rowId;
}

/** False if the pass is gone. */
export function setPassComplete(db: Database, seq: number, isWhole: boolean): boolean {
  return db.run('UPDATE passes SET whole = ? WHERE seq = ?', Number(isWhole), seq).changes > 0;
}

export function deletePass(db: Database, seq: number): void {
  db.run('DELETE FROM passes WHERE seq = ?', seq);
}

/** One checkout's, or all, newest first. */
export function listPasses(db: Database, checkout?: string): Pass[] {
  const sql = 'SELECT seq, whole, changes FROM passes WHERE checkout = coalesce(?, checkout) ORDER BY seq DESC';
  return db
    .all<{ seq: number; whole: number; changes: string }>(sql, checkout ?? null)
    .map(({ seq, whole, changes }) => ({ seq, isWhole: whole === 1, changes: JSON.parse(changes) }));
}
