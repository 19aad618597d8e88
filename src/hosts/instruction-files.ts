// The files of instructions that a client gives its agent without Forge, such as CLAUDE.md and AGENTS.md.
import { closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { findFiles } from '../lib/files/files';
import { findRepository, walkUpFrom } from '../workspace/git';

export const MAX_READ_BYTES = 500_000;
const MAX_RULE_FILES = 200;

export interface InstructionFile {
  path: string;
  /** As much of it as the client loads. */
  text: string;
  /** In milliseconds since 1970. */
  changedAt: number;
  /** Whether the agent has it as it is now, as it was when the session began, or only while it works on some paths. */
  loaded: 'now' | 'at start' | 'sometimes';
}

export interface FileStart extends Omit<InstructionFile, 'loaded'> {
  /** The size of the whole file, in bytes. */
  size: number;
}

/**
 * The whole lines in a regular file's first `maxBytes`. Undefined for anything else, such as a missing file or a FIFO.
 * The clients read these files as UTF-8 whatever their byte order mark says, so one in UTF-16 tells the agent nothing.
 */
export function readFileStart(path: string, maxBytes = MAX_READ_BYTES): FileStart | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    const buffer = Buffer.alloc(Math.max(0, Math.min(stats.size, maxBytes)));
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const bytes = buffer.subarray(0, readSync(file, buffer));
      const lines = stats.size > maxBytes ? bytes.subarray(0, bytes.lastIndexOf('\n') + 1) : bytes;
      const text = lines.includes(0) ? '' : new TextDecoder().decode(lines);
      return { path, text, changedAt: stats.ctimeMs, size: stats.size };
    } finally {
      closeSync(file);
    }
  } catch {
    return undefined;
  }
}

/** The files with such a name anywhere under a folder of rules. */
export function readRuleFolder(folder: string, name: RegExp): FileStart[] {
  const paths = findFiles(folder, name).slice(0, MAX_RULE_FILES);
  return paths.flatMap((path) => readFileStart(path) ?? []);
}

/** From the repository's root down to the folder in which the client was started. */
export function listFoldersDownTo(start: string): string[] {
  const root = findRepository(start)?.checkout ?? start;
  return [...walkUpFrom(start)].filter((folder) => folder.length >= root.length).reverse();
}
