import { recordCommand } from '../../facts/findings/commands';
import { CUT_MARK, cutToLimit, MAX_TURN_CHARACTERS, redactAndCut } from '../../facts/privacy/storable';
import type { StoredTurn } from '../../facts/turns/store-turn';
import type { HookResult } from '../../hosts/hook-output';
import type { HookPayload } from '../../hosts/payload';
import { makeMarks } from '../../lib/secrets/echoes';
import { separateSecrets } from '../../lib/secrets/redact';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import {
  closeIdleSessions,
  closeSession,
  latestOpenSession,
  listSessionsWithPrompts,
  SESSION_GAP_MS,
  sessionById,
  setParentIfUnknown,
} from '../../store/sessions';
import { latestTurn } from '../../store/turns';
import { branchAt, findRepository, type Place } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { takeReminders } from '../recall/reminders/remind';
import { catchUpOnTranscript, checkUnansweredPrompts } from './catch-up';
import type { NameProgram } from './change-notices';
import { inheritDisabledTimes } from './disabled';
import { requestNotes, takeNoteReceipts } from './note-messages';
import { followRenamedBranches } from './renamed-branches';
import { storeDelivery, storeWaitingDeliveries } from './store-delivery';
import { countAsSecondPrompt } from './store-entry';
import { reportIfUnknownEvent } from './unknown-input';
import { type Delivery, queueDelivery } from './waiting';

const PARENT_CANDIDATES = 200;
const SAME_REPLY_MS = 60_000;

export type SessionPayload = HookPayload & { sessionId: string };

export function buildDelivery(place: Place, payload: SessionPayload, endsSession: boolean): Delivery {
  const { sessionId, promptId, speech, cwd } = payload;
  const separated = separateSecrets(speech?.text ?? '');
  return {
    sessionId,
    promptId,
    at: new Date().toISOString(),
    branch: branchAt(cwd ?? place.checkout),
    speech: speech && { kind: speech.kind, text: cutToLimit(separated.text) },
    notes: payload.notes.map((note) => ({ ...note, text: redactAndCut(note.text) })),
    secretMarks: makeMarks(separated),
    endsSession,
    hasTranscript: payload.transcript !== undefined,
    isHeadless: payload.isHeadless,
    isManualCompaction: payload.isManualCompaction,
  };
}

/**
 * Stores the waiting deliveries, what is new in the transcript, and then this delivery. `then` runs in the last write.
 */
export function captureDelivery(
  project: Project,
  payload: SessionPayload,
  delivery: Delivery,
  deadline: number,
  then: (stored: StoredTurn | undefined) => HookResult,
): HookResult {
  reportIfUnknownEvent(project, payload);
  // If the queue could not be emptied in time, this turn joins it, so that turns stay in order.
  if (!storeWaitingDeliveries(project, deadline) && delivery.speech && queueDelivery(project, delivery)) return {};
  const checkout = findRepository(payload.cwd ?? project.checkout)?.checkout ?? project.checkout;
  const { sessionId, promptId, source, event, inSubagent, finishedCommand } = payload;
  const branchBefore = sessionById(project.db, sessionId)?.branch;
  if (event === 'SessionStart' || branchBefore !== delivery.branch)
    followRenamedBranches(project, source === 'startup');
  if (source === 'fork') inheritDisabledTimes(sessionId);
  if (event === 'SessionStart' || delivery.speech?.kind === 'prompt') checkUnansweredPrompts(project, sessionId);
  // By the end of a compaction or a session, every prompt that was sent has its row.
  const runningPromptId = (source === 'compact' && !inSubagent) || delivery.endsSession ? null : promptId;
  return catchUpOnTranscript(
    project,
    delivery,
    { file: payload.transcript, checkout, deadline, runningPromptId },
    () => {
      if (source === 'fork') linkForkToParent(project, payload, delivery.at);
      // The brief is built before the next prompt, and is all that is left of a headless run's first.
      if (source === 'resume' && latestTurn(project.db, sessionId, ['summary']))
        countAsSecondPrompt(project.db, sessionId, delivery.branch);
      closeIdleSessions(project.db, new Date(Date.parse(delivery.at) - SESSION_GAP_MS).toISOString());
      if (finishedCommand) recordCommand(project.db, { ...finishedCommand, sessionId, promptId, at: delivery.at });
      return then(storeDelivery(project.db, delivery));
    },
  );
}

/** A fork has no transcript until its first prompt. Until then its parent is known by the time of the last reply. */
function linkForkToParent({ db }: Project, { sessionId, secondsSinceReply }: SessionPayload, now: string): void {
  const repliedAt = Date.parse(now) - (secondsSinceReply ?? 0) * 1000;
  const [nearest] = listSessionsWithPrompts(db, PARENT_CANDIDATES)
    .filter(({ id }) => id !== sessionId)
    .map(({ id, lastAt }) => ({
      id,
      gap: Math.abs(Date.parse(latestTurn(db, id, ['reply'])?.at ?? lastAt) - repliedAt),
    }))
    .sort((a, b) => a.gap - b.gap);
  if (nearest && (secondsSinceReply === undefined || nearest.gap < SAME_REPLY_MS))
    setParentIfUnknown(db, sessionId, nearest.id);
}

/** Builds the context for the model and the notices for the user that answer a stored prompt. */
export function respondToPrompt(
  project: Project,
  stored: StoredTurn | undefined,
  isHeadless: boolean,
  nameProgram: NameProgram,
): HookResult {
  const { db } = project;
  if (stored?.turn.kind !== 'prompt' || !stored.turn.sessionId || stored.isScripted) return {};
  const notices = stored.toApprove.slice(0, 1).map((fact) => formatApprovalHint(fact, nameProgram()));
  if (!stored.extraction) notices.push('Forge kept this prompt, but could not take facts from it. Run `forge doctor`.');
  if (stored.turn.text.includes(`\n${CUT_MARK}\n`)) {
    notices.push(`Forge kept only ${MAX_TURN_CHARACTERS.toLocaleString('en')} characters of this prompt.`);
  }
  const { sessionId } = stored.turn;
  const context = [
    takeNoteReceipts(db, sessionId),
    takeReminders(db, sessionId, stored),
    requestNotes(project, stored.turn, isHeadless),
  ];
  return { context: context.filter(Boolean).join('\n'), notice: notices.join(' ') };
}

function formatApprovalHint({ id, text }: { id: string; text: string }, program: string): string {
  return `Forge: to mark "${shorten(toOneLine(text), 80)}" as decided, run \`${program} approve ${id}\`.`;
}

/** Closes the session that was last active, and returns its id. */
export function endLatestSession({ db }: Project): string | undefined {
  return db.write(() => {
    const id = latestOpenSession(db)?.id;
    if (id) closeSession(db, id);
    return id;
  });
}
