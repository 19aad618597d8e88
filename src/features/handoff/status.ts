// Reports on a hand-off from evidence alone: its files, its worktree and its tmux pane.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { normaliseId } from '../../facts/find';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { sessionById } from '../../store/sessions';
import type { Place } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { findProgram } from './programs';
import { type Handoff, hasMark, isHandoffId, listHandoffs, type MessageRecord, readRecord } from './records';
import { formatAttachCommand, Tmux } from './tmux';

/** How long a prompt's hook is given to confirm a message that has been typed. */
export const CONFIRMATION_MS = 10_000;
export const MAX_TIMEOUT_SECONDS = 3600;
const POLL_MS = 200;

export interface MessageStatus extends Pick<MessageRecord, 'state' | 'reason'> {
  /** The agent's prompt hook has shown it. */
  confirmed: boolean;
}

export interface AgentStatus extends Pick<Handoff, 'id' | 'taskId' | 'agent' | 'branch' | 'worktree'> {
  kind: 'launched';
  stage: 'recorded' | 'worktree_ready' | 'launched' | 'message_submitted' | 'hook_observed' | 'exited' | 'stopped';
  running: boolean;
  hookObserved: boolean;
  initialMessage: MessageStatus;
  lastActivityAt: string;
  sessionId: string | null;
  /** The command that shows the agent, while it runs. */
  attach: string | null;
  exitCode?: number | null;
}

export type FindPane = (handoff: Handoff) => { tmux: Tmux; pane: string; session: string } | undefined;

/** Asks each tmux server once. */
export function makePaneFinder(place: Place): FindPane {
  const program = findProgram(place, 'tmux');
  const servers = new Map<string, ReturnType<Tmux['listAgentPanes']>>();
  return ({ id, socket }) => {
    if (!program || !socket || readRecord(id, 'exit')) return undefined;
    const tmux = new Tmux(program, socket);
    servers.set(socket, servers.get(socket) ?? tmux.listAgentPanes());
    const found = servers.get(socket)?.get(id);
    return found && { tmux, ...found };
  };
}

/** It also takes the id of a launched agent's session. */
export function requireHandoff({ db, root }: Project, given: string): Handoff {
  const id = normaliseId(given);
  const handoff =
    (isHandoffId(id) ? readRecord(id, 'handoff') : undefined) ??
    listHandoffs().find((other) => readRecord(other.id, 'hook')?.sessionIds.includes(given));
  if (handoff?.root === root) return handoff;
  const name = shorten(toOneLine(given), 60);
  throw sessionById(db, given)
    ? new Refusal(`Forge did not launch session ${name}, so it cannot reach it`, 'Use its own terminal.')
    : new Refusal(`no agent of this project has the id "${name}"`, '`forge agents --all` shows the ids.');
}

export function readStatus(handoff: Handoff, findPane: FindPane): AgentStatus {
  const { id, taskId, agent, branch, worktree, socket, createdAt } = handoff;
  // Read before the pane, so that an agent that starts in between is not taken for one that has exited.
  const hasStarted = hasMark(id, 'started');
  const pane = findPane(handoff);
  const running = pane !== undefined;
  const hook = readRecord(id, 'hook');
  const initialMessage = readMessageStatus(id, id, running);
  const readStage = (): AgentStatus['stage'] => {
    if (running)
      return hook ? 'hook_observed' : initialMessage.state === 'submitted' ? 'message_submitted' : 'launched';
    if (hasMark(id, 'stopped')) return 'stopped';
    return hasStarted ? 'exited' : existsSync(join(worktree, '.git')) ? 'worktree_ready' : 'recorded';
  };
  return {
    id,
    kind: 'launched',
    stage: readStage(),
    running,
    hookObserved: hook !== undefined,
    initialMessage,
    taskId,
    agent,
    branch,
    worktree,
    lastActivityAt: hook?.at ?? createdAt,
    sessionId: hook?.sessionIds.at(-1) ?? null,
    attach: pane && socket ? formatAttachCommand(socket, pane.session) : null,
    exitCode: readRecord(id, 'exit')?.code,
  };
}

export function readMessageStatus(id: string, messageId: string, isRunning: boolean): MessageStatus {
  if (hasMark(id, `seen-${messageId}`)) return { state: 'submitted', confirmed: true };
  const { state = 'waiting', reason } = readRecord(id, `message-${messageId}`) ?? {};
  if (state === 'waiting' && !isRunning)
    return { state: 'not_sent', confirmed: false, reason: 'the agent is not running' };
  return { state, confirmed: false, reason };
}

/** Whether the condition came true in time. */
export async function waitUntil(isMet: () => boolean, deadline: number): Promise<boolean> {
  while (!isMet()) {
    if (Date.now() >= deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}
