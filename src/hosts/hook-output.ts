import { toTerminalSafeJson } from '../lib/text/controls';

export interface HookResult {
  /** For the model. */
  context?: string;
  /** One line for the user. */
  notice?: string;
  /** Makes the client ask the user before it runs a tool. */
  question?: string;
}

// What the compaction hooks print is sent to the summariser or the model, and nobody reads SessionEnd's.
const EVENTS_WITH_OUTPUT = ['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'Stop', 'PreToolUse'];

export function addNotices(result: HookResult, ...notices: (string | undefined)[]): HookResult {
  return { ...result, notice: [result.notice, ...notices].filter(Boolean).join(' ') };
}

export function canShowNotice(event: string): boolean {
  return EVENTS_WITH_OUTPUT.includes(event);
}

/** In the form that Claude Code and Codex both read. */
export function formatHookOutput(event: string, { context, notice, question }: HookResult): string {
  // The client adds this hook's plain output to the summariser's instructions.
  if (event === 'PreCompact') return context ? `${context}\n` : '';
  if (!canShowNotice(event) || !(context || notice || question)) return '';
  const specific = question
    ? { permissionDecision: 'ask', permissionDecisionReason: question }
    : context && { additionalContext: context };
  const output = {
    systemMessage: notice || undefined,
    hookSpecificOutput: specific ? { hookEventName: event, ...specific } : undefined,
  };
  return `${toTerminalSafeJson(output)}\n`;
}
