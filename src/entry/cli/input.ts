import { createReadStream } from 'node:fs';
import { Refusal } from '../../lib/errors';
import { decodeText } from '../../lib/text/decode';

const MAX_ARGUMENT_BYTES = 10_000_000;

/** The bytes of a file that the user named, or of standard input for "-". */
export async function readFileArgument(file: string, what: string): Promise<Buffer> {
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

/** The same as text. */
export async function readTextArgument(file: string, what: string): Promise<string> {
  const bytes = await readFileArgument(file, what);
  try {
    return decodeText(bytes);
  } catch {
    throw new Refusal(`${what} cannot be read, because it is not valid UTF-8`, 'Save it as UTF-8.');
  }
}
