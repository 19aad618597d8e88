import type { Database } from '../../../store/database';

const KEPT_PASSES = 20;

/** What is at a path; undefined if nothing is. A file's bytes are held as a Latin-1 string, which JSON can store. */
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

/** The file changes of one run of `forge distill`. An incomplete pass was interrupted, and must be rolled back. */
export interface Pass {
  seq: number;
  isComplete: boolean;
  changes: FileChange[];
}

/** Saves the pass as incomplete, and returns its `seq`. `checkout` is relative to the main checkout. */
export function beginPass(db: Database, checkout: string, changes: FileChange[]): number {
  const { rowId } = db.run('INSERT INTO passes VALUES (NULL, ?, 0, ?)', checkout, JSON.stringify(changes));
  db.run('DELETE FROM passes WHERE seq <= ? AND whole', rowId - KEPT_PASSES);
  return rowId;
}

/** Returns false if the pass has been deleted. */
export function setPassComplete(db: Database, seq: number, isComplete: boolean): boolean {
  return db.run('UPDATE passes SET whole = ? WHERE seq = ?', Number(isComplete), seq).changes > 0;
}

export function deletePass(db: Database, seq: number): void {
  db.run('DELETE FROM passes WHERE seq = ?', seq);
}

/** The passes of one checkout, or of all, newest first. */
export function listPasses(db: Database, checkout?: string): Pass[] {
  const sql = 'SELECT seq, whole, changes FROM passes WHERE checkout = coalesce(?, checkout) ORDER BY seq DESC';
  return db
    .all<{ seq: number; whole: number; changes: string }>(sql, checkout ?? null)
    .map(({ seq, whole, changes }) => ({ seq, isComplete: whole === 1, changes: JSON.parse(changes) }));
}

/** The text of each file that the pass has a copy of, from before it and after. */
export function listCopiedTexts({ changes }: Pass): string[] {
  return changes
    .flatMap(({ before, after }) => [before, after])
    .flatMap((file) => (file?.type === 'file' ? Buffer.from(file.bytes, 'latin1').toString() : []));
}
