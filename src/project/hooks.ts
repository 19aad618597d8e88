import type { Brief, Occasion } from '../brief/brief';
import { canShowNotice, type HookResult } from '../claude/hook-output';
import type { HookPayload } from '../claude/payload';
import { asFault } from '../store/faults';
import { counted } from '../text/display';
import { capture, deliveryOf, respond, type SessionPayload } from './capture';
import { distillNotice } from './distill/notice';
import { guardQuestion } from './guard';
import { faultNotice, isFirstReport, recordError, untoldError } from './health';
import type { Place } from './locate';
import { feedingModel } from './model/launch';
import { nameOf, type Project, withStore } from './open';
import { keepListed } from './projects';
import { briefFor, noteShown } from './recall';
import { readState, updateState } from './state';
import { takeInShared, teamNotice } from './team/take-in';
import { type Delivery, keepForLater } from './waiting';

// The user is waiting during a prompt, so it gives up sooner. What is left over is done by the next hook.
const PROMPT = { lockWaitMs: 400, workMs: 500 };
const OTHER = { lockWaitMs: 1500, workMs: 2500 };

/** Stores what the event carries. Never throws, and loses nothing that it can write anywhere. */
export function onCapture(place: Place, payload: SessionPayload, event: string): HookResult {
  const delivery = deliveryOf(place, payload, event === 'SessionEnd');
  const { lockWaitMs, workMs } = event === 'UserPromptSubmit' ? PROMPT : OTHER;
  try {
    return withStore(place, lockWaitMs, (project) =>
      feedingModel(project, () =>
        capture(project, payload, delivery, Date.now() + workMs, (recorded) => respond(project, recorded)),
      ),
    );
  } catch (error) {
    return { notice: survive(place, delivery, event, error) };
  }
}

/** The brief for a session or subagent that is starting. Never throws. */
export function onRecall(place: Place, payload: SessionPayload, event: string): HookResult {
  const delivery = deliveryOf(place, payload, false);
  const forSubagent = payload.inSubagent || event === 'SubagentStart';
  const occasion: Occasion = forSubagent ? 'subagent' : payload.source === 'compact' ? 'compaction' : 'start';
  const resultOf = (brief: Brief) => ({ context: brief.text, notice: forSubagent ? '' : restoredNotice(brief) });
  const compose = (project: Project) => briefFor(project, occasion, payload.sessionId, payload.source === 'fork');
  let fallback: HookResult = {};
  try {
    return withStore(place, OTHER.lockWaitMs, (project) => {
      const read = () => project.db.read(() => resultOf(compose(project)));
      try {
        const deadline = Date.now() + OTHER.workMs;
        const news = forSubagent ? '' : teamNotice(takeInShared(project, deadline));
        const result = feedingModel(project, () =>
          capture(project, payload, delivery, deadline, () => {
            const brief = compose(project);
            if (!forSubagent) noteShown(project, payload.sessionId, occasion, brief);
            return resultOf(brief);
          }),
        );
        fallback = result;
        if (forSubagent) return result;
        return withNotice(result, news, occasion === 'start' ? distillNotice(project) : '', checkState(project));
      } catch (error) {
        // A store that cannot be written can often still be read.
        if (!fallback.context) fallback = read();
        throw error;
      }
    });
  } catch (error) {
    return withNotice(fallback, survive(place, delivery, event, error));
  }
}

/** Asks the user about a tool call that goes against their own words. Never throws. */
export function onGuard(place: Place, payload: HookPayload): HookResult {
  try {
    return { question: withStore(place, PROMPT.lockWaitMs, (project) => guardQuestion(project, payload)) };
  } catch {
    return {}; // The capture hooks report a broken store.
  }
}

/** Keeps the delivery, records the fault, and returns what the user should be told now. */
function survive(place: Place, delivery: Delivery, event: string, error: unknown): string | undefined {
  const fault = asFault(error);
  const hasNews = delivery.speech || delivery.endsSession;
  const kept = !hasNews || keepForLater(place, delivery);
  // A lock passes by itself and costs nothing, so it is only worth a word when a session starts under it.
  const isHarmless = fault.kind === 'locked' && kept && event !== 'SessionStart';
  const canTell = !isHarmless && canShowNotice(event) && event !== 'SubagentStart';
  recordError(place, fault, delivery.at, isHarmless || canTell);
  return canTell && isFirstReport(place, delivery.sessionId, fault) ? faultNotice(fault, kept) : undefined;
}

function checkState(project: Project): string | undefined {
  keepListed(project);
  if (!readState(project)) updateState(project, { name: nameOf(project) });
  return untoldError(project);
}

export function withNotice(result: HookResult, ...notices: (string | undefined)[]): HookResult {
  return { ...result, notice: [result.notice, ...notices].filter(Boolean).join(' ') };
}

function restoredNotice({ text, shown, quoteCount, leftOut }: Brief): string {
  if (!text) return '';
  const parts = [shown.length && counted(shown.length, 'fact'), quoteCount && counted(quoteCount, 'quote')];
  const restored = parts.filter(Boolean).join(' and ') || 'where the work stood';
  return `Forge restored ${restored}${leftOut ? ` (${leftOut} more did not fit)` : ''}.`;
}
