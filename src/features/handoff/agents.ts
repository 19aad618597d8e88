// Lists the agents, sends one a message, and stops one.
import { stampChange } from '../../facts/ids';
import { findLaunch } from '../../hosts/setups';
import { Refusal } from '../../lib/errors';
import { DAY_MS } from '../../lib/text/display';
import { fingerprint, shortId } from '../../lib/text/hash';
import { listSessionsSince, SESSION_GAP_MS } from '../../store/sessions';
import type { Project } from '../../workspace/open';
import { withHandoffLock } from './lock';
import { validateMessage, wrapMessage } from './message';
import { requireTmux } from './programs';
import { hasMark, listHandoffs, listWaitingMessages, readRecord, setMark, writeRecord } from './records';
import {
  type AgentStatus,
  CONFIRMATION_MS,
  type MessageStatus,
  makePaneFinder,
  readMessageStatus,
  readStatus,
  requireHandoff,
  waitUntil,
} from './status';
import { nameInTmux } from './tmux';

const MAX_WAITING_MESSAGES = 20;
const LISTED_DAYS = 7;
const STOP_MS = 6000;

/** A session that Forge did not launch. */
export interface LiveSession extends Pick<AgentStatus, 'id' | 'hookObserved' | 'lastActivityAt'> {
  kind: 'session';
  branch: string | null;
}

/** Newest first. An agent that was stopped, or that ended long ago, is listed only with `all`. */
export function listAgents(project: Project, all = false): (AgentStatus | LiveSession)[] {
  const findPane = makePaneFinder(project);
  const handoffs = listHandoffs().filter(({ root }) => root === project.root);
  const theirSessions = handoffs.flatMap(({ id }) => readRecord(id, 'hook')?.sessionIds ?? []);
  const since = new Date(Date.now() - SESSION_GAP_MS).toISOString();
  const sessions = (['hooks', 'mcp'] as const).flatMap((route) =>
    listSessionsSince(project.db, since, route)
      .filter(({ id, endReason }) => endReason === null && !theirSessions.includes(id))
      .map(({ id, branch, lastAt }): LiveSession => {
        return { id, kind: 'session', branch, lastActivityAt: lastAt, hookObserved: route === 'hooks' };
      }),
  );
  const launched = handoffs.map((handoff) => readStatus(handoff, findPane));
  const isCurrent = ({ running, stage, lastActivityAt }: AgentStatus) =>
    running || (stage !== 'stopped' && Date.now() - Date.parse(lastActivityAt) < LISTED_DAYS * DAY_MS);
  return [...launched.filter((agent) => all || isCurrent(agent)), ...sessions];
}

/** A message that is still waiting at the timeout is typed when the agent is ready. Sending it again adds no second one. */
export async function sendMessage(
  project: Project,
  given: string,
  text: string,
  timeoutSeconds: number,
): Promise<MessageStatus & Pick<AgentStatus, 'id' | 'attach'>> {
  validateMessage(text);
  const handoff = requireHandoff(project, given);
  requireTmux(project);
  const { id, agent } = handoff;
  const messageId = withHandoffLock(() => {
    const pane = hasMark(id, 'stopped') ? undefined : makePaneFinder(project)(handoff);
    if (!pane) throw new Refusal(`agent ${id} is not running`, '`forge agents` shows those that are.');
    const [waiting, digest] = [listWaitingMessages(id), fingerprint(`${id} ${text}`)];
    const same = waiting.find((message) => message.digest === digest);
    if (same) return same.messageId;
    if (waiting.length >= MAX_WAITING_MESSAGES)
      throw new Refusal(`${waiting.length} messages are waiting for agent ${id}`, 'Attach to see what it needs.');
    const { change, at } = stampChange();
    const newId = shortId(change, 8);
    const mention = findLaunch(agent)?.mention;
    pane.tmux.run([['load-buffer', '-b', nameInTmux(id, newId), '-']], { input: wrapMessage(newId, text, mention) });
    writeRecord(id, `message-${newId}`, { state: 'waiting', at, digest });
    return newId;
  });
  const readAgent = () => readStatus(handoff, makePaneFinder(project));
  const read = () => readMessageStatus(id, messageId, readAgent().running);
  const deadline = Date.now() + timeoutSeconds * 1000;
  await waitUntil(() => read().state !== 'waiting', deadline);
  if (read().state === 'submitted' && readAgent().hookObserved)
    await waitUntil(() => read().confirmed, Math.min(deadline, Date.now() + CONFIRMATION_MS));
  return { id, ...read(), attach: readAgent().attach };
}

/** Its worktree and its branch stay. */
export async function stopAgent(project: Project, given: string): Promise<AgentStatus> {
  const handoff = requireHandoff(project, given);
  if (handoff.socket) requireTmux(project);
  // The supervisor sees the mark, and gives the agent time to run its last hook.
  setMark(handoff.id, 'stopped');
  await waitUntil(() => !makePaneFinder(project)(handoff), Date.now() + STOP_MS);
  const stuck = makePaneFinder(project)(handoff);
  stuck?.tmux.tryRun(['kill-pane', '-t', stuck.pane]);
  return readStatus(handoff, makePaneFinder(project));
}
