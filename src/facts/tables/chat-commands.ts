// The `/forge` commands of each session. Their words are not kept.
import { shortId } from '../../lib/text/hash';
import type { Database } from '../../store/database';

export interface ChatCommand {
  sessionId: string;
  promptId: string | null;
  /** As typed, and redacted. */
  text: string;
}

/** `change` is the key of any events that it causes. Returns false if it was known already. A command without a prompt id is always new. */
export function saveChatCommand(db: Database, command: ChatCommand, change: string | null): boolean {
  return db.run('INSERT OR IGNORE INTO chat_commands VALUES (?, ?, ?, ?)', ...identify(command), change).changes > 0;
}

export function changesOfCommands(db: Database, sessionId: string): string[] {
  return db.column('SELECT change FROM chat_commands WHERE session_id = ? AND change IS NOT NULL', sessionId);
}

export function changeOfCommand(db: Database, command: ChatCommand): string | undefined {
  const sql = 'SELECT change FROM chat_commands WHERE session_id = ? AND prompt_id = ? AND digest = ?';
  return db.column<string | null>(sql, ...identify(command))[0] ?? undefined;
}

export function hasChatCommands(db: Database, sessionId: string): boolean {
  return db.get('SELECT 1 FROM chat_commands WHERE session_id = ?', sessionId) !== undefined;
}

/** Whether this prompt was a command, and the user typed nothing else during its turn. */
export function isOnlyCommand(db: Database, sessionId: string, promptId: string | null): boolean {
  const sql = `SELECT 1 FROM chat_commands AS command WHERE session_id = ? AND prompt_id = ? AND NOT EXISTS (
    SELECT 1 FROM turns WHERE session_id = command.session_id AND kind = 'prompt' AND prompt_id = command.prompt_id)`;
  return db.get(sql, sessionId, promptId) !== undefined;
}

/** The digest tells two commands of one turn apart. It is too short to give their words away. */
function identify({ sessionId, promptId, text }: ChatCommand): [string, string | null, string] {
  return [sessionId, promptId, shortId(text.split(/\s+/).slice(1).join(' '), 4)];
}
