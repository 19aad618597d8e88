import { toTerminalSafeJson } from '../lib/text/controls';

export interface HookResult {
  /** For the model. */
  context?: string;
  /** For the user. */
  notice?: string;
  /** Answers a prompt in the model's place. The user sees it at once, and the model with the next prompt. */
  finalAnswer?: string;
  /** Makes the client ask the user before it runs a tool. */
  question?: string;
}

// What the compaction hooks print is sent to the summariser or the model, and nobody reads SessionEnd's.
const EVENTS_WITH_OUTPUT = ['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'Stop', 'PreToolUse', 'PostToolUse'];

export function addNotices(result: HookResult, ...notices: (string | undefined)[]): HookResult {
  return { ...result, notice: [result.notice, ...notices].filter(Boolean).join('\n') };
}

export function canShowNotice(event: string): boolean {
  return EVENTS_WITH_OUTPUT.includes(event);
}

/** In the form that Claude Code and Codex both read. */
export function formatHookOutput(event: string, { context, notice, finalAnswer, question }: HookResult): string {
  // The client adds this hook's plain output to the summariser's instructions.
  if (event === 'PreCompact') return context ? `${context}\n` : '';
  if (!canShowNotice(event) || !(context || notice || finalAnswer || question)) return '';
  const specific = question
    ? { permissionDecision: 'ask', permissionDecisionReason: question }
    : context && { additionalContext: context };
  const output = {
    ...(finalAnswer && { continue: false, stopReason: finalAnswer }),
    systemMessage: notice || undefined,
    hookSpecificOutput: specific ? { hookEventName: event, ...specific } : undefined,
  };
  return `${toTerminalSafeJson(output)}\n`;
}
