// Keeps track of a `/forge` command, so that it acts once and its change is known as the session's.
import { attributeChanges } from '../../facts/ids';
import { concealSecrets } from '../../facts/privacy/storable';
import { saveChatCommand } from '../../facts/tables/chat-commands';
import type { Project } from '../../workspace/open';
import { buildDelivery, captureDelivery, type SessionPayload } from '../capture/capture';
import { countAsSecondPrompt } from '../capture/store-entry';

const CATCH_UP_MS = 1000;

/**
 * Stores what the session said before the command, which may be about that. The command itself is not a turn.
 * Returns false if another hook has had it, or the transcript already shows it.
 */
export function receiveCommand(project: Project, payload: SessionPayload, prompt: string): boolean {
  const { db } = project;
  const { sessionId, promptId } = payload;
  const delivery = buildDelivery(project, { ...payload, speech: undefined }, false);
  captureDelivery(project, payload, delivery, Date.now() + CATCH_UP_MS, () => ({}));
  return db.write(() => {
    countAsSecondPrompt(db, sessionId, delivery.branch);
    const command = { sessionId, promptId, text: concealSecrets(db, prompt) };
    return saveChatCommand(db, command, attributeChanges({ sessionId, promptId }));
  });
}
