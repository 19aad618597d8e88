// Some clients fire no event after a compaction, or lose what their start event adds. The next hook then owes the brief.
import type { Database } from './database';

export type OwedBrief = 'start' | 'compaction';

/** The brief after a compaction is the fuller one, so a start does not replace it. */
export function oweBrief(db: Database, sessionId: string, occasion: OwedBrief): void {
  db.run("UPDATE sessions SET owed_brief = ? WHERE id = ? AND owed_brief IS NOT 'compaction'", occasion, sessionId);
}

/** Call inside a write, so that only one of several hooks that run at once gets it. */
export function takeOwedBrief(db: Database, sessionId: string): OwedBrief | undefined {
  const [occasion] = db.column<OwedBrief | null>('SELECT owed_brief FROM sessions WHERE id = ?', sessionId);
  if (occasion) db.run('UPDATE sessions SET owed_brief = NULL WHERE id = ?', sessionId);
  return occasion ?? undefined;
}
