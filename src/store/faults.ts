import { Refusal } from '../lib/errors';

export type FaultKind = 'locked' | 'damaged' | 'full' | 'io' | 'read-only' | 'newer' | 'no-driver' | 'unknown';

let storeFolder = 'the memory';

/** Sets the folder that error messages name. A process uses only one project's memory. */
export function nameStoreFolder(name: string): void {
  storeFolder = name;
}

const describeFaultKinds = (): Record<FaultKind, { cause: string; cure: string }> => ({
  locked: {
    cause: `another program has locked ${storeFolder}/forge.db`,
    cure: 'Close that program, or try again in a moment.',
  },
  damaged: {
    cause: `${storeFolder}/forge.db is damaged`,
    cure: 'Run `forge doctor --fix`: it keeps the damaged file and salvages what it can.',
  },
  full: {
    cause: 'the disk is full or cannot be written',
    cure: 'Free some space. If there is enough, check your quota and the drive.',
  },
  io: {
    cause: `the file system failed while ${storeFolder}/forge.db was in use`,
    cure: 'Check the disk, or the connection and file locking if it is a network drive.',
  },
  'read-only': { cause: `${storeFolder}/ is read-only`, cure: `Make ${storeFolder}/ and the files in it writable.` },
  newer: {
    cause: `${storeFolder}/forge.db was written by a newer Forge, and was left untouched`,
    cure: 'Upgrade Forge, then run `forge init`.',
  },
  'no-driver': {
    cause: `there is no SQLite driver that works on Node ${process.versions.node}`,
    cure: 'Run `npm rebuild better-sqlite3` where Forge is installed, then `forge doctor --fix`; or use Node 22.16 or newer.',
  },
  unknown: { cause: 'an unexpected error', cure: 'Run `forge doctor`.' },
});

/** Why the store cannot be used, and what to do about it. */
export class Fault extends Error {
  readonly cure: string;

  constructor(
    readonly kind: FaultKind,
    detail?: string,
  ) {
    const { cause, cure } = describeFaultKinds()[kind];
    super(cause + (detail ? ` (${detail})` : ''));
    this.cure = cure;
  }
}

// Matched on the message, which is all that the two drivers and the file system have in common.
const MESSAGE_PATTERNS: [FaultKind, RegExp][] = [
  ['locked', /is locked|locking protocol/],
  ['damaged', /malformed|not a database|no such (?:table|column|index)|table \w+ already exists/],
  ['damaged', /unsupported file format|corrupt|vtable constructor|invalid fts5 file format/],
  ['full', /disk is full|ENOSPC|EDQUOT|EFBIG/],
  ['io', /disk I\/O error|\b(?:EIO|ESTALE|ENOLCK|ENOTCONN|EHOSTDOWN)\b/],
  ['read-only', /readonly database|unable to open database|EACCES|EROFS|EPERM/],
];

export function asFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  const message = error instanceof Error ? error.message : String(error);
  const kind = MESSAGE_PATTERNS.find(([, symptom]) => symptom.test(message))?.[0];
  if (kind === 'io') return explainIoError(error as object, message);
  return kind ? new Fault(kind) : new Fault('unknown', message);
}

/** SQLite's extended codes for an I/O error: better-sqlite3 gives the name, and node:sqlite the number. */
const IO_ERRORS: Record<string, { number: number; action: string; growsFile?: true }> = {
  READ: { number: 266, action: 'reading' },
  WRITE: { number: 778, action: 'writing', growsFile: true },
  FSYNC: { number: 1034, action: 'syncing' },
  RDLOCK: { number: 2314, action: 'locking' },
  LOCK: { number: 3850, action: 'locking' },
  SHMOPEN: { number: 4618, action: 'creating shared memory', growsFile: true },
  SHMSIZE: { number: 4874, action: 'growing shared memory', growsFile: true },
  SHMLOCK: { number: 5130, action: 'locking shared memory' },
  SHMMAP: { number: 5386, action: 'mapping shared memory' },
};

function explainIoError({ code, errcode }: { code?: string; errcode?: number }, message: string): Fault {
  const [, known] =
    Object.entries(IO_ERRORS).find(([name, { number }]) => code === `SQLITE_IOERR_${name}` || errcode === number) ?? [];
  // SQLite reports a quota or a limit on a file's size in this way, and a full disk too if it is the shared memory.
  if (known?.growsFile) return new Fault('full');
  return new Fault('io', known ? `${known.action} failed` : message);
}

/** Turns any error into one with a cause and a cure. */
export function explainError(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const { path, code } = error as NodeJS.ErrnoException;
  if (!path) return asFault(error);
  return new Refusal(
    `cannot write ${path.replace(/\.\d+\.tmp$/, '')} (${code})`,
    'Check its permissions and the free space, then try again.',
  );
}
