import type { SecretMark } from '../lib/secrets/echoes';
import type { Database } from './database';

export function hasSecretMarks(db: Database): boolean {
  return db.get('SELECT 1 FROM secret_marks') !== undefined;
}

export function findSecretMarks(db: Database, buckets: string[]): SecretMark[] {
  return db.all('SELECT * FROM secret_marks WHERE bucket IN (SELECT value FROM json_each(?))', JSON.stringify(buckets));
}

export function saveSecretMarks(db: Database, marks: SecretMark[]): void {
  for (const { bucket, salt, hash } of marks)
    db.run('INSERT OR IGNORE INTO secret_marks VALUES (?, ?, ?)', bucket, salt, hash);
}
