import type { Database } from '../../store/database';
import { asFault } from '../../store/faults';
import { idsOfFact } from './aliases';
import { CITED_TURN } from './events';

/** A digest of purged text, by which it is recognised without being readable. */
export interface PurgeMarker {
  hash: string;
  words: number;
  at: string;
}

export function listPurgeMarkers(db: Database): PurgeMarker[] {
  return db.all('SELECT hash, words, at FROM purges');
}

export function savePurgeMarker(db: Database, { hash, words, at }: PurgeMarker): void {
  db.run('INSERT INTO purges VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)', hash, words, at);
}

export function deletePurgeMarkers(db: Database, hashes: string[]): void {
  db.run('DELETE FROM purges WHERE hash IN (SELECT value FROM json_each(?))', JSON.stringify(hashes));
}

export function eraseTurn(db: Database, key: string): void {
  db.run('DELETE FROM turns WHERE key = ?', key);
  db.run('DELETE FROM scripted WHERE turn_key = ?', key);
  db.run('DELETE FROM readings WHERE turn_key = ?', key);
}

/** Replaces a turn's text but keeps its fingerprint, so that the transcript's copy is still seen as a duplicate. */
export function shortenTurn(db: Database, key: string, text: string): void {
  const highlights = "iif(highlights = '[]', '[]', json_array(json_array(0, CAST(? AS INTEGER), salience)))";
  db.run(`UPDATE turns SET text = ?, highlights = ${highlights} WHERE key = ?`, text, text.length, key);
}

export function erasePath(db: Database, path: string): void {
  db.run('DELETE FROM plan_files WHERE path = ?', path);
  db.run('DELETE FROM edits WHERE path = ?', path);
}

export function eraseEventsAbout(db: Database, subject: string): void {
  for (const id of idsOfFact(db, subject)) db.run('DELETE FROM events WHERE subject = ?', id);
}

/** Removes a purged turn's words from the events. Its effect on other facts stays. */
export function eraseQuotesOf(db: Database, key: string): void {
  const ofTurn = `(change = ? OR ${CITED_TURN} = ?)`;
  db.run(`DELETE FROM events WHERE ${ofTurn} AND type IN ('repeated', 'reworded')`, key, key);
  db.run(`UPDATE events SET body = json_remove(body, '$.quote') WHERE ${ofTurn}`, key, key);
}

/** Call in the write that erases, so that the next purge, import or sync scrubs the file if this one is interrupted. */
export function oweScrub(db: Database): void {
  db.run("INSERT OR REPLACE INTO meta VALUES ('scrub-owed', 'true')");
}

/** False if a scrub is owed and still has to wait. */
export function scrubIfOwed(db: Database): boolean {
  return db.get("SELECT 1 FROM meta WHERE key = 'scrub-owed'") === undefined || scrubDeletedBytes(db);
}

/** Rewrites the file so that no free page or log frame holds deleted bytes. False if that has to wait. */
function scrubDeletedBytes(db: Database): boolean {
  try {
    db.exec('VACUUM');
    if (db.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy !== 0) return false;
    db.run("DELETE FROM meta WHERE key = 'scrub-owed'");
    return true;
  } catch (error) {
    // The rows are gone by now, and the user must hear that as well as what is left.
    if (['locked', 'full'].includes(asFault(error).kind)) return false;
    throw error;
  }
}
