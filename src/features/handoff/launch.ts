import { join } from 'node:path';
import type { Fact } from '../../facts/facts';
import { forgeHome } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { composeInitialMessage, wrapMessage } from './message';
import { buildEnvironment, requireTmux } from './programs';
import { type Handoff, writeRecord } from './records';
import type { LaunchOrder } from './supervisor';
import type { Target } from './targets';
import { locateDefaultSocket, nameInTmux, Tmux } from './tmux';
import { createWorktree, installMissingHooks } from './worktree';

/** Makes the worktree and starts the agent's supervisor in tmux. Every step can be repeated after a kill. */
export function launchAgent(project: Project, handoff: Handoff, target: Target, task: Fact): void {
  const { id, worktree } = handoff;
  createWorktree(project, handoff);
  installMissingHooks(project, worktree);
  const { command, launch } = target;
  const text = project.db.read(() => composeInitialMessage(project, handoff, task));
  const message = wrapMessage(id, text, launch?.mention);
  const env = buildEnvironment();
  const order: LaunchOrder = {
    command: [
      ...command,
      ...(launch?.passPrompt(message) ?? []),
      ...(launch?.worktreeArguments?.({ ...project, checkout: worktree }) ?? []),
    ],
    cwd: worktree,
    env: { ...env, FORGE_HANDOFF: id },
    forgeHome: forgeHome(),
    initialMessage: launch ? undefined : message,
  };

  const tmux = new Tmux(requireTmux(project));
  // Saved first, so that the agent is found even if this process is killed while tmux starts it.
  writeRecord(id, 'handoff', { ...handoff, socket: locateDefaultSocket() });
  const [session, buffer] = [nameInTmux(id), nameInTmux(id, `launch${process.pid}`)];
  const forge = [process.execPath, join(__dirname, '..', 'bin', 'forge.js')];
  // The server's own NODE_OPTIONS could keep the supervisor from starting.
  const settings = ['-d', '-s', session, '-x', '160', '-y', '50', '-e', 'NODE_OPTIONS='];
  const commands = [
    ['start-server'],
    ['load-buffer', '-b', buffer, '-'],
    ['new-session', ...settings, ...forge, 'agents', 'supervise', id, buffer, tmux.program],
    ['set-option', '-t', `=${session}:`, 'destroy-unattached', 'off'],
    ['set-option', '-w', '-t', `=${session}:`, 'remain-on-exit', 'off'],
  ];
  try {
    tmux.run(commands, { input: JSON.stringify(order), cwd: worktree, env });
  } catch (error) {
    tmux.takeBuffer(buffer);
    throw error;
  }
}
