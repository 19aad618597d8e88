import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { decodeLossily, encodingOf } from '../text/decode';
import { fingerprint } from '../text/hash';
import { JsonClipper } from './clipper';

const CHUNK_BYTES = 256 * 1024;
const LF = 0x0a;
const CR = 0x0d;
const FINGERPRINTED_BYTES = 4096;

export interface Line {
  /** Undefined if the line is too large to read. */
  text: string | undefined;
  /** The offset of the next line. */
  end: number;
}

/** The JSON lines from `offset` on, in bounded memory. A half-written last line is left for the next time. */
export function* readNewLines(file: string, offset: number): Generator<Line> {
  const descriptor = openRegularFile(file);
  if (descriptor === undefined) return;
  try {
    const { size } = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
    let clipper: JsonClipper | undefined;
    let inLongLine = false;
    // A file that has shrunk was replaced, so it is read from its start.
    for (let position = offset > size ? 0 : offset; position < size; ) {
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, CHUNK_BYTES, position));
      if (chunk.length === 0) return;
      let start = 0;
      for (const stop of lineEndsIn(chunk)) {
        if (inLongLine) clipper?.push(chunk.subarray(0, stop));
        yield { text: inLongLine ? clipper?.take() : textOf(chunk.subarray(start, stop)), end: position + stop + 1 };
        inLongLine = false;
        start = stop + 1;
      }
      if (start === 0) {
        clipper ??= new JsonClipper();
        clipper.push(chunk);
        inLongLine = true;
      }
      position += start || chunk.length;
    }
    if (inLongLine && clipper?.finished) yield { text: clipper.take(), end: size };
  } finally {
    closeSync(descriptor);
  }
}

/** Where the lines end: at LF, or at a CR that no LF follows. JSON has neither inside a string. */
function* lineEndsIn(chunk: Buffer): Generator<number> {
  let [lf, cr] = [chunk.indexOf(LF), chunk.indexOf(CR)];
  while (lf >= 0 || cr >= 0) {
    if (cr >= 0 && (lf < 0 || cr < lf)) {
      if (lf !== cr + 1) yield cr;
      cr = chunk.indexOf(CR, cr + 1);
    } else {
      yield lf;
      lf = chunk.indexOf(LF, lf + 1);
    }
  }
}

/** Of the bytes just before `offset`. It changes when anything up to there is cut out. */
export function fingerprintBytesBefore(file: string, offset: number): string {
  const descriptor = openRegularFile(file);
  if (descriptor === undefined) return '';
  try {
    const bytes = Buffer.alloc(Math.min(offset, FINGERPRINTED_BYTES));
    readSync(descriptor, bytes, 0, bytes.length, offset - bytes.length);
    return fingerprint(bytes.toString('latin1'));
  } finally {
    closeSync(descriptor);
  }
}

/** An editor may have saved the file in Windows' own encoding. */
function textOf(line: Buffer): string {
  const text = line.toString();
  return text.includes('\ufffd') ? decodeLossily(line) : text;
}

/** The lines of a file that may have been saved in UTF-16, with a half-written last one marked as such. */
export function* readAllLines(file: string): Generator<Line & { isUnfinished?: true }> {
  const descriptor = openSync(file, 'r');
  try {
    const mark = Buffer.alloc(2);
    readSync(descriptor, mark, 0, mark.length, 0);
    if (encodingOf(mark) !== 'utf-8') return yield* wideLines(descriptor, new TextDecoder(encodingOf(mark)));
    const { size } = fstatSync(descriptor);
    let end = 0;
    for (const line of readNewLines(file, 0)) {
      end = line.end;
      yield line;
    }
    if (end < size) yield { text: undefined, end: size, isUnfinished: true };
  } finally {
    closeSync(descriptor);
  }
}

/** Offsets are those that the lines would have in UTF-8. */
function* wideLines(
  descriptor: number,
  decoder: InstanceType<typeof TextDecoder>,
): Generator<Line & { isUnfinished?: true }> {
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  const clipper = new JsonClipper();
  let [start, end] = [0, 0];
  for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
    for (const piece of decoder.decode(buffer.subarray(0, length), { stream: true }).split(/(?<=\n|\r(?!\n))/)) {
      const bytes = Buffer.from(piece);
      clipper.push(bytes);
      end += bytes.length;
      if (!/[\r\n]$/.test(piece)) continue;
      yield { text: clipper.take(), end };
      start = end;
    }
  }
  if (end > start)
    yield clipper.finished ? { text: clipper.take(), end } : { text: undefined, end, isUnfinished: true };
}

function openRegularFile(file: string): number | undefined {
  try {
    // Opening a named pipe would otherwise wait for ever.
    const descriptor = openSync(file, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    if (fstatSync(descriptor).isFile()) return descriptor;
    closeSync(descriptor);
  } catch {
    // A new session has no transcript yet.
  }
  return undefined;
}
