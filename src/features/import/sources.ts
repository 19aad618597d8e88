import { accessSync, constants, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { TRANSCRIPT_FORMATS } from '../../hosts/hosts';
import type { TranscriptFormat } from '../../hosts/transcript';
import { Refusal } from '../../lib/errors';
import { findFiles } from '../../lib/files/files';
import { readAllLines } from '../../lib/files/json-lines';
import { asText, parseObject } from '../../lib/text/json';

// A transcript names its session, folder and time within its first few rows.
const HEAD_LINES = 200;
const SESSION_FILE = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\.jsonl$/;

export interface Transcript {
  sort: 'transcript';
  format: TranscriptFormat;
  path: string;
  bytes: number;
  sessionId: string;
  /** Where the session started. */
  cwd: string | undefined;
  startedAt: string;
  /** A fork has the same start time as its parent. This and `createdMs` sort it after the parent. */
  namesOtherSession: boolean;
  createdMs: number;
}

export interface ExportFile {
  sort: 'export';
  path: string;
  bytes: number;
  format: unknown;
  /** It is from `forge export --global`. */
  isGlobal: boolean;
}

interface SkippedFile {
  sort: 'skipped';
  path: string;
  why: string;
}

export type FolderTest = (cwd: string) => boolean;

export type Source = Transcript | ExportFile | SkippedFile;

/** The files that these paths name, and the `.jsonl` files anywhere under the folders among them. */
export function findSources(paths: string[], isInProject: FolderTest = () => false): Source[] {
  const files = paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Refusal(`there is no ${path}`, 'Give a transcript, a folder of them, or an export.');
    return stats.isDirectory() ? findFiles(resolve(path), /\.jsonl(?:\.zst)?$/i) : [resolve(path)];
  });
  return [...new Set(files)].flatMap((path) => identifySources(path, isInProject));
}

/** A client's database holds the sessions of all projects, and gives a source for each of this project's. */
export function identifySources(path: string, isInProject: FolderTest): Source[] {
  return listDatabaseSessions(path, isInProject) ?? [identifyFile(path)];
}

function listDatabaseSessions(path: string, isInProject: FolderTest): Transcript[] | undefined {
  for (const format of TRANSCRIPT_FORMATS) {
    const sessions = format.database?.listSessions(path, isInProject);
    if (sessions)
      return sessions.map((session) => ({ sort: 'transcript', format, path, namesOtherSession: false, ...session }));
  }
  return undefined;
}

function identifyFile(path: string): Source {
  try {
    accessSync(path, constants.R_OK);
    return statSync(path).isFile() ? identifyByContent(path) : { sort: 'skipped', path, why: 'not a regular file' };
  } catch (error) {
    return { sort: 'skipped', path, why: `cannot be read (${(error as NodeJS.ErrnoException).code})` };
  }
}

function identifyByContent(path: string): Source {
  const { size: bytes, birthtimeMs, mtime } = statSync(path);
  const skip = (why: string): Source => ({ sort: 'skipped', path, why });
  if (/\.zst$/i.test(path)) return skip('compressed; unpack it with `zstd -d`, and import again');
  let [sessionId, cwd, startedAt]: (string | undefined)[] = [];
  let lines = 0;
  let format: TranscriptFormat | undefined;
  for (const { text } of readAllLines(path)) {
    const row = parseObject(text ?? '') ?? {};
    if (row.record === 'forge')
      return { sort: 'export', path, bytes, format: row.format, isGlobal: row.global === true };
    if (asText(row.record)) return skip('an export that has lost its first line');
    // The first format takes any row that has a type.
    format ??= TRANSCRIPT_FORMATS.findLast((candidate) => candidate.readHeader(row, path));
    const header = format?.readHeader(row, path);
    if (header?.isInSubagentFile) return skip("a subagent's transcript, which holds none of your words");
    sessionId ??= header?.sessionId;
    cwd ??= header?.cwd;
    startedAt ??= header?.at;
    if ((sessionId && cwd && startedAt) || ++lines >= HEAD_LINES) break;
  }
  if (!format) return skip(bytes === 0 ? 'empty' : "neither an agent's transcript nor a Forge export");
  // The rows that a fork copied may still name the parent.
  const named = SESSION_FILE.test(basename(path)) || !sessionId ? basename(path, '.jsonl') : sessionId;
  startedAt ??= mtime.toISOString();
  const namesOtherSession = sessionId !== undefined && sessionId !== named;
  return {
    sort: 'transcript',
    format,
    path,
    bytes,
    sessionId: named,
    cwd,
    startedAt,
    namesOtherSession,
    createdMs: birthtimeMs,
  };
}
