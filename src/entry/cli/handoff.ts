import { InvalidArgumentError, Option } from 'commander';
import { rememberFact } from '../../features/edit/by-user';
import { type LiveSession, listAgents, sendMessage, stopAgent } from '../../features/handoff/agents';
import { resumeHandoff, startHandoff } from '../../features/handoff/handoff';
import { type AgentStatus, MAX_TIMEOUT_SECONDS, type MessageStatus } from '../../features/handoff/status';
import { superviseAgent } from '../../features/handoff/supervisor';
import { listTargets } from '../../features/handoff/targets';
import { toOneLine } from '../../lib/text/controls';
import { formatAge } from '../../lib/text/display';
import { findPlace, findRepository, placeAt } from '../../workspace/locate';
import { addCommand, type ForgeCommand, inProject } from '../terminal/command';
import { type CommonOptions, colours, printResult, warn, withEmptyMessage } from '../terminal/output';

type WaitOptions = CommonOptions & { timeout: number };
type HandoffOptions = WaitOptions & { agent?: string; branch?: string; resume?: string };

export function addHandoffCommands(program: ForgeCommand): void {
  addHandoffCommand(program);
  addAgentsCommand(program);
  addCommand(program, 'send <id> <message...>', 'send a message to an agent that `forge handoff` started')
    .description(
      '`forge agents` shows the ids. A message has at most 16000 characters. If the agent is still busy at the timeout, the command exits with 1, and the message is submitted once the agent is ready.',
    )
    .addOption(createTimeoutOption(15))
    // A message may start with a dash.
    .allowUnknownOption()
    .actionInProject(async (project, id: string, words: string[], options: WaitOptions) => {
      const sent = await sendMessage(project, id, words.join(' '), options.timeout);
      const outlook = ['Forge submits it when the agent is ready.', `To see the agent, run: ${sent.attach}`];
      printResult(options, sent, () => [
        `Message: ${formatMessage(sent)}.`,
        ...(sent.state === 'waiting' ? outlook : []),
      ]);
      if (sent.state !== 'submitted') process.exitCode = 1;
    });
}

function addHandoffCommand(program: ForgeCommand): void {
  const command = addCommand(program, 'handoff [task...]', 'give a task to a second agent, in a worktree of its own')
    .description(
      "[task...] is a task's id, or the text of a new one. The agent starts in tmux, which must be 3.2 or later, and does not get your uncommitted work. At most eight run at once. After a timeout the command exits with 1 and leaves the agent running: attach to it, since it may be asking whether you trust the folder.",
    )
    .option('--agent <key>', 'the agent to start, from `forge agents targets`')
    .option('--branch <name>', "the worktree's branch (default: forge/<task id>)")
    .addOption(
      new Option('--resume <id>', 'wait again for an earlier hand-off, with no second launch').conflicts([
        'agent',
        'branch',
      ]),
    )
    .addOption(createTimeoutOption(60));
  command.action(async (words: string[], options: HandoffOptions) => {
    const { agent, branch, resume, timeout } = options;
    if ((resume === undefined) === (words.length === 0)) command.error('error: give either a task or --resume <id>');
    const result = await inProject((project) => {
      if (resume !== undefined) return resumeHandoff(project, resume, timeout);
      const addTask = (text: string) => rememberFact(project, text, { kind: 'task' });
      return startHandoff(project, { task: words.join(' '), agent, branch, timeoutSeconds: timeout, addTask });
    });
    printResult(options, result, () => formatStatus(result));
    if (!result.problem) return;
    warn(`forge: ${result.timedOut ? 'timed out: ' : ''}${result.problem}`);
    process.exitCode = 1;
  });
}

function addAgentsCommand(program: ForgeCommand): void {
  const agents = program.command('agents').summary('list or stop the agents that `forge handoff` started');
  addCommand(agents, 'list', 'list launched agents and live sessions (the default)', true)
    .option('--all', 'also those that were stopped, or ended over a week ago')
    .actionInProject((project, options: CommonOptions & { all?: boolean }) => {
      const found = listAgents(project, options.all);
      printResult(options, found, () => withEmptyMessage(found.map(formatAgent), 'No agents and no live sessions.'));
    });
  addCommand(agents, 'targets', 'list the agents that a task can be handed to')
    .description(
      'These are the supported agents on your PATH, and those that you add to ~/.forge/agents.json as {"name": {"command": ["program", "argument"]}}.',
    )
    .action((options: CommonOptions) => {
      const repository = findRepository(process.cwd());
      const targets = listTargets(
        findPlace(process.cwd()) ?? (repository && placeAt(repository.main, repository.checkout)),
      );
      const lines = targets.map(
        ({ key, command, problem }) => `${colours.cyan(key.padEnd(10))}  ${toOneLine(problem ?? command.join(' '))}`,
      );
      printResult(options, targets, () => withEmptyMessage(lines, 'No supported agent is on the PATH.'));
    });
  addCommand(agents, 'stop <id>', 'end a launched agent, and leave its worktree').actionInProject(
    async (project, id: string, options: CommonOptions) => {
      const status = await stopAgent(project, id);
      printResult(options, status, () => [`Stopped ${status.id}. Its worktree stays: ${toOneLine(status.worktree)}`]);
    },
  );
  agents.command('supervise <id> <buffer> <tmux>', { hidden: true }).action(superviseAgent);
}

function createTimeoutOption(defaultSeconds: number): Option {
  return new Option('--timeout <seconds>', `how long to wait, at most ${MAX_TIMEOUT_SECONDS}`)
    .default(defaultSeconds)
    .argParser((value) => {
      if (/^\d+(?:\.\d+)?$/.test(value) && Number(value) <= MAX_TIMEOUT_SECONDS) return Number(value);
      throw new InvalidArgumentError(`Expected a number of seconds from 0 to ${MAX_TIMEOUT_SECONDS}.`);
    });
}

function formatStatus({ id, agent, taskId, stage, initialMessage, worktree, branch, attach }: AgentStatus): string[] {
  return [
    `Id:        ${colours.cyan(id)} (${agent}, task ${taskId})`,
    `Stage:     ${stage}`,
    `Message:   ${formatMessage(initialMessage)}`,
    `Worktree:  ${toOneLine(worktree)} (${toOneLine(branch)})`,
    ...(attach ? [`Attach:    ${attach}`] : []),
  ];
}

function formatMessage({ state, confirmed, reason }: MessageStatus): string {
  if (state === 'submitted') return confirmed ? state : 'submitted, but no hook has confirmed it';
  return reason ? `${state}, because ${reason}` : state;
}

function formatAgent(agent: AgentStatus | LiveSession): string {
  return [
    colours.cyan(toOneLine(agent.id)),
    agent.kind === 'launched' ? `${agent.agent}, task ${agent.taskId}, ${agent.stage}` : 'live session',
    toOneLine(agent.branch ?? 'no branch'),
    `active ${formatAge(agent.lastActivityAt, new Date().toISOString())}`,
    agent.hookObserved ? 'hook seen' : 'no hook seen',
    ...(agent.kind === 'launched' && agent.attach ? [colours.dim(agent.attach)] : []),
  ].join('  ');
}
