import { BRIEF_FOOTER } from '../../facts/extract/brief-marks';
import { toAsciiJson, toTerminalSafeJson } from '../../lib/text/controls';
import { canShowNotice, type HookResult } from '../hook-output';
import { EVENTS } from './payload';

// The client escapes angle brackets in a hook's context, which would change a rule about `Array<T>` or `node >= 20`.
const BRACKETS_NOTE = 'Above, read &lt; as the less-than sign and &gt; as the greater-than sign.';

export function formatOutput(event: string, { context, notice }: HookResult): string {
  if (!canShowNotice(event) || !(context || notice)) return '';
  const hookEventName = [...EVENTS].find(([, common]) => common === event)?.[0];
  const hasBrackets = /[<>]/.test(context?.replaceAll(BRIEF_FOOTER, '') ?? '');
  const additionalContext = hasBrackets ? `${context}\n${BRACKETS_NOTE}` : context;
  const output = {
    systemMessage: notice || undefined,
    hookSpecificOutput: context ? { hookEventName, additionalContext } : undefined,
  };
  // The client decodes each chunk of the pipe by itself, which garbles a character that two chunks share.
  return `${toAsciiJson(toTerminalSafeJson(output))}\n`;
}
