import type { Place } from '../workspace/locate';

/** How a hand-off starts a host's client in a terminal. */
export interface HostLaunch {
  /** The command that starts it in a terminal. */
  program: string;
  /** The variables that it gives its own commands, and that would tie another agent to its session. */
  sessionVariables: RegExp;
  /** The arguments that give it a first prompt, which it holds back until its opening dialogs have been answered. */
  passPrompt(prompt: string): string[];
  /** What it takes for a file to attach, if that is not only an `@` at the start of a word. */
  mention?: RegExp;
  /** For a client that takes Forge's hooks from the main checkout, so that a worktree needs no install. */
  worktreeArguments?(worktree: Place): string[];
}
