import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { Unreadable } from './unreadable';

/** A byte order mark decides, and the rest is UTF-8. Windows PowerShell writes UTF-16 by default. */
export function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  return getBOMEncoding(bytes) ?? 'utf-8';
}

/** A file's text, without its byte order mark. Throws `Unreadable` if any byte does not decode. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Unreadable(`it is not valid ${encoding.toUpperCase()}; save it as UTF-8`);
  }
}

/** For searching a file, never for storing or rewriting it: a byte that does not decode becomes U+FFFD. */
export function decodeLossily(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}
