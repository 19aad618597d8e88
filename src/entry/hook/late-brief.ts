// For a host with `deliversBriefLate`: one event or a transcript row makes the brief due, and a later hook prints it.
import { withStore } from '../../facts/open/store';
import { buildDelivery, captureDelivery, type SessionPayload } from '../../features/capture/capture';
import { countAsSecondPrompt } from '../../features/capture/store-entry';
import { captureAndQueueForModel } from '../../features/model/start-worker';
import { addNotices, type HookResult } from '../../hosts/hook-output';
import type { Host } from '../../hosts/host';
import { type OwedBrief, oweBrief, takeOwedBrief } from '../../store/owed-briefs';
import { latestTurn } from '../../store/turns';
import type { Place } from '../../workspace/locate';
import { handleCapture, handleRecall, PROMPT_LIMITS } from './events';

const EVENTS_THAT_CARRY_A_BRIEF = ['UserPromptSubmit', 'PostToolUse'];

/** The brief is built before the prompt is stored, so that it neither quotes the prompt nor doubles its reminders. */
export function handleCaptureWithLateBrief(
  host: Host,
  place: Place,
  payload: SessionPayload,
  event: string,
): HookResult {
  const silent = { ...payload, speech: undefined, notes: [] };
  const hasPrompt = payload.speech?.kind === 'prompt';
  const occasion = payload.inSubagent ? undefined : updateOwedBrief(place, silent, event, hasPrompt);
  const source = occasion === 'compaction' ? 'compact' : 'startup';
  const brief = occasion ? handleRecall(host, place, { ...silent, event: 'SessionStart', source }, event, 1) : {};
  const captured = handleCapture(host, place, payload, event);
  const context = [brief.context, captured.context].filter(Boolean).join('\n\n');
  return addNotices({ context, notice: brief.notice }, captured.notice);
}

/** A session that is resumed after a compaction gets that brief with its prompt, so it gets none at its start. */
export function handleRecallWithLateBrief(
  host: Host,
  place: Place,
  payload: SessionPayload,
  event: string,
  part: number,
): HookResult {
  if (part > 1 || payload.source !== 'resume') return handleRecall(host, place, payload, event, part);
  const captured = handleCapture(host, place, payload, event);
  if (endsWithSummary(place, payload.sessionId)) return captured;
  return addNotices(handleRecall(host, place, payload, event, part), captured.notice);
}

/** It looks at the turns and not at the owed brief, which a prompt's hook that runs at the same time may have taken. */
function endsWithSummary(place: Place, sessionId: string): boolean {
  try {
    return withStore(
      place,
      PROMPT_LIMITS.lockWaitMs,
      ({ db }) => latestTurn(db, sessionId, ['summary', 'reply'])?.kind === 'summary',
    );
  } catch {
    return false; // The capture has reported the store's failure.
  }
}

/** Reads the transcript for a compaction, saves what this event makes due, and returns the brief to print now. */
function updateOwedBrief(
  place: Place,
  payload: SessionPayload,
  event: string,
  hasPrompt: boolean,
): OwedBrief | undefined {
  const { sessionId, makesBriefDue } = payload;
  const canCarry = EVENTS_THAT_CARRY_A_BRIEF.includes(event);
  if (!canCarry && !makesBriefDue) return undefined;
  const delivery = buildDelivery(place, payload, false);
  let occasion: OwedBrief | undefined;
  try {
    withStore(place, PROMPT_LIMITS.lockWaitMs, (project) =>
      captureAndQueueForModel(project, () =>
        captureDelivery(project, payload, delivery, Date.now() + PROMPT_LIMITS.workMs, () => {
          if (makesBriefDue) oweBrief(project.db, sessionId, makesBriefDue);
          if (canCarry) occasion = takeOwedBrief(project.db, sessionId);
          // A prompt after a compaction shows that a headless run is a conversation, and the brief must know that.
          if (occasion === 'compaction' && hasPrompt) countAsSecondPrompt(project.db, sessionId, delivery.branch);
          return {};
        }),
      ),
    );
    return occasion;
  } catch {
    return undefined; // A brief that was due stays so, and the capture reports the store's failure.
  }
}
