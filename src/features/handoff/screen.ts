// Decides whether a message may be typed now. Hooks say whether the agent is between turns, but a dialog can open then
// too, and no hook tells of an interrupted turn. So the screen must also show a place to type, and stay still.
import { MESSAGE_TAG } from '../../hosts/authorship';

export interface Screen {
  lines: string[];
  cursor: { x: number; y: number; isVisible: boolean };
  /** The name of the program that has the keyboard. */
  foreground: string;
  /** The agent is known to be waiting for input, although it may show no prompt. */
  isReading?: boolean;
}

/** What the hooks say. `unseen`: none has run. `starting`: one has, but the agent has had no message yet. */
export type Phase = 'unseen' | 'starting' | 'idle' | 'working' | 'ended';

const STILL_MS = { unseen: 3000, starting: 1500, idle: 400, working: 3000, ended: 0 };
const INSPECTED_LINES = 15;
const SHELL = /^-?(?:a|ba|da|z|k|c|tc|fi)?sh$|^(?:nu|pwsh)$/;
const EMPTY_PROMPT = /^[\s│┃]*(?:[\w .-]{0,30}[❯›>]{1,3}|┃)\s*$/;
const END_OF_PASTE = new RegExp(`(?:</${MESSAGE_TAG}>|\\[Paste[^\\]]*\\])$`);
const BOUNDARY = /^[\s─━▄▀╭╮]*$/;
const CHOICE = /^[\s│┃]*(?:[❯›>●→]\s*(?:\d[.)] |yes\b|no\b)|\(?1[.)] (?:yes|allow|trust|accept|approve)\b)/im;
const QUESTION =
  /\b(?:do you|would you like to) (?:trust|want|allow|approve|run|make)\b|\btrust (?:this|the|these) (?:folder|files|directory|workspace|hooks)|\b(?:allow|approve|proceed|permission|trust)\b.*\?|\ballow (?:once|always)\b|\bpermission required\b|[([]y(?:es)?\/no?\b|\(y\)es\b|\b(?:enter|esc)(?: to)? (?:confirm|continue|select|close|cancel|decline|go back)\b(?!,)|\bpress (?:enter|any key)\b/i;
/** How a question in any language ends, or lists its answers. */
const ASKS = /[?？؟]|[:：]\s*$|[[(]\p{L}+(?:\/\p{L}+)+[\])]|^\s*[[(]?[12][.)\]] /mu;
/** The terminal may wrap a line anywhere. */
const END_OF_MESSAGE = new RegExp([...`</${MESSAGE_TAG}>`].join('\\n?'));
const AT_WORK = /\besc(?: again)?(?: to)? (?:interrupt|cancel,)/i;

/** Why the message must wait, or undefined. `stillMs` is how long nothing near the cursor has changed. */
export function findReasonToWait(screen: Screen, phase: Phase, stillMs: number): string | undefined {
  const { lines, cursor } = screen;
  const line = lines[cursor.y] ?? '';
  const isAtPrompt = EMPTY_PROMPT.test(line.slice(0, cursor.x));
  const isOnEmptyLine = cursor.isVisible && line.trim() === '';
  // At a prompt, a question in the agent's last reply is no dialog.
  const danger = findDanger(screen, phase, isAtPrompt && phase === 'idle' ? readBox(screen) : readLastLines(screen));
  if (danger) return danger;
  const isStill = stillMs >= STILL_MS[phase];
  if (phase === 'working' && (!isStill || AT_WORK.test(readLastLines(screen)))) return 'the agent is working';
  if (!isAtPrompt && !isOnEmptyLine) return 'the agent shows no empty prompt';
  // With no hook and no prompt, an empty line may as well be a slow start, or follow a question.
  if (!isAtPrompt && phase === 'unseen') {
    if (ASKS.test(readLastLines(screen))) return ASKING;
    if (!screen.isReading) return 'the agent shows no empty prompt';
  }
  return isStill ? undefined : 'the screen is still changing';
}

/** Why Enter must wait after a paste. It needs the paste at the cursor, or a plain terminal that shows nothing new. */
export function findReasonToHoldEnter(screen: Screen, before: Screen, phase: Phase): string | undefined {
  const { lines, cursor } = screen;
  const upToCursor = [...lines.slice(0, cursor.y), lines[cursor.y]?.slice(0, cursor.x)].join('').trimEnd();
  const isSilent =
    cursor.isVisible && lines.join('\n') === before.lines.join('\n') && !lines.some((line) => /[─┃]/.test(line));
  if (END_OF_PASTE.test(upToCursor) || isSilent) return findDanger(screen, phase, lines.slice(cursor.y + 1).join('\n'));
  return findDanger(screen, phase, readLastLines(screen)) ?? NOT_SHOWN;
}

export const ASKING = 'the agent is asking a question, which only you may answer';
export const NOT_SHOWN = 'the agent does not show it at its prompt';

function findDanger({ foreground }: Screen, phase: Phase, text: string): string | undefined {
  if (phase === 'ended' || SHELL.test(foreground)) return "the agent's session has ended";
  const isDialog = CHOICE.test(text) || QUESTION.test(text);
  return isDialog ? ASKING : undefined;
}

/** The paragraph or box that the cursor is in, and what follows it. */
function readBox({ lines, cursor }: Screen): string {
  const top = lines.findLastIndex((line, index) => index < cursor.y && BOUNDARY.test(line));
  return dropMessages(lines.slice(top + 1));
}

/** An input box with a frame takes the keys whatever stands above it. */
function readLastLines(screen: Screen): string {
  const { lines, cursor } = screen;
  const isFramed =
    /^\s*[─▄╭]{3}/.test(lines[cursor.y - 1] ?? '') && EMPTY_PROMPT.test(lines[cursor.y]?.slice(0, cursor.x) ?? '');
  return dropMessages(
    isFramed ? lines.slice(cursor.y - 1) : lines.filter((line) => line.trim()).slice(-INSPECTED_LINES),
  );
}

/** Forge's own messages may read like a dialog. */
function dropMessages(lines: string[]): string {
  return lines.join('\n').split(END_OF_MESSAGE).at(-1) ?? '';
}
