import { createReadStream } from 'node:fs';
import { Refusal } from '../../lib/errors';

const MAX_ARGUMENT_BYTES = 10_000_000;

/** The bytes of a file that the user named, or of standard input for "-". */
export async function readArgument(file: string, what: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      size += chunk.length;
      if (size > MAX_ARGUMENT_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Refusal(`cannot read ${what} ${file} (${code})`, 'Give its path, or - for standard input.');
  }
  if (size <= MAX_ARGUMENT_BYTES) return Buffer.concat(chunks);
  throw new Refusal(`${file} is larger than ${MAX_ARGUMENT_BYTES / 1e6} MB`, `Give a file that holds only ${what}.`);
}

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
