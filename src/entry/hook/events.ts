import { PROMPT_REQUEST, SUMMARY_REQUEST } from '../../facts/notes/request';
import { withStore } from '../../facts/open/store';
import { countGuesses } from '../../facts/tables/facts';
import { buildDelivery, captureDelivery, respondToPrompt, type SessionPayload } from '../../features/capture/capture';
import { mayAskForNotes, takeRefusalNotice } from '../../features/capture/note-replies';
import { type Delivery, queueDelivery } from '../../features/capture/waiting';
import { findGuardQuestion } from '../../features/guard/guard';
import { captureAndQueueForModel } from '../../features/model/start-worker';
import type { Brief, Occasion } from '../../features/recall/brief/brief';
import { buildBrief, markBriefShown } from '../../features/recall/recall';
import { formatTeamNotice, takeInSharedFacts } from '../../features/sharing/take-in';
import { buildDistillNotice } from '../../features/skills/ready-notice';
import { hasAllRecallHooks } from '../../hosts/claude/recall-hooks';
import { canShowNotice, type HookResult } from '../../hosts/hook-output';
import { currentHost } from '../../hosts/host';
import type { HookPayload } from '../../hosts/payload';
import { formatCount } from '../../lib/text/display';
import { asFault } from '../../store/faults';
import { formatFaultNotice, isFirstReport, saveLastError, takeUnreportedError } from '../../workspace/health';
import type { Place } from '../../workspace/locate';
import { nameOf, type Project } from '../../workspace/open';
import { keepListed } from '../../workspace/projects';
import { readState, updateState } from '../../workspace/state';

// The user is waiting during a prompt, so it gives up sooner. What is left over is done by the next hook.
const PROMPT = { lockWaitMs: 400, workMs: 500 };
const OTHER = { lockWaitMs: 1500, workMs: 2500 };

/** Stores what the event carries. Never throws, and loses nothing that it can write anywhere. */
export function onCapture(place: Place, payload: SessionPayload, event: string): HookResult {
  const delivery = buildDelivery(place, payload, event === 'SessionEnd');
  const { lockWaitMs, workMs } = event === 'UserPromptSubmit' ? PROMPT : OTHER;
  try {
    return withStore(place, lockWaitMs, (project) =>
      captureAndQueueForModel(project, () =>
        captureDelivery(project, payload, delivery, Date.now() + workMs, (recorded) => {
          if (event === 'PreCompact') return { context: summaryRequest(project, payload) };
          const refusals =
            canShowNotice(event) && !payload.inSubagent ? takeRefusalNotice(project.db, payload.sessionId) : '';
          return withNotice(respondToPrompt(project, recorded, payload.isHeadless), refusals);
        }),
      ),
    );
  } catch (error) {
    // The prompt waits for the store and its notes wait in the transcript, so they are still worth asking for.
    const asks = payload.speech?.kind === 'prompt' && !payload.isHeadless && readState(place)?.notes !== false;
    return { context: asks ? PROMPT_REQUEST : undefined, notice: survive(place, delivery, event, error) };
  }
}

/** The summariser has the whole conversation in view, which is a second chance for notes that the agent missed. */
function summaryRequest(project: Project, { sessionId, inSubagent, isHeadless }: SessionPayload): string | undefined {
  const asks = currentHost() !== 'codex' && !inSubagent && mayAskForNotes(project, sessionId, isHeadless);
  return asks ? SUMMARY_REQUEST : undefined;
}

/** One part of the brief for a session or subagent that is starting. The first also tells the news. Never throws. */
export function onRecall(place: Place, payload: SessionPayload, event: string, part: number): HookResult {
  const { sessionId, source } = payload;
  const forSubagent = payload.inSubagent || event === 'SubagentStart';
  const occasion: Occasion = forSubagent ? 'subagent' : source === 'compact' ? 'compaction' : 'start';
  if (part > 1 && occasion !== 'compaction') return {};
  const delivery = buildDelivery(place, payload, false);
  const isLeading = part === 1 && !forSubagent;
  const compose = (project: Project) =>
    buildBrief(project, occasion, {
      sessionId,
      isFork: source === 'fork',
      asksForNotes: !forSubagent && mayAskForNotes(project, sessionId, payload.isHeadless),
      hasOneHook: part === 1 && occasion === 'compaction' && !hasAllRecallHooks(project),
    });
  let result: HookResult = {};
  try {
    return withStore(place, OTHER.lockWaitMs, (project) => {
      const { db } = project;
      // Outside the write lock, which the other parts' hooks are waiting for.
      const read = () => {
        const brief = db.read(() => compose(project));
        result = { context: brief.parts[part - 1], notice: isLeading ? restoredNotice(brief) : '' };
        return brief;
      };
      const deadline = Date.now() + OTHER.workMs;
      let news: string | undefined;
      try {
        news = forSubagent ? '' : formatTeamNotice(takeInSharedFacts(project, deadline));
        captureAndQueueForModel(project, () => captureDelivery(project, payload, delivery, deadline, () => ({})));
      } catch (error) {
        // A store that cannot be written can often still be read.
        read();
        throw error;
      }
      const brief = read();
      if (!isLeading) return withNotice(result, news);
      const refusals = db.write(() => {
        markBriefShown(project, sessionId, occasion, brief);
        return takeRefusalNotice(db, sessionId);
      });
      const reminders = occasion === 'start' ? buildDistillNotice(project) : '';
      return withNotice(result, news, reminders, checkState(project), guessesNotice(project), refusals);
    });
  } catch (error) {
    return withNotice(result, part === 1 ? survive(place, delivery, event, error) : '');
  }
}

/** Once, after an upgrade from format 1 or 2. */
function guessesNotice(project: Project): string | undefined {
  const count = readState(project)?.toldOfGuesses ? 0 : countGuesses(project.db);
  if (count === 0) return undefined;
  updateState(project, { toldOfGuesses: true });
  return `Forge no longer gives the agent ${formatCount(count, 'fact')} that an earlier version only guessed. \`forge list\` marks each guess, \`forge approve <id>\` confirms one, and after \`forge init\`, /forge review goes through them all.`;
}

/** Asks the user about a tool call that goes against their own words. Never throws. */
export function onGuard(place: Place, payload: HookPayload): HookResult {
  try {
    return { question: withStore(place, PROMPT.lockWaitMs, (project) => findGuardQuestion(project, payload)) };
  } catch {
    return {}; // The capture hooks report a broken store.
  }
}

/** Keeps the delivery, records the fault, and returns what the user should be told now. */
function survive(place: Place, delivery: Delivery, event: string, error: unknown): string | undefined {
  const fault = asFault(error);
  const hasNews = delivery.speech || delivery.endsSession;
  const kept = !hasNews || queueDelivery(place, delivery);
  // A lock passes by itself and costs nothing, so it is only worth a word when a session starts under it.
  const isHarmless = fault.kind === 'locked' && kept && event !== 'SessionStart';
  const canTell = !isHarmless && canShowNotice(event) && event !== 'SubagentStart';
  saveLastError(place, fault, delivery.at, isHarmless || canTell);
  return canTell && isFirstReport(place, delivery.sessionId, fault) ? formatFaultNotice(fault, kept) : undefined;
}

function checkState(project: Project): string | undefined {
  keepListed(project);
  if (!readState(project)) updateState(project, { name: nameOf(project) });
  return takeUnreportedError(project);
}

export function withNotice(result: HookResult, ...notices: (string | undefined)[]): HookResult {
  return { ...result, notice: [result.notice, ...notices].filter(Boolean).join(' ') };
}

function restoredNotice({ text, shown, quoteCount, leftOut }: Brief): string {
  if (!/^## /m.test(text)) return '';
  const parts = [shown.length && formatCount(shown.length, 'fact'), quoteCount && formatCount(quoteCount, 'prompt')];
  const restored = parts.filter(Boolean).join(' and ') || 'where the work stood';
  return `Forge restored ${restored}${leftOut ? ` (${leftOut} more did not fit)` : ''}.`;
}
