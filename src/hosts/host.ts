// What Forge needs from a coding agent's client. Hooks load `Host`; only set-up and doctor load `HostSetup`.
import type { JsonObject } from '../lib/text/json';
import type { Place } from '../workspace/locate';
import type { State } from '../workspace/state';
import type { Step } from '../workspace/step';
import type { ChatSupport } from './chat-command';
import type { HookResult } from './hook-output';
import type { InstructionFile } from './instruction-files';
import type { HookPayload } from './payload';
import type { TranscriptFormat } from './transcript';

export interface Host<Name extends string = string> {
  /** The value of `forge init --agent`. */
  name: Name;
  /** The command that starts the client. */
  program: string;
  /** What the user must do after `forge init`, as the start of a sentence. */
  firstStep: string;
  /** Whether this host started the process. The default host leaves it out. */
  isCurrent?(): boolean;
  /** For a client that also runs Claude Code's hooks: whether this input to one of them is its own. */
  sentToClaudeHook?(json: string): boolean;
  /** The project's folder, if the client gives it in the environment. */
  projectFolder?(): string | undefined;
  /** The files in a repository from which the client takes environment variables for hooks, servers or commands. */
  environmentFiles: string[];
  /** After `forge uninstall`, other branches and worktrees may still have the hooks, which must then do nothing. */
  isUninstalled(state: State | undefined): boolean;
  parsePayload(json: string): HookPayload | undefined;
  /** For a client that writes its transcript late: returns when that has caught up with the event, or after a while. */
  waitForTranscript?(payload: HookPayload): void;
  formatOutput(event: string, result: HookResult): string;
  /** The client shows the user nothing from a hook, so notices that are given only once wait for another host. */
  showsNoNotices?: true;
  /** Whether the client passes the PreCompact hook's output to its summariser. */
  canInstructSummariser: boolean;
  /** Whether the hooks that print the second and third part of a brief are installed. */
  hasAllRecallHooks(place: Place): boolean;
  /** The most characters that one hook may give the model, for a client that takes more than Claude Code's 10,000. */
  outputLimit?(event: string): number;
  /** The same in UTF-8 bytes, for a client that counts those. */
  outputBytes?: number;
  /**
   * No event of the client can carry the brief when it is due. Its payload's `makesBriefDue` or its transcript's
   * `brief-due` says when that is, and the next `capture` of a UserPromptSubmit or PostToolUse prints it, once.
   */
  deliversBriefLate?: true;
  /** For a client that can run two of Forge's hooks for one event: whether the other one handles it. */
  isHandledByDuplicate?(run: HookRun): boolean;
  /** For a client in which the user can type `/forge`. */
  chat?: ChatSupport;
  /** The files, such as CLAUDE.md, that the client gives this event's agent. With no event: at the checkout's root. */
  readInstructions?(place: Place, payload?: HookPayload): InstructionFile[];
  transcripts?: TranscriptFormat;
  /** Recognises an MCP call from this client, by the name that the client gives itself or by the call's `_meta`. */
  identifyCaller(clientName: string, meta: JsonObject | undefined): CallerHooks | undefined;
  /** Where the MCP instructions say that hooks run: "here", or "in" and a client's name. */
  whereHooksRun: string;
  /** Its MCP server also starts in projects where the user has not chosen Forge. */
  runsInEveryProject?: true;
  /** For a host that leaves no trace in the project's files: saves in state.json that it has run here. */
  saveRun?(place: Place): void;
}

export interface HookRun {
  place: Place;
  state: State | undefined;
  /** Equal for the two hooks that the client runs for one event. */
  eventKey: string;
  /** Left out for the second and third part of a brief. */
  payload: HookPayload | undefined;
}

/** Whether an MCP client runs Forge's hooks, or else its host, with the session if the call names one. */
export type CallerHooks = 'supported' | 'unsupported' | 'unknown' | { sessionId?: string; host: Host };

export interface InstallOptions {
  /** Write nothing that git would track. */
  local: boolean;
  /** Also install the hook that asks before a tool call that goes against a rule. */
  guard: boolean;
}

export interface UninstallOptions {
  /** The user gave `--local`. */
  local: boolean;
  /** Every host here was set up with `--local`, so Forge's entries in the team's files are somebody else's. */
  wasLocalOnly: boolean;
}

export interface UninstallPlan {
  steps: Step[];
  /** The files that init may have added to git's exclude list. */
  excludedPaths: string[];
  stateChanges?: Partial<State>;
  /** What goes on capturing after the uninstall, as a clause for the user. */
  stillCapturing?: string;
}

/** Returns what it found, or throws a `Refusal` that says what is wrong. */
export type DoctorCheck = (place: Place) => string;

export interface HostSetup {
  /** Whether its hooks run the copy of Forge under ~/.forge. */
  usesLauncher: boolean;
  /** Why `--guard` is refused, for a host that cannot have one. */
  whyNoGuard?: string;
  /** How state.json says that it is installed. `user`: in the client, for all of the user's projects. */
  installedScope(state: State | undefined): 'shared' | 'local' | 'user' | undefined;
  /** Whether the project's files hold its hooks, as in a teammate's fresh clone. */
  hasHookFiles(place: Place): boolean;
  planInstall(place: Place, options: InstallOptions): Step[];
  planUninstall(place: Place, options: UninstallOptions): UninstallPlan;
  checks: Record<string, DoctorCheck>;
  /** Whether a client that is started in `cwd` runs another of Forge's MCP servers beside this one. */
  hasDuplicateServer?(cwd: string): boolean;
}
