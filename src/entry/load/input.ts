import { fstatSync, readSync } from 'node:fs';
import { Socket } from 'node:net';
import { MAX_JSON_BYTES, parseObject } from '../../lib/text/json';

// The host has written its payload before Node has started, so silence means that none is coming.
const FIRST_BYTE_WAIT_MS = 500;
const WHOLE_INPUT_WAIT_MS = 2000;
// Parsing a larger input just to see whether it is whole would take too much memory. Its end or the time limit is awaited.
const MAX_PARSED_BYTES = 1_500_000;
const HEAD_BYTES = 16_384;
const TOOL_EVENT = /[{,]\s*"tool(?:_name|Name)":/;

/** The text on standard input: empty if there is none or it is a terminal, undefined if it is too large. */
export async function readInput(): Promise<string | undefined> {
  const input = fstatSync(0);
  if (input.isCharacterDevice()) return '';
  const buffer = Buffer.allocUnsafeSlow(MAX_JSON_BYTES + 1);
  const size = input.isFile() ? readSync(0, buffer) : await readPipe(buffer);
  if (size <= MAX_JSON_BYTES) return buffer.toString('utf8', 0, size);
  // A tool's event can be this large because of an image. No turn is lost with it, so it is passed over in silence.
  return TOOL_EVENT.test(buffer.toString('utf8', 0, HEAD_BYTES)) ? '{}' : undefined;
}

/** Returns the number of bytes read. The pipe may never be closed, so a whole JSON object or a time limit also ends it. */
function readPipe(buffer: Buffer): Promise<number> {
  return new Promise((resolve) => {
    let size = 0;
    const finish = () => resolve(size);
    const callback = (length: number) => {
      size += length;
      const endsObject = size <= MAX_PARSED_BYTES && buffer.subarray(Math.max(0, size - 3), size).includes('}');
      const isDone = size === buffer.length || (endsObject && parseObject(buffer.toString('utf8', 0, size)));
      if (isDone) finish();
      return !isDone;
    };
    // `onread` fills the buffer directly. The stream of `process.stdin` would make a hook about 3% slower.
    const options = { fd: 0, writable: false, onread: { buffer: () => buffer.subarray(size), callback } };
    new Socket(options).on('end', finish).on('error', finish);
    const giveUpIfSilent = () => (size === 0 ? finish() : setTimeout(finish, WHOLE_INPUT_WAIT_MS - FIRST_BYTE_WAIT_MS));
    // An immediate runs after waiting input has been read. So most hooks never start a timer, and none gives up on unread input.
    setImmediate(() => setTimeout(() => setImmediate(giveUpIfSilent), FIRST_BYTE_WAIT_MS));
  });
}
