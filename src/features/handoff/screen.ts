// Decides whether a message may be typed now. Hooks say whether the agent is between turns. The screen can only add
// reasons to wait, except where no hook will come: then it must show an empty prompt, and stay still.
import { MESSAGE_TAG } from '../../hosts/authorship';
import type { LastHook } from './records';

export interface Screen {
  lines: string[];
  cursor: { x: number; y: number; isVisible: boolean };
  /** The name of the program that has the keyboard. */
  foreground: string;
}

const STILL_MS = { idle: 300, unknown: 2000, working: 3000 };
const INSPECTED_LINES = 15;
const SHELL = /^-?(?:a|ba|da|z|k|c|tc|fi)?sh$|^(?:nu|pwsh)$/;
const EMPTY_PROMPT = /^[\s│┃]*(?:[\w .-]{0,30}[❯›>]{1,3}|┃)\s*$/;
const BOUNDARY = /^[\s─━▄▀╭╮]*$/;
const CHOICE = /^[\s│┃]*(?:[❯›>●→]\s*)\d[.)] |^[\s│┃]*\(?1[.)] (?:yes|allow|trust|accept|approve)\b/im;
const QUESTION =
  /\b(?:do you|would you like to) (?:trust|want|allow|approve|run|make)\b|\btrust (?:this|the|these) (?:folder|files|directory|workspace|hooks)|\b(?:allow|approve|proceed|permission|trust)\b.*\?|\ballow (?:once|always)\b|\bpermission required\b|[([]y(?:es)?\/no?\b|\(y\)es\b|\b(?:enter|esc) to (?:confirm|continue|select|close|cancel|exit|go back)\b|\bpress (?:enter|any key)\b/i;
const AT_WORK = /\besc(?: to)? (?:interrupt|stop)\b/i;

/** Why the message must wait, or undefined. `stillMs` is how long the screen has not changed. */
export function findReasonToWait(
  screen: Screen,
  activity: LastHook['activity'] | undefined,
  stillMs: number,
): string | undefined {
  const { lines, cursor } = screen;
  const line = lines[cursor.y] ?? '';
  const isAtPrompt = EMPTY_PROMPT.test(line.slice(0, cursor.x));
  const isOnEmptyLine = activity !== undefined && cursor.isVisible && line.trim() === '';
  const danger = findDanger(screen, activity, activity !== undefined && isAtPrompt);
  if (danger) return danger;
  const isBusy = activity === 'working' && (stillMs < STILL_MS.working || AT_WORK.test(readNearCursor(screen, false)));
  if (isBusy) return 'the agent is working';
  if (!isAtPrompt && !isOnEmptyLine) return 'the agent shows no empty prompt';
  return stillMs < STILL_MS[activity === 'idle' ? 'idle' : 'unknown'] ? 'the screen is still changing' : undefined;
}

/** Why no key may be pressed at all. At a prompt, a question in the agent's last reply is no dialog. */
export function findDanger(
  screen: Screen,
  activity: LastHook['activity'] | undefined,
  isAtPrompt: boolean,
): string | undefined {
  if (activity === 'ended' || SHELL.test(screen.foreground)) return "the agent's session has ended";
  const text = readNearCursor(screen, isAtPrompt);
  return CHOICE.test(text) || QUESTION.test(text)
    ? 'the agent is asking a question, which only you may answer'
    : undefined;
}

/** The paragraph or box that the cursor is in with what follows it, or else the last lines. Forge's messages are left out. */
function readNearCursor({ lines, cursor }: Screen, isAtPrompt: boolean): string {
  const top = lines.findLastIndex((line, index) => index < cursor.y && BOUNDARY.test(line));
  const near = isAtPrompt ? lines.slice(top + 1) : lines.filter((line) => line.trim()).slice(-INSPECTED_LINES);
  return near.join('\n').split(`</${MESSAGE_TAG}>`).at(-1) ?? '';
}
