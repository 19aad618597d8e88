// Copilot CLI keeps each session in session-state/<session id>/events.jsonl.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listFileNames } from '../../lib/files/files';
import { asObject, asText, type JsonObject } from '../../lib/text/json';
import { homeFolder } from '../../workspace/locate';
import { asId, type HookPayload } from '../payload';
import { readLastRows } from '../reading';
import { type RowHeader, readTimestamp, type TranscriptFormat } from '../transcript';
import { blockUntil } from '../wait';
import { CopilotTranscriptReader } from './transcript-reader';

const REPLY_WAIT_MS = 1500;
const TAIL_BYTES = 16_384;

export const copilotHome = () => process.env.COPILOT_HOME || join(homeFolder(), '.copilot');
const sessionsFolder = () => join(copilotHome(), 'session-state');

export const copilotTranscripts: TranscriptFormat = {
  createReader: (_promptId, now) => new CopilotTranscriptReader(now),
  readHeader,
  folders: () => [sessionsFolder()],
  findBySession,
  // Only a file's first row says which project it belongs to.
  listCandidates: () =>
    listFileNames(sessionsFolder())
      .flatMap((sessionId) => findBySession(sessionId) ?? [])
      .map((path) => ({ path, belongsByLocation: () => false })),
};

/** Where the session's transcript is, or will be. */
export function locateTranscript(sessionId: string): string | undefined {
  return /^[\w-]+$/.test(sessionId) ? join(sessionsFolder(), sessionId, 'events.jsonl') : undefined;
}

function findBySession(sessionId: string): string | undefined {
  const path = locateTranscript(sessionId);
  return path && existsSync(path) ? path : undefined;
}

function readHeader(row: JsonObject): RowHeader | undefined {
  const data = asObject(row.data);
  if (!data || !asText(row.type)?.includes('.')) return undefined;
  const cwd = asText(asObject(data.context)?.cwd);
  return { sessionId: asId(data.sessionId), cwd, at: readTimestamp(row), isInSubagentFile: false };
}

/** Stop has no text, and Copilot writes its rows a moment late. It logs the event itself too, after the reply. */
export function waitForReply({ event, transcript, sentAt }: HookPayload): void {
  if (event !== 'Stop' || !transcript || !sentAt) return;
  const isSinceEvent = (row: JsonObject) => (readTimestamp(row) ?? '') >= sentAt;
  blockUntil(() => readLastRows(transcript.path, TAIL_BYTES).some(isSinceEvent), REPLY_WAIT_MS);
}
