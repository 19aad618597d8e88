import { canShowNotice } from '../../hosts/hook-output';
import { asFault } from '../../store/faults';
import { formatFaultNotice, isFirstReport, saveLastError } from '../../workspace/error-notices';
import type { Place } from '../../workspace/locate';
import { type Delivery, queueDelivery } from './waiting';

/** For a hook that could not write to the store. Returns what the user should be told now, if anything. */
export function queueTurnAndReportError(
  place: Place,
  delivery: Delivery,
  event: string,
  error: unknown,
): string | undefined {
  const fault = asFault(error);
  const hasContent = delivery.speech || delivery.endsSession;
  const isKept = !hasContent || queueDelivery(place, delivery);
  // A lock clears by itself and loses nothing, so it is reported only when a session starts under it.
  const isHarmless = fault.kind === 'locked' && isKept && event !== 'SessionStart';
  const canTell = !isHarmless && canShowNotice(event) && event !== 'SubagentStart';
  saveLastError(place, fault, delivery.at, isHarmless || canTell);
  return canTell && isFirstReport(place, delivery.sessionId, fault, isKept)
    ? formatFaultNotice(fault, isKept)
    : undefined;
}
