// Splits a shell command line into its simple commands, closely enough to tell which programs it ran.

export interface Step {
  /** The program and its arguments, without quotation marks and redirections. */
  words: string[];
  /** What joins it to the next step: `&&`, `||`, `|`, `&` or `;`. Empty for the last. */
  operator: string;
}

const MAX_CHARACTERS = 4000;
const TOKEN =
  /\d?(?:>>?|<)&\d|(?:\d|&)?>>?\s*[^\s;&|)]+|&&|\|[|&]?|[;&\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|()>])+/g;
const OPERATOR = /^[;&|\n]+$/;
const REDIRECTION = /^(?:\d|&)?(?:>|<&)/;

export function splitSteps(commandLine: string): Step[] {
  // What follows the line that opens a here-document is data.
  const line = commandLine
    .slice(0, MAX_CHARACTERS)
    .replaceAll('\\\n', ' ')
    .replace(/(<<.*)\n[\s\S]*/, '$1');
  const steps: Step[] = [];
  let words: string[] = [];
  let isComment = false;
  for (const token of [...(line.match(TOKEN) ?? []), '\n']) {
    isComment = token !== '\n' && (isComment || token.startsWith('#'));
    if (isComment || REDIRECTION.test(token)) continue;
    if (!OPERATOR.test(token)) words.push(token.replace(/["']/g, ''));
    else if (words.length > 0) {
      steps.push({ words, operator: token.replace('\n', ';').replace('|&', '|') });
      words = [];
    }
  }
  const last = steps.at(-1);
  if (last?.operator === ';') last.operator = '';
  return steps;
}

/** The word as it must be typed for a shell to read none of it as its own syntax. */
export function quoteForShell(word: string): string {
  return /^[\w/.:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
