/** The encoding that a file's first bytes announce. Windows PowerShell writes UTF-16 by default. */
export function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

/** A file that a person saved, without its BOM. What is not UTF-8 is taken for Notepad's "ANSI". */
export function decoded(bytes: Uint8Array): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    // Without `stream`, some releases of Node read it as Latin-1, which has no curly quotes or dashes.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
}
