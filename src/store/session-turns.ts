import type { Database } from './database';

export interface SessionTurnCounts {
  prompts: number;
  replies: number;
  /** The turns that a row of the transcript has shown. */
  sighted: number;
}

export function countSessionTurns(db: Database, sessionId: string): SessionTurnCounts {
  const count = (condition: string) =>
    db.count(`SELECT count(*) FROM turns WHERE session_id = ? AND ${condition}`, sessionId);
  return {
    prompts: count("kind = 'prompt'"),
    replies: count("kind = 'reply'"),
    sighted: count('EXISTS (SELECT 1 FROM sightings WHERE turn_key = key)'),
  };
}
