// Each handler opens the store and calls the features in order. None of them throws.
import { PROMPT_REQUEST, SUMMARY_REQUEST } from '../../facts/notes/request';
import { withStore, withStoreLeftOpen } from '../../facts/open/store';
import { buildDelivery, captureDelivery, respondToPrompt, type SessionPayload } from '../../features/capture/capture';
import { takeChangeNotice } from '../../features/capture/change-notices';
import { queueTurnAndReportError } from '../../features/capture/hook-failure';
import { mayAskForNotes, takeRefusalNotice } from '../../features/capture/note-messages';
import { findGuardQuestion } from '../../features/guard/guard';
import { readInstructionFiles } from '../../features/instructions/files';
import { takeNewConflictNotice, takeStartConflictNotice } from '../../features/instructions/notices';
import { captureAndQueueForModel } from '../../features/model/start-worker';
import type { Occasion } from '../../features/recall/brief/brief';
import { buildBrief, markBriefShown } from '../../features/recall/recall';
import { formatRestoredNotice, takeGuessesNotice } from '../../features/recall/start-notices';
import { formatTeamNotice, takeInSharedFacts } from '../../features/sharing/take-in';
import { buildDistillNotice } from '../../features/skills/ready-notice';
import { addNotices, canShowNotice, type HookResult } from '../../hosts/hook-output';
import type { Host } from '../../hosts/host';
import type { HookPayload } from '../../hosts/payload';
import { takeUnreportedError } from '../../workspace/error-notices';
import type { Place } from '../../workspace/locate';
import { nameOf, type Project } from '../../workspace/open';
import { keepListed } from '../../workspace/projects';
import { readState, updateState } from '../../workspace/state';

// The user waits for a prompt's hook, so its limits are lower. The next hook does the work that is left over.
export const PROMPT_LIMITS = { lockWaitMs: 400, workMs: 500 };
const DEFAULT_LIMITS = { lockWaitMs: 1500, workMs: 2500 };

/** Stores what the event carries. If the store cannot be written, the turn is queued in a file. */
export function handleCapture(host: Host, place: Place, payload: SessionPayload, event: string): HookResult {
  const { sessionId, inSubagent, isHeadless } = payload;
  const delivery = buildDelivery(place, payload, event === 'SessionEnd');
  const { lockWaitMs, workMs } = event === 'UserPromptSubmit' ? PROMPT_LIMITS : DEFAULT_LIMITS;
  // The Stop that follows a prompt does its checkpoint, when the user is no longer waiting.
  const useStore = event === 'UserPromptSubmit' ? withStoreLeftOpen : withStore;
  try {
    return useStore(place, lockWaitMs, (project) => {
      const result = captureAndQueueForModel(project, () =>
        captureDelivery(project, payload, delivery, Date.now() + workMs, (recorded) => {
          if (event === 'PreCompact') {
            const mayAsk = host.canInstructSummariser && !inSubagent && mayAskForNotes(project, sessionId, isHeadless);
            return { context: mayAsk ? SUMMARY_REQUEST : undefined };
          }
          const news = canShowNotice(event) && !inSubagent ? takeNews(host, project, sessionId) : [];
          const { context, notice } = respondToPrompt(project, recorded, isHeadless, () => nameProgram(host, project));
          return addNotices({ context }, ...news, notice);
        }),
      );
      const tellsUser = canShowNotice(event) && !inSubagent && !host.showsNoNotices;
      return addNotices(result, tellsUser ? takeNewConflictNotice(project, [host], payload) : '');
    });
  } catch (error) {
    // The prompt is queued, and the notes will be read from the transcript later, so they are still worth asking for.
    const mayAsk = payload.speech?.kind === 'prompt' && !isHeadless && readState(place)?.notes !== false;
    return {
      context: mayAsk ? PROMPT_REQUEST : undefined,
      notice: queueTurnAndReportError(place, delivery, event, error),
    };
  }
}

/** One part of the brief for a session or subagent that is starting. The first part also carries the notices. */
export function handleRecall(
  host: Host,
  place: Place,
  payload: SessionPayload,
  event: string,
  part: number,
): HookResult {
  const { sessionId, source } = payload;
  const forSubagent = payload.inSubagent || event === 'SubagentStart';
  const isCompacted = source === 'compact' || payload.resumesAfterCompaction;
  const occasion: Occasion = forSubagent ? 'subagent' : isCompacted ? 'compaction' : 'start';
  if (part > 1 && occasion !== 'compaction') return {};
  const delivery = buildDelivery(place, payload, false);
  const tellsUser = part === 1 && !forSubagent;
  const instructions = readInstructionFiles([host], place, { ...payload, inSubagent: forSubagent });
  const composeBrief = (project: Project) =>
    buildBrief(project, occasion, {
      sessionId,
      cwd: payload.cwd,
      instructions,
      isNew: source === 'startup',
      isFork: source === 'fork',
      asksForNotes: !forSubagent && mayAskForNotes(project, sessionId, payload.isHeadless),
      hasOneHook: part === 1 && occasion === 'compaction' && !host.hasAllRecallHooks(project),
      partLimit: host.outputLimit?.(event),
      maxBytes: host.outputBytes,
    });
  let result: HookResult = {};
  try {
    return withStore(place, DEFAULT_LIMITS.lockWaitMs, (project) => {
      const { db } = project;
      // Outside the write lock, which the other parts' hooks are waiting for.
      const readBrief = () => {
        const brief = db.read(() => composeBrief(project));
        result = { context: brief.parts[part - 1], notice: tellsUser ? formatRestoredNotice(brief) : '' };
        return brief;
      };
      const deadline = Date.now() + DEFAULT_LIMITS.workMs;
      let teamNotice: string | undefined;
      try {
        teamNotice = forSubagent ? '' : formatTeamNotice(takeInSharedFacts(project, deadline));
        captureAndQueueForModel(project, () => captureDelivery(project, payload, delivery, deadline, () => ({})));
      } catch (error) {
        // A store that cannot be written can often still be read.
        readBrief();
        throw error;
      }
      const brief = readBrief();
      if (!tellsUser) return addNotices(result, teamNotice);
      const news = db.write(() => {
        // Giving a compaction's brief again does not count as another compaction.
        markBriefShown(project, sessionId, payload.resumesAfterCompaction ? 'start' : occasion, brief);
        return takeNews(host, project, sessionId);
      });
      const distillNotice = occasion === 'start' ? buildDistillNotice(project) : '';
      restoreProjectFiles(project);
      if (host.showsNoNotices) return result;
      const notices = [teamNotice, distillNotice, takeUnreportedError(project), takeGuessesNotice(project), ...news];
      return addNotices(result, ...notices, takeStartConflictNotice(project, instructions, payload.isHeadless));
    });
  } catch (error) {
    return addNotices(result, part === 1 ? queueTurnAndReportError(place, delivery, event, error) : '');
  }
}

/** The changes and the refused notes that the user has not heard of. Call inside a write. */
function takeNews(host: Host, project: Project, sessionId: string): (string | undefined)[] {
  const changes = takeChangeNotice(project.db, sessionId, () => nameProgram(host, project));
  return [changes, takeRefusalNotice(project.db, sessionId)];
}

function nameProgram(host: Host, place: Place): string {
  return host.chat?.isOffered(place) ? '/forge' : 'forge';
}

/** Asks the user about a tool call that goes against their own words. */
export function handleGuard(place: Place, payload: HookPayload): HookResult {
  try {
    return { question: withStore(place, PROMPT_LIMITS.lockWaitMs, (project) => findGuardQuestion(project, payload)) };
  } catch {
    return {}; // The capture hooks report a broken store.
  }
}

/** Puts back the project's entry in the user's list, and state.json, if either is missing. */
function restoreProjectFiles(project: Project): void {
  keepListed(project);
  if (!readState(project)) updateState(project, { name: nameOf(project) });
}
