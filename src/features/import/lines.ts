import { type Line, readAllLines } from '../../lib/files/json-lines';
import type { Tally } from './tally';

/** A file's lines that are whole and not blank. The others are counted. */
export function* readWholeLines(
  { path, bytes }: { path: string; bytes: number },
  tally: Tally,
  lines: Iterable<Line> = readAllLines(path),
): Generator<{ text: string; end: number; number: number }> {
  let [number, counted] = [0, 0];
  const countBytesUpTo = (to: number) => {
    tally.bytesRead += to - counted;
    counted = to;
  };
  for (const { text, end, isUnfinished } of lines) {
    number++;
    countBytesUpTo(Math.min(end, bytes));
    if (text === undefined) tally.skipDamaged(isUnfinished ? 'unfinished' : 'tooLarge', path, number);
    else if (/\S/.test(text)) yield { text, end, number };
  }
  countBytesUpTo(bytes);
}
