import { existsSync } from 'node:fs';
import { findFiles } from '../../lib/files/files';
import { asObject, type JsonObject } from '../../lib/text/json';
import { type RowHeader, readTimestamp, type TranscriptCandidate, type TranscriptFormat } from '../transcript';
import { findRecentFile, listSessionFolders } from './session-files';
import { asSessionHeader } from './session-header';
import { CodexTranscriptReader } from './transcript-reader';

export const codexTranscripts: TranscriptFormat = {
  createReader: (promptId, now, resumePoint, path) => new CodexTranscriptReader(promptId, now, resumePoint, path),
  readHeader,
  folders: listSessionFolders,
  findBySession: findRecentFile,
  listCandidates,
};

function readHeader(row: JsonObject): RowHeader | undefined {
  if (typeof row.type !== 'string' || !asObject(row.payload)) return undefined;
  const { threadId, cwd, isSubagent = false } = asSessionHeader(row) ?? {};
  return { sessionId: threadId, cwd, at: readTimestamp(row), isInSubagentFile: isSubagent };
}

/** All projects share the folders. A compressed file may be any project's, so import names it with the way to read it. */
function listCandidates(): TranscriptCandidate[] {
  const paths = listSessionFolders().flatMap((folder) => findFiles(folder, /^rollout-.*\.jsonl(?:\.zst)?$/));
  const isOnlyCompressed = (path: string) => path.endsWith('.zst') && !existsSync(path.replace(/\.zst$/, ''));
  return paths.map((path) => ({ path, belongsByLocation: () => isOnlyCompressed(path) }));
}
