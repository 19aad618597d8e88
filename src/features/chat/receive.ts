// Keeps track of a `/forge` command, so that it acts once and its change is known as the session's.
import { FILE_CHANGE } from '../../facts/events';
import { concealSecrets } from '../../facts/privacy/storable';
import { type ChatCommand, saveChatCommand, saveCommandChange } from '../../facts/tables/chat-commands';
import { recentEvents } from '../../facts/tables/events';
import type { Database } from '../../store/database';
import { turnByKey } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { buildDelivery, captureDelivery, type SessionPayload } from '../capture/capture';
import { countAsSecondPrompt } from '../capture/store-entry';

const CATCH_UP_MS = 1000;

export interface Received {
  command: ChatCommand;
  /** False if another hook has had it, or the transcript already shows it. */
  isNew: boolean;
  /** The log's last change before the command. */
  lastChange: string | undefined;
}

/** Stores what the session said before the command, which may be about that. The command itself is not a turn. */
export function receiveCommand(project: Project, payload: SessionPayload, prompt: string): Received {
  const { db } = project;
  const { sessionId, promptId } = payload;
  const delivery = buildDelivery(project, { ...payload, speech: undefined }, false);
  captureDelivery(project, payload, delivery, Date.now() + CATCH_UP_MS, () => ({}));
  return db.write(() => {
    countAsSecondPrompt(db, sessionId, delivery.branch);
    const command = { sessionId, promptId, text: concealSecrets(db, prompt) };
    return { command, isNew: saveChatCommand(db, command), lastChange: recentEvents(db, 1)[0]?.change };
  });
}

/** Call once the command has run. */
export function linkChangeToCommand(db: Database, { command, lastChange }: Received): void {
  db.write(() => {
    const [latest] = recentEvents(db, 1);
    if (!latest || latest.change === lastChange) return;
    const isByCommand = !latest.change.startsWith(FILE_CHANGE) && !turnByKey(db, latest.turn ?? latest.change);
    if (isByCommand) saveCommandChange(db, command, latest.change);
  });
}
