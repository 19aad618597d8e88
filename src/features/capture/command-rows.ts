// What a transcript's copy of a `/forge` command means. Only the prompt hook carries a command out.
import { type ChatCommand, changeOfCommand, saveChatCommand } from '../../facts/tables/chat-commands';
import { eventsOfChange } from '../../facts/tables/events';
import { withdrawTurn } from '../../facts/turns/authorship';
import type { Database } from '../../store/database';

/** Takes back what the command did if its row shows that a program sent it. Call inside a write. */
export function storeCommandRow(db: Database, command: ChatCommand, isByMachine: boolean, at: string): void {
  if (command.promptId) saveChatCommand(db, command, null);
  const change = isByMachine && changeOfCommand(db, command);
  if (change && eventsOfChange(db, change).length > 0) withdrawTurn(db, change, 'machine', at);
}
