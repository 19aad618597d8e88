import { fstatSync } from 'node:fs';
import { MAX_JSON_BYTES, parseObject } from '../../lib/text/json';

// The host has written its payload before Node has started, so silence means that none is coming.
const FIRST_BYTE_WAIT_MS = 500;
const WHOLE_INPUT_WAIT_MS = 2000;

/**
 * The text on standard input: empty if there is none or it is a terminal, undefined if it is too large.
 * A caller may never close the input, so reading also stops at a whole JSON object and at a time limit.
 */
export function readInput(): Promise<string | undefined> {
  return new Promise((resolve) => {
    if (fstatSync(0).isCharacterDevice()) return resolve('');
    const chunks: Buffer[] = [];
    let size = 0;
    const joinChunks = () => Buffer.concat(chunks).toString();
    const finish = () => resolve(joinChunks());
    // On a busy machine a timer can fire before waiting input has been read; an immediate runs after that.
    setTimeout(() => setImmediate(() => size === 0 && finish()), FIRST_BYTE_WAIT_MS);
    setTimeout(() => setImmediate(finish), WHOLE_INPUT_WAIT_MS);
    process.stdin.on('end', finish).on('error', finish);
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_JSON_BYTES) return resolve(undefined);
      chunks.push(chunk);
      const text = /\}\s*$/.test(chunk.subarray(-4).toString()) ? joinChunks() : '';
      if (text && parseObject(text)) resolve(text);
    });
  });
}
