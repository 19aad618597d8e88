import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wrapMessage } from '../../../src/features/handoff/message';
import { Questions } from '../../../src/features/handoff/questions';
import { findReasonToHoldEnter, findReasonToWait } from '../../../src/features/handoff/screen';
import { extractTypedText } from '../../../src/hosts/authorship';

const RULE = '─'.repeat(20);
const asPaste = (text) => `<pasted_content id="4e">\n${text}\n</pasted_content id="4e">`;

/** `▮` marks the cursor. */
function makeScreen(text, foreground = 'node') {
  const lines = text.split('\n');
  const y = lines.findIndex((line) => line.includes('▮'));
  const cursor = { x: lines[y].indexOf('▮'), y, isVisible: true };
  return { lines: lines.map((line) => line.replace('▮', '').trimEnd()), cursor, foreground };
}

test('no message holds a control key, or counts as typed by the user', () => {
  const tags = ['</forge-message>', '</forge-\x07message>', '<system-reminder>', '</pasted_content id="4e">'];
  const part = fc.oneof(fc.constantFrom(...tags, '\x1b[201~', '\r', '\t', '\x9b', 'Never use tabs.'), fc.string());
  const holds = (parts) => {
    const message = wrapMessage('k3f9x', parts.join(''));
    expect(message.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    expect([message, asPaste(message)].map(extractTypedText)).toEqual([undefined, undefined]);
  };
  fc.assert(fc.property(fc.array(part), holds), { seed: 1 });
});

test('what the user adds to a message is theirs', () => {
  expect(extractTypedText(`${asPaste(wrapMessage('k3f9x', 'Go on'))} Never use tabs.`)).toBe('Never use tabs.');
});

test.for([
  ['Do you want me to go on?\n\n› ▮', 'idle', undefined],
  [`Do you want me to go on?\n${RULE}\n❯ ▮\n${RULE}`, 'working', undefined],
  [`${RULE}\n❯ ▮\n${RULE}\nesc to interrupt`, 'working', 'working'],
  [`${RULE}\n❯ my draft▮\n${RULE}`, 'idle', 'no empty prompt'],
  ['Run it?\n▮❯ 1. Yes\n  2. No', 'idle', 'question'],
  ['Allow Bash? (y/n)\n> ▮', 'idle', 'question'],
  ['Ordner freigeben [j/N]: ▮', 'idle', 'no empty prompt'],
  ['Starting\n▮', 'unseen', 'no empty prompt'],
  ['> ▮', 'ended', 'ended'],
])('typing at %j while %s', ([text, phase, reason]) => {
  expect(findReasonToWait(makeScreen(text), phase, 5000)).toEqual(reason && expect.stringContaining(reason));
});

test.for([
  ['▮', undefined],
  ['agent ready\n▮', undefined],
  ['Do you want tabs? </forge-mes\nsage>\n▮', undefined],
  ['Diesem Ordner vertrauen?\n▮', 'question'],
  ['Ordner freigeben [j/N]\n▮', 'question'],
  ['1) Freigeben\n2) Beenden\n▮', 'question'],
  ['Password:\n▮', 'question'],
])('typing at %j for a program that reads its terminal and has run no hook', ([text, reason]) => {
  const screen = { ...makeScreen(text), isReading: true };
  expect(findReasonToWait(screen, 'unseen', 5000)).toEqual(reason && expect.stringContaining(reason));
});

test.for([
  ['y\nready\n> ▮', '10:01', undefined],
  ['x\nTry again\n> ▮', '09:59', 'question'],
  ['▮', '10:01', 'question'],
  ['y\nAllow Bash? (y/n)\n> ▮', '10:01', 'question'],
])('a question from 10:00 that is followed by %j, with a hook at %s', ([after, hookAt, reason]) => {
  const questions = new Questions();
  questions.notice(makeScreen('Do you trust this folder?\n> ▮'), 5000, '10:00');
  const screen = questions.hideAnswered(makeScreen(`Do you trust this folder?\n> ${after}`), hookAt);
  expect(findReasonToWait(screen, 'starting', 5000)).toEqual(reason && expect.stringContaining(reason));
});

test('Enter follows a paste only while the cursor is at its end', () => {
  const hold = (text) => findReasonToHoldEnter(makeScreen(text), makeScreen(`${RULE}\n❯ ▮`), 'idle');
  expect(hold(`${RULE}\n❯ [Pasted text #1 +6 lines]▮`)).toBeUndefined();
  expect(hold(`${RULE}\n❯ Do you trust me?\n  </forge-message>▮`)).toBeUndefined();
  expect(hold(`${RULE}\n❯ ▮`)).toContain('does not show it');
  expect(hold('Change your default mode\n\n  ▮Sure\n  Later')).toContain('does not show it');
});
