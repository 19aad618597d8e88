import { fstatSync, readSync } from 'node:fs';
import { JsonClipper, MAX_STRING_BYTES } from '../../lib/files/clipper';

// The client has written its payload before Node is even up, so silence means that none is coming.
const FIRST_BYTE_WAIT_MS = 500;
const WHOLE_INPUT_WAIT_MS = 2000;
const CHUNK_BYTES = 64 * 1024;

export interface Input {
  /** Empty if there is none, undefined if it is too large. */
  json: string | undefined;
  /** A string in it was too long, and has lost its end. */
  wasCut: boolean;
}

/** The JSON on standard input. Never waits for the end of input. */
export async function readInput(): Promise<Input> {
  const kind = fstatSync(0);
  if (kind.isCharacterDevice()) return { json: '', wasCut: false };
  const clipper = new JsonClipper();
  const received = kind.isFile() || stopBlocking() ? poll(clipper) : await stream(clipper);
  const isLarge = received > MAX_STRING_BYTES;
  const isEndless = isLarge && !clipper.finished;
  const json = isEndless ? undefined : clipper.take();
  // Two bytes are allowed for a line end after the JSON.
  return { json, wasCut: isLarge && received > Buffer.byteLength(json ?? '') + 2 };
}

interface PipeBinding {
  Pipe: new (type: number) => { open(descriptor: number): number };
  constants: { SOCKET: number };
}

/**
 * Makes reads of standard input return at once. `process.stdin` does the same, but loading it costs a fifth of
 * Node's start-up. Node has no public call for this, so where it fails `process.stdin` is used after all.
 */
function stopBlocking(): boolean {
  if (process.platform === 'win32') return false;
  try {
    process.noDeprecation = true;
    const { Pipe, constants } = (process as unknown as { binding(name: string): PipeBinding }).binding('pipe_wrap');
    return new Pipe(constants.SOCKET).open(0) === 0;
  } catch {
    return false;
  }
}

/** Returns the number of bytes read. */
function poll(clipper: JsonClipper): number {
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  const start = Date.now();
  let received = 0;
  while (!clipper.finished) {
    // Before the read, so that on a busy machine input that came in time is still looked at.
    const isLate = Date.now() - start > (received > 0 ? WHOLE_INPUT_WAIT_MS : FIRST_BYTE_WAIT_MS);
    const size = readNow(buffer);
    if (size === 0) break;
    if (size === undefined) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    else clipper.push(buffer.subarray(0, size));
    received += size ?? 0;
    if (isLate && (size === undefined || received > size)) break;
  }
  return received;
}

/** 0 at the end of input, undefined if nothing has come yet. */
function readNow(buffer: Buffer): number | undefined {
  try {
    return readSync(0, buffer);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EAGAIN' ? undefined : 0;
  }
}

function stream(clipper: JsonClipper): Promise<number> {
  return new Promise((resolve) => {
    let received = 0;
    const finish = () => {
      process.stdin.pause();
      resolve(received);
    };
    // On a busy machine a timer can fire before waiting input has been looked at; an immediate runs after that.
    setTimeout(() => setImmediate(() => received || finish()), FIRST_BYTE_WAIT_MS);
    setTimeout(finish, WHOLE_INPUT_WAIT_MS);
    process.stdin.on('end', finish).on('error', finish);
    process.stdin.on('data', (chunk: Buffer) => {
      received += chunk.length;
      clipper.push(chunk);
      if (clipper.finished) finish();
    });
  });
}
