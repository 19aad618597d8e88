// What has changed since the last push. Received turns and events are passed on too, so that each machine's ref is a
// whole export, whose order shows which facts that machine knew.
import { FILE_CHANGE, MERGE_CHANGE } from '../../facts/events';
import { selectEvents } from '../../facts/tables/events';
import type { Database } from '../../store/database';
import { sessionById } from '../../store/sessions';
import { findTurnsWithSameText, IS_SCRIPTED, TURN_COLUMNS, type TurnRow, toTurn } from '../../store/turns';
import { toTurnRecord } from '../export/export';
import { writeImported } from '../import/batches';
import { readOwnProgress, type Sent, updateOwnProgress } from './progress';

/** Received rows wait for this machine's next push, unless so many would make that push slow. */
const MAX_WAITING_ROWS = 500;

export function readOutboxSeq(db: Database): number {
  return db.count('SELECT coalesce(max(seq), 0) FROM sync_outbox');
}

export function hasNewsToSend(db: Database): boolean {
  if (hasOwnNews(db)) return true;
  const links = `SELECT 1 FROM ${joinOutbox('event', 'events', 'events.seq = CAST(first AS INTEGER)')} AND change GLOB '${MERGE_CHANGE}*'`;
  return db.count('SELECT count(*) FROM sync_outbox') > MAX_WAITING_ROWS || db.get(links) !== undefined;
}

/** What follows from the shared files is no news: two checkouts that differ would correct each other for ever. */
function hasOwnNews(db: Database): boolean {
  const isFromFile = `record = 'event' AND EXISTS (
    SELECT 1 FROM events WHERE events.seq = CAST(first AS INTEGER) AND change GLOB '${FILE_CHANGE}*')`;
  const sql = `SELECT 1 FROM sync_outbox WHERE seq > ? AND NOT (${isFromFile})`;
  return db.get(sql, readOwnProgress(db).receivedSeq ?? 0) !== undefined;
}

export function wasLogRewritten(db: Database): boolean {
  return db.get("SELECT 1 FROM sync_outbox WHERE record = 'rewrite'") !== undefined;
}

/** A write of received lines. What it adds to the outbox is no news. */
export function writeReceived(db: Database, work: () => void): void {
  writeImported(db, () => {
    const [before, hadNews] = [readOutboxSeq(db), hasOwnNews(db)];
    work();
    // These rows change, so a copy that was passed on could overwrite a newer one.
    db.run("DELETE FROM sync_outbox WHERE seq > ? AND +record IN ('session', 'branch', 'plan-file')", before);
    const after = readOutboxSeq(db);
    if (after > before && !hadNews) updateOwnProgress(db, { receivedSeq: after });
  });
}

export function markSent(db: Database, sent: Sent): void {
  db.write(() => {
    db.run('DELETE FROM sync_outbox WHERE seq <= ?', sent.outboxSeq);
    updateOwnProgress(db, { sent, pushing: undefined });
  });
}

/** The outbox as lines of an export. One that is `latest` replaces the row that another store has. */
export function* listOutboxRecords(db: Database): Generator<object> {
  const select = (record: string, columns: string, table: string, match: string, order = 'sync_outbox.seq') =>
    db.all<object>(
      `SELECT '${record}' AS record, ${columns} FROM ${joinOutbox(record, table, match)} ORDER BY ${order}`,
    );
  const asLatest = (row: object) => ({ ...row, latest: true });
  const session = 'session_id AS sessionId';

  for (const id of db.column<string>("SELECT first FROM sync_outbox WHERE record = 'session'"))
    yield asLatest({ record: 'session', ...sessionById(db, id) });
  yield* select('branch', `${session}, until, branch`, 'earlier_branches', 'session_id = first AND until = second').map(
    asLatest,
  );
  yield* listTurns(db);
  yield* listEvents(db);
  const note = `key, ${session}, turn_key AS turnKey, at, kind, text, replaces, fact_id AS factId, refusal`;
  yield* select('note', note, 'notes', 'key = first', 'notes.seq');
  yield* select('reading', 'turn_key AS turnKey, how', 'readings', 'turn_key = first');
  yield* select('edit', `${session}, path, at`, 'edits', 'session_id = first AND at = second');
  yield* select('plan-file', `${session}, path`, 'plan_files', 'session_id = first').map(asLatest);
  for (const row of select(
    'restoration',
    `${session}, at, facts`,
    'restorations',
    'session_id = first AND at = second',
  ))
    yield { ...row, facts: JSON.parse(Reflect.get(row, 'facts')) };
}

function joinOutbox(record: string, table: string, match: string): string {
  return `sync_outbox CROSS JOIN ${table} ON ${match} WHERE record = '${record}'`;
}

function* listTurns(db: Database): Generator<object> {
  const rows = db.each<TurnRow & { rowId: string | null; isScripted: number }>(
    `SELECT ${TURN_COLUMNS}, (SELECT row_id FROM sightings WHERE turn_key = key) AS rowId, ${IS_SCRIPTED} AS isScripted
     FROM ${joinOutbox('turn', 'turns', 'key = first')} ORDER BY turns.seq`,
  );
  for (const { rowId, isScripted, ...row } of rows) {
    const turn = toTurn(row);
    // Without these, a second "yes" would pass for the first under another key.
    const sameTextKeys = findTurnsWithSameText(db, turn)
      .filter(({ key, promptId }) => key !== turn.key && promptId === turn.promptId)
      .map(({ key }) => key);
    yield {
      ...toTurnRecord(turn, rowId ?? undefined, isScripted === 1),
      ...(sameTextKeys.length > 0 && { sameTextKeys }),
    };
  }
}

function* listEvents(db: Database): Generator<object> {
  for (const seq of db.column<number>(
    "SELECT CAST(first AS INTEGER) FROM sync_outbox WHERE record = 'event' ORDER BY 1",
  )) {
    for (const event of selectEvents(db, 'WHERE seq = ?', seq)) {
      const sql = 'SELECT change FROM events WHERE subject = ? AND type = ? AND seq < ?';
      const changes = db.column<string>(sql, event.subject, event.type, seq);
      const earlier = {
        inChange: changes.filter((change) => change === event.change).length,
        inLog: changes.length > 0,
      };
      yield { record: 'event', ...event, earlier };
    }
  }
}
