import type { HookResult } from '../claude/hook-output';
import type { HookPayload } from '../claude/payload';
import { closeIdleSessions, closeSession, latestOpenSession } from '../store/sessions';
import { oneLine, shorten } from '../text/display';
import { separateSecrets } from '../text/redact';
import { makeMarks } from '../text/secrets/echoes';
import { catchUp } from './catch-up';
import { deliver, takeInWaiting } from './intake';
import { branchAt, findRepository, type Place } from './locate';
import { answerNotes, requestNotes } from './notes/answer';
import type { Project } from './open';
import { CUT_MARK, cutToLimit, MAX_TURN_CHARACTERS, type Recorded, storable } from './record';
import { remind } from './remind';
import { type Delivery, keepForLater } from './waiting';

export const SESSION_GAP_MS = 60 * 60 * 1000;

export type SessionPayload = HookPayload & { sessionId: string };

export function deliveryOf(place: Place, payload: SessionPayload, endsSession: boolean): Delivery {
  const { sessionId, promptId, speech, cwd } = payload;
  const separated = separateSecrets(speech?.text ?? '');
  return {
    sessionId,
    promptId,
    at: new Date().toISOString(),
    branch: branchAt(cwd ?? place.checkout),
    speech: speech && { kind: speech.kind, text: cutToLimit(separated.text) },
    notes: payload.notes.map((note) => ({ ...note, text: storable(note.text) })),
    secretMarks: makeMarks(separated),
    endsSession,
  };
}

/** Stores one hook's delivery after everything that came before it, and runs `then` in the same write. */
export function capture(
  project: Project,
  payload: SessionPayload,
  delivery: Delivery,
  deadline: number,
  then: (recorded: Recorded | undefined) => HookResult,
): HookResult {
  // Out of time with a long queue: joining it keeps the turns in order.
  if (!takeInWaiting(project, deadline) && delivery.speech && keepForLater(project, delivery)) return {};
  const checkout = findRepository(payload.cwd ?? project.checkout)?.checkout ?? project.checkout;
  return catchUp(project, delivery, { path: payload.transcriptPath, checkout, deadline }, () => {
    closeIdleSessions(project.db, new Date(Date.parse(delivery.at) - SESSION_GAP_MS).toISOString());
    return then(deliver(project.db, delivery));
  });
}

/** What the model and the user should hear about a prompt. */
export function respond(project: Project, recorded: Recorded | undefined, isHeadless: boolean): HookResult {
  const { db } = project;
  if (recorded?.turn.kind !== 'prompt' || !recorded.turn.sessionId) return {};
  const notices = recorded.toApprove.map(approvalSuggestion).slice(0, 1);
  if (!recorded.extraction)
    notices.push('Forge kept this prompt, but could not take facts from it. Run `forge doctor`.');
  if (recorded.turn.text.includes(`\n${CUT_MARK}\n`)) {
    notices.push(`Forge kept only ${MAX_TURN_CHARACTERS.toLocaleString('en')} characters of this prompt.`);
  }
  const { sessionId } = recorded.turn;
  const context = [
    answerNotes(db, sessionId),
    remind(db, sessionId, recorded),
    requestNotes(project, recorded.turn, isHeadless),
  ];
  return { context: context.filter(Boolean).join('\n'), notice: notices.join(' ') };
}

function approvalSuggestion({ id, text }: { id: string; text: string }): string {
  return `Forge: to mark "${shorten(oneLine(text), 80)}" as decided, run \`forge approve ${id}\`.`;
}

/** Closes the session that was last active, and returns its id. */
export function endLatestSession({ db }: Project): string | undefined {
  return db.write(() => {
    const id = latestOpenSession(db)?.id;
    if (id) closeSession(db, id);
    return id;
  });
}
