import type { TranscriptFormat } from '../transcript';
import { dataFolder, findDatabaseOf, listDatabases, listSessions, readLines } from './database';
import { OpenCodeTranscriptReader } from './transcript-reader';

export const openCodeTranscripts: TranscriptFormat = {
  database: { listSessions, readLines },
  createReader: (_promptId, now, resumePoint) => new OpenCodeTranscriptReader(now, resumePoint?.tip),
  readHeader: () => undefined,
  folders: () => [dataFolder()],
  findBySession: (sessionId) => (sessionId.startsWith('ses') ? findDatabaseOf(sessionId) : undefined),
  listCandidates: () => listDatabases().map((path) => ({ path, belongsByLocation: () => false })),
};
