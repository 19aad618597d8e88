import type * as clack from '@clack/prompts';

const PLAIN_BAR_WIDTH = 30;
const EXIT_INTERRUPTED = 130;

export function canAsk({ yes }: { yes?: boolean }): boolean {
  return process.stdin.isTTY === true && !yes;
}

/** Loads the library only now. Ctrl+C, Esc and Ctrl+D give undefined. */
export async function ask<Answer>(
  prompt: (library: typeof clack, common: clack.CommonOptions) => Promise<Answer | typeof clack.CANCEL_SYMBOL>,
): Promise<Answer | undefined> {
  // Ctrl+D closes the input without settling the prompt, and Node would then exit.
  const inputClosed = new AbortController();
  process.once('beforeExit', () => inputClosed.abort());
  const answer = await prompt(await import('@clack/prompts'), { output: process.stderr, signal: inputClosed.signal });
  return typeof answer === 'symbol' ? undefined : answer;
}

export async function askYesOrNo(message: string, initialValue = false): Promise<boolean> {
  return (await ask(({ confirm }, common) => confirm({ ...common, message, initialValue }))) === true;
}

/** Offers `noneLabel` first, so that Enter alone chooses nothing. */
export async function askForChoice<Value>(message: string, noneLabel: string, choices: [Value, label: string][]) {
  const options = [{ value: -1, label: noneLabel }, ...choices.map(([, label], value) => ({ value, label }))];
  return choices[(await ask(({ select }, common) => select({ ...common, message, options }))) ?? -1]?.[0];
}

/** Runs `work` under a progress bar. Outside a terminal, each report is a line of its own. */
export async function withProgress<Result>(
  total: number,
  formatLabel: (done: number) => string,
  work: (reportProgress: (done: number) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    return work((done) => {
      const bar = '#'.repeat(Math.round((PLAIN_BAR_WIDTH * done) / total)).padEnd(PLAIN_BAR_WIDTH, '-');
      process.stderr.write(`[${bar}] ${formatLabel(done)}\n`);
    });
  // The library would go on after a signal, and exit with 0 on Ctrl+C.
  const exitAsInterrupted = () => process.exit(EXIT_INTERRUPTED);
  const bar = (await import('@clack/prompts')).progress({
    max: total,
    output: process.stderr,
    onCancel: exitAsInterrupted,
  });
  let shown = 0;
  bar.start(formatLabel(shown));
  process.once('exit', exitAsInterrupted);
  return work((done) => {
    bar.advance(done - shown, formatLabel(done));
    shown = done;
  }).finally(() => {
    process.off('exit', exitAsInterrupted);
    bar.stop(formatLabel(shown));
  });
}
