import type { Database } from '../../store/database';
import type { MemoryEvent } from '../events';

/** Returns the event as it should be stored, or undefined to delete it. */
type Revise = (event: MemoryEvent) => MemoryEvent | undefined;

/** Rewrites or deletes events, and returns how many. The views must be rebuilt afterwards. */
export function reviseEvents(db: Database, revise: Revise): number {
  const rows = db.all<{ seq: number; body: string }>('SELECT seq, type, subject, change, at, body FROM events');
  let count = 0;
  for (const { seq, body, ...columns } of rows) {
    const revised = revise({ ...columns, ...JSON.parse(body) });
    const newBody = revised && toBody(revised);
    if (newBody === body) continue;
    if (newBody) db.run('UPDATE events SET body = ? WHERE seq = ?', newBody, seq);
    else db.run('DELETE FROM events WHERE seq = ?', seq);
    count++;
  }
  return count;
}

function toBody({ type: _type, subject: _subject, change: _change, at: _at, ...body }: MemoryEvent): string {
  return JSON.stringify(body);
}
