// The process in an agent's tmux pane. It starts the agent, types its messages one at a time, and ends with it, so no
// shell is left behind. The environment and the messages come through tmux's buffers, and are never on disk.
import { spawn } from 'node:child_process';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LAUNCHES } from '../../hosts/setups';
import { hasMark, listWaitingMessages, setMark, writeRecord } from './records';
import { nameInTmux, Tmux } from './tmux';
import { Typist } from './typist';
import { withdrawPurgedMessages } from './withdraw';

export interface LaunchOrder {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  forgeHome: string;
  /** Left out for a supported host, which has it among its arguments. */
  initialMessage?: string;
}

const POLL_MS = 200;
const GRACE_MS = 3000;
/** tmux sets these for the pane. */
const TERMINAL_VARIABLES = ['TERM', 'TERM_PROGRAM', 'TERM_PROGRAM_VERSION', 'TMUX', 'TMUX_PANE'];

export async function superviseAgent(id: string, buffer: string, tmuxProgram: string): Promise<never> {
  const tmux = new Tmux(tmuxProgram, process.env.TMUX?.replace(/,\d+,-?\d+$/, ''));
  const order: LaunchOrder = JSON.parse(tmux.takeBuffer(buffer) ?? '');
  // This process has the tmux server's environment, which may be anybody's.
  process.env.FORGE_HOME = order.forgeHome;
  if (hasMark(id, 'stopped') || !setMark(id, 'started')) process.exit(1);
  const { initialMessage } = order;
  const reason = initialMessage ? undefined : 'the agent got it at its launch, and no hook has shown it yet';
  const at = new Date().toISOString();
  writeRecord(id, `message-${id}`, { state: initialMessage ? 'waiting' : 'unconfirmed', at, reason });
  const end = startAgent(id, order);

  const texts = new Map([[id, initialMessage]]);
  const runsHost = Object.values(LAUNCHES).some(({ program }) =>
    order.command.some((word) => basename(word) === program),
  );
  const typist = new Typist(id, tmux, process.env.TMUX_PANE ?? '', !initialMessage, runsHost);
  for (; ; await sleep(POLL_MS)) {
    if (hasMark(id, 'stopped')) await end();
    try {
      for (const { messageId } of listWaitingMessages(id))
        texts.set(messageId, texts.get(messageId) ?? tmux.takeBuffer(nameInTmux(id, messageId)));
      withdrawPurgedMessages(id, texts);
      // One that has come meanwhile has no text here yet.
      const next = listWaitingMessages(id).find(({ messageId }) => texts.has(messageId));
      if (next) typist.advance(next.messageId, next, texts.get(next.messageId));
    } catch {
      // A full disk or a busy tmux must not end the agent.
    }
  }
}

/** Returns the function that ends it. */
function startAgent(id: string, { command: [program = '', ...args], cwd, env }: LaunchOrder): () => Promise<void> {
  const terminal = Object.fromEntries(TERMINAL_VARIABLES.map((name) => [name, process.env[name]]));
  const agent = spawn(program, args, { cwd, env: { ...env, ...terminal, PWD: cwd }, stdio: 'inherit' });
  let isEnding = false;
  // The agent and its children are in this process's group.
  const signalGroup = (signal: string) => process.kill(-process.pid, signal);
  const finish = (code: number | null) => {
    writeRecord(id, 'exit', { code });
    if (isEnding) signalGroup('SIGKILL');
    process.exit(0);
  };
  const end = async () => {
    if (isEnding) return;
    isEnding = true;
    signalGroup('SIGHUP');
    await sleep(GRACE_MS);
    finish(null);
  };
  agent.on('exit', finish).on('error', () => finish(127));
  // Ctrl-C and Ctrl-\ are meant for the agent.
  for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => {});
  for (const signal of ['SIGHUP', 'SIGTERM']) process.on(signal, end);
  return end;
}
