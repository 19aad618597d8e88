// Hands a task to a second agent, or goes on with a hand-off that was cut short.

import type { Fact } from '../../facts/facts';
import { normaliseId, requireActive, requireFact } from '../../facts/find';
import { stampChange } from '../../facts/ids';
import { factById, listFacts } from '../../facts/tables/facts';
import { Refusal } from '../../lib/errors';
import { isProcessRunning } from '../../lib/processes';
import { shortId } from '../../lib/text/hash';
import { describeError } from '../../store/describe-error';
import type { Project } from '../../workspace/open';
import { type Change, commitChange, validateFactText } from '../edit/change';
import { launchAgent } from './launch';
import { withHandoffLock } from './lock';
import { requireTmux } from './programs';
import { type Handoff, hasMark, isHandoffId, listHandoffs, readRecord, writeRecord } from './records';
import { type AgentStatus, CONFIRMATION_MS, makePaneFinder, readStatus, requireHandoff, waitUntil } from './status';
import { chooseTarget, type Target } from './targets';
import { planWorktree } from './worktree';

const MAX_RUNNING_AGENTS = 8;

export interface HandoffRequest {
  /** A task's id, or the text of a new one. */
  task: string;
  agent?: string;
  branch?: string;
  timeoutSeconds: number;
  /** Adds a task in the name of whoever asks. */
  addTask(text: string): Change;
}

export interface HandoffResult extends AgentStatus {
  timedOut: boolean;
  /** Why the agent is not at work on the task, and what to do. */
  problem?: string;
}

export function startHandoff(project: Project, request: HandoffRequest): Promise<HandoffResult> {
  requireTmux(project);
  const target = chooseTarget(project, request.agent);
  const handoff = withHandoffLock(() => {
    const found = findTask(project, request.task);
    const id = makeHandoffId();
    const planFor = (taskId: string, task?: Fact) =>
      planWorktree(project, request.branch ?? `forge/${taskId}`, task?.branch);
    // A new task is added only when nothing more can refuse the hand-off.
    refuseIfTaken(project, { taskId: found?.id, ...planFor(found?.id ?? id, found) });
    const task = found ?? request.addTask(request.task).facts.find(({ fact }) => fact.kind === 'task')?.fact;
    if (!task) throw new Refusal('the memory has that text already, but not as a task', 'Word it as work to do.');
    const location = planFor(task.id, task);
    if (!found) refuseIfTaken(project, { taskId: task.id, ...location });
    const createdAt = new Date().toISOString();
    return holdPlace({ id, root: project.root, taskId: task.id, agent: target.key, ...location, createdAt });
  });
  return launchAndWait(project, handoff, target, request.timeoutSeconds);
}

/** Launches the agent only if it has never started. Its supervisor submits the initial message, once. */
export function resumeHandoff(project: Project, id: string, timeoutSeconds: number): Promise<HandoffResult> {
  requireTmux(project);
  const [handoff, target] = withHandoffLock((): [Handoff, Target?] => {
    const found = requireHandoff(project, id);
    const { stage } = readStatus(found, makePaneFinder(project));
    if (!['recorded', 'worktree_ready'].includes(stage) || isBeingLaunched(found)) return [found];
    requireOpenTask(requireFact(project, found.taskId));
    const chosen = chooseTarget(project, found.agent);
    refuseIfTaken(project, found);
    return [holdPlace(found), chosen];
  });
  return launchAndWait(project, handoff, target, timeoutSeconds);
}

async function launchAndWait(project: Project, handoff: Handoff, target: Target | undefined, seconds: number) {
  const readSaved = () => readRecord(handoff.id, 'handoff') ?? handoff;
  const read = () => readStatus(readSaved(), makePaneFinder(project));
  const resume = `\`forge handoff --resume ${handoff.id}\``;
  if (target) {
    try {
      launchAgent(project, handoff, target, requireFact(project, handoff.taskId));
    } catch (error) {
      return { ...read(), timedOut: false, problem: `${describeError(error)} Then run ${resume}.` };
    } finally {
      writeRecord(handoff.id, 'handoff', { ...readSaved(), starterPid: undefined });
    }
  }
  const deadline = Date.now() + seconds * 1000;
  await waitUntil(() => !isBeingLaunched(readSaved()), deadline);
  if (read().running) startTask(project, handoff.taskId);
  const hasTakenTask = ({ hookObserved, initialMessage: { state } }: AgentStatus) =>
    hookObserved && (state === 'submitted' || state === 'unconfirmed');
  const isOver = (status: AgentStatus) =>
    !status.running || hasTakenTask(status) || status.initialMessage.state === 'not_sent';
  const timedOut = !(await waitUntil(() => isOver(read()), deadline));
  const isSettled = ({ running, initialMessage }: AgentStatus) => !running || initialMessage.confirmed;
  await waitUntil(() => isSettled(read()), Math.min(deadline, Date.now() + CONFIRMATION_MS));
  const status = read();
  return hasTakenTask(status) && status.running
    ? { ...status, timedOut: false }
    : { ...status, timedOut, problem: explainProblem(status, resume) };
}

function explainProblem({ stage, running, hookObserved, exitCode }: AgentStatus, resume: string): string {
  if (running) {
    const cause = hookObserved ? 'the agent has not taken the task yet' : 'no hook of the agent has run yet';
    return `${cause}. Attach to see what it needs, then run ${resume}.`;
  }
  const again = 'Hand the task off again to launch another in the same worktree.';
  if (stage === 'stopped') return `the agent was stopped. ${again}`;
  if (stage === 'exited') return `the agent has exited${exitCode ? ` with code ${exitCode}` : ''}. ${again}`;
  return `the agent has not started. Run ${resume}.`;
}

/** Undefined for the text of a new task. */
function findTask(project: Project, given: string): Fact | undefined {
  const id = normaliseId(given);
  if (factById(project.db, id) || isHandoffId(id) || /^(?=.*\d)\w{5}$/.test(id))
    return requireOpenTask(requireFact(project, id));
  const text = validateFactText(project.db, given);
  return listFacts(project.db, { kind: 'task' }).find((task) => task.text === text);
}

function requireOpenTask(fact: Fact): Fact {
  if (fact.kind !== 'task')
    throw new Refusal(`${fact.id} is a ${fact.kind}, not a task`, '`forge task` lists the tasks.');
  if (fact.status !== 'resolved') return requireActive(fact);
  throw new Refusal(`task ${fact.id} is ${fact.state}`, `To open it again, run \`forge task start ${fact.id}\`.`);
}

/** The agent or the user may have moved it meanwhile. */
function startTask(project: Project, id: string): void {
  commitChange(project, () => {
    const task = factById(project.db, id);
    const isPending = task?.status === 'active' && task.state === 'pending';
    return isPending ? [{ type: 'moved', subject: task.id, state: 'in_progress' }] : [];
  });
}

function refuseIfTaken(project: Project, { taskId, worktree }: { taskId?: string; worktree: string }): void {
  const findPane = makePaneFinder(project);
  const active = listHandoffs().filter((other) => isBeingLaunched(other) || findPane(other));
  const rival = active.find(
    (other) => other.root === project.root && (other.taskId === taskId || other.worktree === worktree),
  );
  if (rival)
    throw new Refusal(
      `agent ${rival.id} is already working on task ${rival.taskId}, on ${rival.branch}`,
      `Go on with \`forge handoff --resume ${rival.id}\`, or end it with \`forge agents stop ${rival.id}\`.`,
    );
  if (active.length >= MAX_RUNNING_AGENTS)
    throw new Refusal(
      `${MAX_RUNNING_AGENTS} launched agents are running, which is the limit for all your projects together`,
      'End one with `forge agents stop <id>`.',
    );
}

function holdPlace(handoff: Handoff): Handoff {
  const held = { ...handoff, starterPid: process.pid };
  writeRecord(handoff.id, 'handoff', held);
  return held;
}

function isBeingLaunched({ id, starterPid }: Handoff): boolean {
  return starterPid !== undefined && !hasMark(id, 'started') && !hasMark(id, 'stopped') && isProcessRunning(starterPid);
}

function makeHandoffId(): string {
  const id = shortId(stampChange().change);
  return readRecord(id, 'handoff') ? makeHandoffId() : id;
}
