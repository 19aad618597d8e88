// Turns what was typed in the chat into a command's arguments. The chat is no shell: a sentence needs no quotation
// marks, and its apostrophes and the options that it only mentions stay as they are.
import type { Command, Option } from 'commander';

// Quotation marks count only around whole words, and an apostrophe inside a word closes nothing.
const QUOTATION = `"[^"]*"|“[^”]*”|'(?:[^']|'(?=\\p{L}))*'|‘(?:[^’]|’(?=\\p{L}))*’`;
const WORD = new RegExp(`(?:--[\\w-]+=)?(?:${QUOTATION})(?=\\s|$)|\\S+`, 'gu');
const QUOTED = new RegExp(`^(?:${QUOTATION})$`, 'u');
const OPTION_NAME = /^--?[a-z][a-z-]*(?==|$)/i;
/** At the end of a sentence, these are more likely to be its last word than meant for Forge. */
const NEEDLESS_OPTIONS = ['--json', '--yes'];

/** Whether a word after an option whose value may be left out is that value. */
export type IsValue = (word: string) => boolean;

/** Options are read before the operands and after them, and never among them. */
export function splitArguments(command: Command, typed: string, isValue: IsValue): string[] {
  const words: string[] = typed.match(WORD) ?? [];
  const options = takeLeadingOptions(command, words, isValue);
  if (words[0] === '--') words.shift();
  else options.push(...takeTrailingOptions(command, words));
  // Given alone, an option that lacks its value is reported as such. Otherwise it would take the `--` for one.
  const unfinished = options.find((option) => isBare(option) && findOption(command, option)?.required);
  return unfinished ? [unfinished] : [...options, '--', ...toOperands(command, words)];
}

/** Removes the options from the start of `words`. */
function takeLeadingOptions(command: Command, words: string[], isValue: IsValue): string[] {
  const options: string[] = [];
  while (OPTION_NAME.test(words[0] ?? '')) {
    const [word = '', next = '', ...rest] = words;
    const option = isBare(word) ? findOption(command, word) : undefined;
    const operands = rest.slice(rest.findIndex((later) => QUOTED.test(later)));
    const isTextLater = isOneQuotation(rest) || (findOption(command, rest[0]) && isOneQuotation(operands));
    const mayBeValue = !next.startsWith('--') && rest.length > 0 && (isTextLater || isValue(unquote(next)));
    options.push(joinOption(words.splice(0, option?.required || (option?.optional && mayBeValue) ? 2 : 1)));
  }
  return options;
}

/** Removes the options from the end of `words`. After a sentence without quotation marks, an unknown one is a word. */
function takeTrailingOptions(command: Command, words: string[]): string[] {
  const options: string[] = [];
  const isOpenEnded = takesSentence(command) && !isOneQuotation(words);
  const isOption = (word: string) => {
    if (!isOpenEnded) return OPTION_NAME.test(word);
    return findOption(command, word) && !(command.name() === 'remember' && NEEDLESS_OPTIONS.includes(word));
  };
  while (words.length > 1) {
    const [before = '', last = ''] = words.slice(-2);
    const isFlag = findOption(command, before)?.isBoolean();
    const hasValue = words.length > 2 && isOption(before) && isBare(before) && !isFlag;
    if (!isOption(last) && !hasValue) break;
    options.push(joinOption(words.splice(isOption(last) ? -1 : -2)));
  }
  return options;
}

function findOption(command: Command, word = ''): Option | undefined {
  const name = OPTION_NAME.exec(word)?.[0];
  return name ? command.options.find(({ long, short }) => name === long || name === short) : undefined;
}

function isBare(option: string): boolean {
  return !option.includes('=');
}

/** Whether the words are a quotation, followed by nothing or by options. */
function isOneQuotation([first = '', second]: string[]): boolean {
  return QUOTED.test(first) && (second === undefined || OPTION_NAME.test(second));
}

/** An option and its value as one argument, so that a value is never read as an option. */
function joinOption([name = '', value]: string[]): string {
  if (value !== undefined) return `${name}${name.startsWith('--') ? '=' : ''}${unquote(value)}`;
  return name.replace(/=(.*)/s, (_, given: string) => `=${unquote(given)}`);
}

function takesSentence(command: Command): boolean {
  return command.registeredArguments.some((argument) => argument.variadic && argument.name() !== 'id');
}

function toOperands(command: Command, words: string[]): string[] {
  if (words.length === 0) return [];
  // Ids are often listed with commas.
  return takesSentence(command)
    ? [unquote(words.join(' '))]
    : words.flatMap((word) => unquote(word).match(/[^,]+/g) ?? []);
}

function unquote(text: string): string {
  return QUOTED.test(text) ? text.slice(1, -1) : text;
}
