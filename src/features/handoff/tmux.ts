// Text reaches tmux only on standard input, since it expands formats and splits at `;` in its arguments.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { quoteForShell } from '../../lib/text/shell';

const TIMEOUT_MS = 10_000;

export class Tmux {
  /** With no socket, it is the user's default server, which TMUX_TMPDIR can move. */
  constructor(
    readonly program: string,
    readonly socket?: string,
  ) {}

  /** Runs the commands in order, and returns what they print. */
  run(commands: string[][], options: { input?: string; cwd?: string; env?: Record<string, string> } = {}): string {
    const server = this.socket ? ['-S', this.socket] : ['-L', 'default'];
    const words = commands.flatMap((command, index) => (index > 0 ? [';', ...command] : command));
    const settings = { input: '', ...options, extendEnv: !options.env, timeout: TIMEOUT_MS, reject: false };
    const { failed, stdout, stderr } = execaSync(this.program, ['-u', ...server, ...words], settings);
    // tmux exits with 0 when it cannot create its socket.
    if (!failed && !stderr.startsWith('error creating')) return stdout;
    throw new Refusal(`tmux failed: ${toOneLine(stderr) || 'it gave no answer'}`, 'Check that `tmux new` works here.');
  }

  /** Undefined if the server, or what the commands name, is gone. */
  tryRun(...commands: string[][]): string | undefined {
    try {
      return this.run(commands);
    } catch {
      return undefined;
    }
  }

  takeBuffer(name: string): string | undefined {
    return this.tryRun(['show-buffer', '-b', name], ['delete-buffer', '-b', name]);
  }

  /** The pane of each agent that is running, by its hand-off's id. The user may have renamed its session or moved it. */
  listAgentPanes(): Map<string, { pane: string; session: string }> {
    const listed = this.tryRun([
      'list-panes',
      '-a',
      '-F',
      '#{pane_dead}:#{pane_id}:#{session_name}:#{pane_start_command}',
    ]);
    const found = (listed ?? '').matchAll(/^0:(%\d+):([^:\n]*):.* supervise (\w+) /gm);
    return new Map([...found].map(([, pane = '', session = '', id = '']) => [id, { pane, session }]));
  }
}

/** Where tmux puts the default server's socket. Asking it would start a server that ends while the next call connects. */
export function locateDefaultSocket(): string {
  const chosen = process.env.TMUX_TMPDIR;
  return join(realpathSync(chosen && existsSync(chosen) ? chosen : '/tmp'), `tmux-${process.getuid?.()}`, 'default');
}

/** The name of an agent's session, or of a buffer that carries something to its supervisor. */
export function nameInTmux(...ids: string[]): string {
  return ['forge', ...ids].join('-');
}

export function formatAttachCommand(socket: string, session: string): string {
  const verb = process.env.TMUX?.startsWith(`${socket},`) ? 'switch-client' : 'attach';
  return `tmux -S ${quoteForShell(socket)} ${verb} -t ${quoteForShell(session)}`;
}
