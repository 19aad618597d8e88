// What the hooks of a launched agent add to their usual work. No other session's hooks run this.
import { withStore } from '../../facts/open/store';
import { storeTurn } from '../../facts/turns/store-turn';
import { MESSAGE_TAG } from '../../hosts/authorship';
import type { HookPayload } from '../../hosts/payload';
import { fingerprint } from '../../lib/text/hash';
import { dateNewTurn } from '../../store/clock';
import { touchSession } from '../../store/sessions';
import { describeHandoff } from '../../store/turn';
import { branchAt, type Place } from '../../workspace/locate';
import { type Handoff, isHandoffId, type LastHook, readRecord, setMark, writeRecord } from './records';

const LOCK_WAIT_MS = 1500;

/** Saves that the agent's hooks run, whether it is at work, and which messages it has taken. It never throws. */
export function observeHook(id: string, place: Place, payload: HookPayload, event: string, json: string): void {
  try {
    const handoff = isHandoffId(id) ? readRecord(id, 'handoff') : undefined;
    if (handoff?.root !== place.root) return;
    const last = readRecord(id, 'hook');
    const { sessionId, isHeadless, inSubagent } = payload;
    const known = last?.sessionIds ?? [];
    const taken = event === 'UserPromptSubmit' && !inSubagent ? findMessageIds(id, json) : [];
    // A client that the agent runs as a command inherits its environment.
    const mayBeNested = last !== undefined && (isHeadless || last.activity === 'working') && taken.length === 0;
    if (!sessionId || (mayBeNested && !known.includes(sessionId))) return;
    const activity = (inSubagent ? undefined : readActivity(event, payload)) ?? last?.activity ?? 'working';
    const sessionIds = [...known.filter((other) => other !== sessionId), sessionId];
    writeRecord(id, 'hook', { at: new Date().toISOString(), sessionIds, activity });
    for (const messageId of taken) setMark(id, `seen-${messageId}`);
    if (taken.length > 0) logHandoff(place, handoff, sessionId);
  } catch {
    // The hand-off then says that no hook was seen.
  }
}

function findMessageIds(id: string, json: string): string[] {
  const named = [...json.matchAll(new RegExp(`${MESSAGE_TAG} id=(\\w+)`, 'g'))].map(([, messageId = '']) => messageId);
  return named.filter((messageId) => readRecord(id, `message-${messageId}`));
}

function readActivity(event: string, { source }: HookPayload): LastHook['activity'] | undefined {
  if (event === 'SessionEnd') return 'ended';
  if (event === 'UserPromptSubmit') return 'working';
  // A compaction can come in the middle of a turn.
  return event === 'Stop' || (event === 'SessionStart' && source !== 'compact') ? 'idle' : undefined;
}

/** The message is no prompt, so this turn is what ties the agent's reports to the task. */
function logHandoff(place: Place, { id, taskId }: Handoff, sessionId: string): void {
  withStore(place, LOCK_WAIT_MS, ({ db }) =>
    db.write(() => {
      const [at, branch] = [dateNewTurn(db, sessionId, new Date().toISOString()), branchAt(place.checkout)];
      touchSession(db, sessionId, at, branch);
      const key = fingerprint(`handoff ${id} ${sessionId}`);
      storeTurn(db, { key, sessionId, promptId: null, at, kind: 'handoff', text: describeHandoff(taskId) }, branch);
    }),
  );
}
