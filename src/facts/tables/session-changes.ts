// Which events belong to a session, and which of them its user has been told of.
import type { Database } from '../../store/database';
import type { MemoryEvent } from '../events';
import { CITED_TURN, IS_EFFECTIVE, selectEvents } from './events';

// Every hook tells what is new, so only the end of the log can hold an event that is untold.
const LOG_TAIL = 100;

/** The events that the session's turns and commands caused and that still count, oldest first. */
export function eventsOfSession(db: Database, sessionId: string, commandChanges: string[]): MemoryEvent[] {
  const turns = 'SELECT key FROM turns WHERE session_id = ?';
  const changes = `${turns} UNION ALL SELECT value FROM json_each(?)`;
  const where = `(change IN (${changes}) OR ${CITED_TURN} IN (${turns})) AND ${IS_EFFECTIVE}`;
  return selectEvents(db, `WHERE ${where} ORDER BY seq`, sessionId, JSON.stringify(commandChanges), sessionId);
}

/**
 * The events from turns since `since` that no user has heard of, oldest first: this session's, and those that came too
 * late for a session that has ended. They then count as told. Call inside a write.
 */
export function takeUntoldEvents(db: Database, sessionId: string, since: string): MemoryEvent[] {
  const events = selectEvents(
    db,
    `WHERE seq > max((SELECT max(seq) FROM events) - ${LOG_TAIL}, coalesce((SELECT value + 0 FROM meta WHERE key = 'imported'), 0))
     AND at > ? AND NOT EXISTS (
       SELECT 1 FROM told_events AS told WHERE (told.change, told.subject, told.type) = (events.change, events.subject, events.type)
     ) AND (EXISTS (
       SELECT 1 FROM turns CROSS JOIN sessions ON id = session_id
       WHERE key = iif(type = 'withdrawn', subject, coalesce(${CITED_TURN}, change)) AND (id = ? OR end_reason IS NOT NULL)
     ) OR (type = 'withdrawn' AND subject IN (SELECT change FROM chat_commands WHERE session_id = ?))) ORDER BY seq`,
    ...[since, sessionId, sessionId],
  );
  for (const { change, subject, type } of events)
    db.run('INSERT OR IGNORE INTO told_events VALUES (?, ?, ?)', change, subject, type);
  return events;
}
