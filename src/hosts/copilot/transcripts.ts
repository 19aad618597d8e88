// Copilot CLI keeps each session in session-state/<session id>/events.jsonl.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFileNames } from '../../lib/files/files';
import { readNewLines } from '../../lib/files/json-lines';
import { asObject, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { homeFolder } from '../../workspace/locate';
import { asId, type HookPayload } from '../payload';
import { type RowHeader, readTimestamp, type TranscriptFormat } from '../transcript';
import { CopilotTranscriptReader } from './transcript-reader';

const REPLY_WAIT_MS = 1500;
const POLL_MS = 15;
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
  const deadline = Date.now() + REPLY_WAIT_MS;
  while (!hasRowSince(transcript.path, sentAt) && Date.now() < deadline)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
}

function hasRowSince(path: string, time: string): boolean {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const tail = [...readNewLines(path, Math.max(0, size - TAIL_BYTES))];
  return tail.some(({ text }) => (readTimestamp(parseObject(text ?? '') ?? {}) ?? '') >= time);
}
