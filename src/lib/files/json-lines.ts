import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { encodingOf } from '../text/decode';
import { fingerprintWords } from '../text/hash';
import { MAX_JSON_BYTES, parseObject } from '../text/json';

const CHUNK_BYTES = 256 * 1024;
const FINGERPRINTED_BYTES = 4096;
const LF = 0x0a;
const CR = 0x0d;

export interface Line {
  /** Undefined if the line is too large or unfinished. A byte that does not decode becomes U+FFFD. */
  text: string | undefined;
  /** The offset of the next line. */
  end: number;
  /** It is the last line, and is only half written. */
  isUnfinished?: true;
}

/** The lines from `offset` on of a UTF-8 file that is still being written. A half-written one is left for the next call. */
export function* readNewLines(file: string, offset: number): Generator<Line> {
  const descriptor = openRegularFile(file);
  if (descriptor === undefined) return;
  try {
    // A file that has shrunk was replaced, so it is read from its start.
    const start = offset > fstatSync(descriptor).size ? 0 : offset;
    for (const line of splitLines(readChunks(descriptor, start), start)) if (!line.isUnfinished) yield line;
  } finally {
    closeSync(descriptor);
  }
}

/** Every line of a file in UTF-8 or, with a byte order mark, UTF-16. Offsets count UTF-8 bytes. */
export function* readAllLines(file: string): Generator<Line> {
  const descriptor = openSync(file, 'r');
  try {
    const mark = Buffer.alloc(2);
    readSync(descriptor, mark, 0, mark.length, 0);
    const encoding = encodingOf(mark);
    yield* splitLines(encoding === 'utf-8' ? readChunks(descriptor, 0) : readChunksAsUtf8(descriptor, encoding), 0);
  } finally {
    closeSync(descriptor);
  }
}

/** Changes when anything before `offset` is cut out of the file. */
export function fingerprintBytesBefore(file: string, offset: number): string {
  const descriptor = openRegularFile(file);
  if (descriptor === undefined) return '';
  try {
    const words = new Int32Array(FINGERPRINTED_BYTES / Int32Array.BYTES_PER_ELEMENT);
    const length = Math.min(offset, FINGERPRINTED_BYTES);
    readSync(descriptor, words, 0, length, offset - length);
    return fingerprintWords(words);
  } finally {
    closeSync(descriptor);
  }
}

/** Each chunk overwrites the one before it. */
function* readChunks(descriptor: number, start: number, chunkBytes = CHUNK_BYTES): Generator<Buffer> {
  const buffer = Buffer.allocUnsafeSlow(chunkBytes);
  for (let position = start; ; ) {
    const length = readSync(descriptor, buffer, 0, chunkBytes, position);
    if (length === 0) return;
    position += length;
    yield buffer.subarray(0, length);
  }
}

function* readChunksAsUtf8(descriptor: number, encoding: 'utf-16le' | 'utf-16be'): Generator<Buffer> {
  const decoder = new TextDecoder(encoding);
  for (const chunk of readChunks(descriptor, 0, 2 * CHUNK_BYTES))
    yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

function* splitLines(chunks: Iterable<Buffer>, offset: number): Generator<Line> {
  // The part of a line that earlier chunks held. Bytes past the limit are counted and not kept.
  let held: Buffer | undefined;
  let heldBytes = 0;
  const hold = (bytes: Buffer) => {
    held ??= Buffer.allocUnsafeSlow(MAX_JSON_BYTES);
    if (heldBytes < MAX_JSON_BYTES) bytes.copy(held, heldBytes);
    heldBytes += bytes.length;
  };
  const finishLine = (rest: Buffer) => {
    if (heldBytes === 0) return rest.toString();
    hold(rest);
    const text = heldBytes > MAX_JSON_BYTES ? undefined : held?.toString('utf8', 0, heldBytes);
    heldBytes = 0;
    return text;
  };

  let position = offset;
  for (const chunk of chunks) {
    let start = 0;
    for (const stop of findLineEnds(chunk)) {
      yield { text: finishLine(chunk.subarray(start, stop)), end: position + stop + 1 };
      start = stop + 1;
    }
    const rest = chunk.subarray(start);
    if (rest.length > 0 && heldBytes <= MAX_JSON_BYTES && !isInsideImage(rest)) hold(rest);
    position += chunk.length;
  }
  if (heldBytes === 0) return;
  const text = finishLine(Buffer.alloc(0));
  yield parseObject(text ?? '') ? { text, end: position } : { text: undefined, end: position, isUnfinished: true };
}

/** A whole chunk of base64. Leaving it out keeps a prompt under the size limit, however large its pasted images are. */
function isInsideImage(bytes: Buffer): boolean {
  return bytes.length >= CHUNK_BYTES && !/[^A-Za-z\d+/]/.test(bytes.toString('latin1'));
}

/** A line ends at LF, or at a CR that no LF follows. JSON has neither inside a string. */
function* findLineEnds(chunk: Buffer): Generator<number> {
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
