/** One line from the user, or undefined for Ctrl+D and Ctrl+C. Only call it when standard input is a terminal. */
export async function answerTo(question: string): Promise<string | undefined> {
  const { createInterface } = require('node:readline/promises') as typeof import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return (await terminal.question(question).catch(() => undefined))?.trim();
  } finally {
    terminal.close();
  }
}

export async function confirmed(question: string): Promise<boolean> {
  return /^y(?:es)?$/i.test((await answerTo(`${question} [y/N] `)) ?? '');
}

export function canAsk({ yes }: { yes?: boolean }): boolean {
  return process.stdin.isTTY === true && !yes;
}

const BAR_WIDTH = 30;

/** A bar that redraws itself in a terminal, and plain lines elsewhere. */
export function showProgress(done: number, total: number, label = `${done}/${total}`): void {
  const filled = Math.round((BAR_WIDTH * done) / total);
  const bar = `[${'#'.repeat(filled).padEnd(BAR_WIDTH, '-')}] ${label}`;
  process.stderr.write(process.stderr.isTTY ? `\r${bar}${done === total ? '\n' : ''}` : `${bar}\n`);
}
