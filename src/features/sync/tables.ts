// Sync's own tables and triggers. The first sync creates them, so that other projects' hooks pay nothing for them.
// They hold no words. A repair leaves them behind, and the next sync then reads and sends everything.
import { fingerprint } from '../../lib/text/hash';
import type { Database } from '../../store/database';

const TABLES = `
  -- The rows that have changed since they were sent, by their keys.
  CREATE TABLE IF NOT EXISTS sync_outbox (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL, first TEXT, second TEXT, UNIQUE (record, first, second)
  );
  -- How far this machine has sent, and how far it has read each other one.
  CREATE TABLE IF NOT EXISTS sync_progress (machine TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;
`;

const isChanged = (...columns: string[]) =>
  `WHEN ${columns.map((name) => `OLD.${name} IS NOT NEW.${name}`).join(' OR ')}`;

/** A `rewrite` is a change that lines added to the log cannot express: something in it was erased or redacted. */
const WATCHED: [record: string, change: string, first?: string, second?: string][] = [
  ['session', 'INSERT ON sessions', 'NEW.id'],
  [
    'session',
    `UPDATE OF last_at, branch, parent_id ON sessions ${isChanged('last_at', 'branch', 'parent_id')}`,
    'NEW.id',
  ],
  ['branch', 'INSERT ON earlier_branches', 'NEW.session_id', 'NEW.until'],
  ['branch', 'UPDATE ON earlier_branches', 'NEW.session_id', 'NEW.until'],
  ['turn', 'INSERT ON turns', 'NEW.key'],
  ['turn', 'INSERT ON sightings WHEN NEW.turn_key IS NOT NULL', 'NEW.turn_key'],
  ['turn', 'DELETE ON scripted', 'OLD.turn_key'],
  ['event', 'INSERT ON events', 'CAST(NEW.seq AS TEXT)'],
  ['note', 'INSERT ON notes', 'NEW.key'],
  ['reading', 'INSERT ON readings', 'NEW.turn_key'],
  ['edit', 'INSERT ON edits', 'NEW.session_id', 'NEW.at'],
  ['edit', `UPDATE OF at ON edits ${isChanged('at')}`, 'NEW.session_id', 'NEW.at'],
  ['plan-file', 'INSERT ON plan_files', 'NEW.session_id'],
  ['restoration', 'INSERT ON restorations', 'NEW.session_id', 'NEW.at'],
  ...['text ON turns', 'body ON events', 'text ON notes', 'path ON edits', 'path ON plan_files'].map(
    (column): [string, string] => ['rewrite', `UPDATE OF ${column}`],
  ),
  ['rewrite', 'DELETE ON turns'],
  ['rewrite', 'DELETE ON events'],
];

export function createSyncTables(db: Database): void {
  db.exec(TABLES);
}

/** From now on every change to the log is noted in the outbox, whichever program makes it. */
export function watchChanges(db: Database): void {
  // A trigger takes the conflict rule of the statement that fires it, so these delete first and never conflict.
  const triggers = WATCHED.map(
    ([record, change, first = "''", second = "''"]) =>
      `CREATE TRIGGER IF NOT EXISTS sync_${fingerprint(change)} AFTER ${change} BEGIN
         DELETE FROM sync_outbox WHERE record = '${record}' AND first = ${first} AND second = ${second};
         INSERT INTO sync_outbox VALUES (NULL, '${record}', ${first}, ${second});
       END;`,
  );
  // A bookmark holds a row number of events, and SQLite uses those again after a deletion.
  const forgetBookmarks = `CREATE TRIGGER IF NOT EXISTS sync_bookmarks AFTER DELETE ON events BEGIN
    DELETE FROM sync_progress WHERE machine <> ''; END;`;
  db.write(() => db.exec([...triggers, forgetBookmarks].join('\n')));
}
