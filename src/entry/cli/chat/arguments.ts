// Turns what was typed in the chat into a command's arguments. The chat is no shell: a sentence needs no quotation
// marks, and its apostrophes and the options that it only mentions stay as they are.
import type { Command, Option } from 'commander';

// Quotation marks count only around whole words.
const WORD = /(?:--[\w-]+=)?(?:"[^"]*"|“[^”]*”|'[^']*'|‘[^’]*’)(?=\s|$)|\S+/g;
const QUOTED = /^(?:"([^"]*)"|“([^”]*)”|'(.*)'|‘(.*)’)$/s;
const OPTION_NAME = /^--?[a-z][a-z-]*(?==|$)/i;
/** At the end of a sentence, these are more likely to be its last word than meant for Forge. */
const NEEDLESS_OPTIONS = ['--json', '--yes'];

/** Whether a word after an option whose value may be left out is that value. */
export type IsValue = (word: string) => boolean;

/** Options are read before the operands and after them, and never among them. */
export function splitArguments(command: Command, typed: string, isValue: IsValue): string[] {
  const words: string[] = typed.match(WORD) ?? [];
  const findOption = (word = '') => {
    const name = OPTION_NAME.exec(word)?.[0];
    return name ? command.options.find(({ long, short }) => name === long || name === short) : undefined;
  };
  const options: string[] = [];
  while (OPTION_NAME.test(words[0] ?? '')) {
    const [word = '', next = '', ...rest] = words;
    const option = findOption(word);
    const isBeforeQuotation = rest.some((later, index) => QUOTED.test(later) && (index === 0 || findOption(rest[0])));
    const mayBeValue =
      !OPTION_NAME.test(next) && next !== '--' && rest.length > 0 && (isBeforeQuotation || isValue(next));
    const takesNext = !word.includes('=') && (option?.required || (option?.optional && mayBeValue));
    options.push(...joinOption(words.splice(0, takesNext ? 2 : 1)));
  }
  if (words[0] === '--') return [...options, '--', ...toOperands(command, words.slice(1))];

  const isQuoted = QUOTED.test(words[0] ?? '');
  const isSentence = command.name() === 'remember' && !isQuoted;
  const isMeant = (option: Option | undefined) =>
    option && !(isSentence && NEEDLESS_OPTIONS.includes(option.long ?? ''));
  while (words.length > 1) {
    const [before = '', last = ''] = words.slice(-2);
    const valued = words.length > 2 && !before.includes('=') ? findOption(before) : undefined;
    const isStray = OPTION_NAME.test(last) && (isQuoted || !takesSentence(command));
    if (isMeant(findOption(last)) || isStray) options.push(...joinOption(words.splice(-1)));
    else if (valued?.required || valued?.optional) options.push(...joinOption(words.splice(-2)));
    else break;
  }
  // An option that lacks its value must come last, or it would take the `--` for one.
  const unfinished = options.find((option) => !option.includes('=') && findOption(option)?.required);
  return unfinished ? [unfinished] : [...options, '--', ...toOperands(command, words)];
}

function joinOption([word = '', value]: string[]): string[] {
  if (value !== undefined)
    return [`${OPTION_NAME.exec(word)?.[0]}${word.startsWith('--') ? '=' : ''}${unquote(value)}`];
  return [word.replace(/=(.*)/s, (_, given: string) => `=${unquote(given)}`)];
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
  return (
    QUOTED.exec(text)
      ?.slice(1)
      .find((inner) => inner !== undefined) ?? text
  );
}
