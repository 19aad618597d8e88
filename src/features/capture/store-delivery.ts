import { rewriteWords } from '../../facts/events';
import { harvestEarlierReplies, harvestNotes } from '../../facts/notes/harvest';
import { concealEchoes } from '../../facts/privacy/storable';
import { hasChatCommands, isOnlyCommand } from '../../facts/tables/chat-commands';
import { type StoredTurn, storeTurn } from '../../facts/turns/store-turn';
import { fingerprint } from '../../lib/text/hash';
import { dateNewTurn } from '../../store/clock';
import type { Database } from '../../store/database';
import { saveSecretMarks } from '../../store/secrets';
import { closeSession, touchSession } from '../../store/sessions';
import { findTurnsWithSameText, latestTurnByAnyone } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { countAsSecondPrompt } from './store-entry';
import { type Delivery, deleteWaitingFiles, listWaitingFiles, readDelivery } from './waiting';

const FILES_PER_TRANSACTION = 50;

/** Stores what a hook delivered, unless another hook or the transcript already has. Call inside a write. */
export function storeDelivery(db: Database, given: Delivery): StoredTurn | undefined {
  saveSecretMarks(db, given.secretMarks ?? []);
  const delivery = rewriteWords(given, (text) => concealEchoes(db, text));
  const { sessionId, promptId, branch, speech } = delivery;
  const at = dateNewTurn(db, sessionId, delivery.at);
  touchSession(db, sessionId, at, branch);
  if (delivery.endsSession) closeSession(db, sessionId);
  if (delivery.isManualCompaction) countAsSecondPrompt(db, sessionId, branch);
  const author = speech?.kind === 'summary' ? 'summariser' : 'agent';
  const { notes = [], hasTranscript: willComeAgain } = delivery;
  harvestNotes(db, { notes, author, sessionId, promptId, at, branch, willComeAgain });
  if (!speech || isRedelivery(db, delivery, speech)) return undefined;
  // The agent's word on a /forge command says nothing about the work.
  if (speech.kind === 'reply' && isOnlyCommand(db, sessionId, promptId)) return undefined;
  const mayBeScript = delivery.isHeadless && !hasChatCommands(db, sessionId);
  const key = fingerprint([sessionId, delivery.at, speech.kind, speech.text].join('\n'));
  const stored = storeTurn(db, { key, sessionId, promptId, at, ...speech }, branch, mayBeScript);
  harvestEarlierReplies(db, stored?.earlier, branch);
  return stored;
}

function isRedelivery(db: Database, delivery: Delivery, speech: NonNullable<Delivery['speech']>): boolean {
  const { sessionId, promptId, at } = delivery;
  const sameText = findTurnsWithSameText(db, { sessionId, ...speech });
  if (sameText.length === 0) return false;
  // Of two turns with the same time, the kind that is named first counts as the later.
  const latest = latestTurnByAnyone(db, sessionId, [speech.kind, 'prompt', 'reply']);
  // If the prompt's row could not be read, the transcript has shown this reply under the id of the prompt before.
  if (speech.kind === 'reply' && sameText.some(({ key, sighted }) => sighted && key === latest?.key)) return true;
  // Without prompt ids, the same words count as new only once something else has been said in between.
  return sameText.some((turn) =>
    turn.promptId && promptId ? turn.promptId === promptId : turn.key === latest?.key || turn.at === at,
  );
}

/** Stores the queued deliveries, oldest first. Returns false if the deadline came first. */
export function storeWaitingDeliveries(project: Project, deadline = Number.POSITIVE_INFINITY): boolean {
  const files = listWaitingFiles(project);
  while (files.length > 0) {
    if (Date.now() > deadline) return false;
    const batch = files.splice(0, FILES_PER_TRANSACTION);
    project.db.write(() => {
      for (const delivery of batch.map(readDelivery)) if (delivery) storeDelivery(project.db, delivery);
    });
    deleteWaitingFiles(batch);
  }
  return true;
}
