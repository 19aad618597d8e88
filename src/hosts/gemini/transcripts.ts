// A session's transcript is chats/session-<time>-<the first eight characters of its id>.jsonl.
import { join } from 'node:path';
import { listFileNames, pathWithin } from '../../lib/files/files';
import type { JsonObject } from '../../lib/text/json';
import { asId } from '../payload';
import { type RowHeader, readTimestamp, type TranscriptCandidate, type TranscriptFormat } from '../transcript';
import { listTemporaryFolders, projectFolderOf, readStartFolder } from './folders';
import { isHeadlessRun } from './prompts';
import { isHeader } from './rows';
import { GeminiTranscriptReader } from './transcript-reader';

export const geminiTranscripts: TranscriptFormat = {
  createReader: (_promptId, now, resumePoint, path) =>
    new GeminiTranscriptReader(now, (sessionId, prompt) => isHeadlessRun(path, sessionId, prompt), resumePoint),
  readHeader,
  folders: listTemporaryFolders,
  findBySession,
  listCandidates,
};

export function isTranscriptOf(sessionId: string, path: string): boolean {
  return path.endsWith(`-${sessionId.slice(0, 8)}.jsonl`);
}

function readHeader(row: JsonObject, path: string): RowHeader | undefined {
  if (!isHeader(row)) return undefined;
  const cwd = readStartFolder(projectFolderOf(path));
  return {
    sessionId: asId(row.sessionId),
    cwd,
    at: readTimestamp({ timestamp: row.startTime }),
    isInSubagentFile: row.kind === 'subagent',
  };
}

/** A resume can leave a later, empty file with the same id, so the earliest is taken. */
function findBySession(sessionId: string): string | undefined {
  return listProjectFolders()
    .flatMap(listTranscripts)
    .find((path) => isTranscriptOf(sessionId, path));
}

function listCandidates(checkouts: string[]): TranscriptCandidate[] {
  const isInCheckout = (start: string | undefined) => start && pathWithin(checkouts, start) !== undefined;
  return listProjectFolders()
    .filter((folder) => isInCheckout(readStartFolder(folder)))
    .flatMap(listTranscripts)
    .map((path) => ({ path, belongsByLocation: () => false }));
}

function listProjectFolders(): string[] {
  return listTemporaryFolders().flatMap((root) => listFileNames(root).map((name) => join(root, name)));
}

function listTranscripts(projectFolder: string): string[] {
  const chats = join(projectFolder, 'chats');
  const names = listFileNames(chats).filter((name) => /^session-.*\.jsonl$/.test(name));
  return names.sort().map((name) => join(chats, name));
}
