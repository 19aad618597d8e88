import { unconfirmedPrompts } from '../../facts/tables/authorship';
import { withdrawUnsent } from '../../facts/turns/authorship';
import { findTranscript } from '../../hosts/hosts';
import type { TranscriptEntry, TranscriptFile, TranscriptReader } from '../../hosts/transcript';
import { fingerprintBytesBefore, type Line, readNewLines } from '../../lib/files/json-lines';
import { DAY_MS, formatCount } from '../../lib/text/display';
import type { Database } from '../../store/database';
import {
  type Bookmark,
  bookmarkOf,
  listSessionsSince,
  NO_BOOKMARK,
  saveBookmark,
  touchSession,
} from '../../store/sessions';
import type { Project } from '../../workspace/open';
import { makeDisabledTest } from './disabled';
import { storeEntry } from './store-entry';
import { reportUnknownInput } from './unknown-input';
import type { Delivery } from './waiting';

// Small enough that other sessions never wait long for the lock.
const ENTRIES_PER_TRANSACTION = 100;
const CHECKED_SESSIONS = 8;
const CHECK_MS = 200;

interface Transcript {
  file: TranscriptFile | undefined;
  checkout: string;
  deadline: number;
  /** The prompt that this hook runs for. The client may not have written its row yet. */
  runningPromptId: string | null;
}

/**
 * Reads what the transcript has gained since the last time, until `deadline`.
 * `finish` runs in the last transaction, so a hook that has little to read commits once.
 */
export function catchUpOnTranscript<Result>(
  project: Project,
  { sessionId, at, branch }: Delivery,
  { file, checkout, deadline, runningPromptId }: Transcript,
  finish: () => Result,
): Result {
  const { db } = project;
  if (!file) {
    return db.write(() => {
      touchSession(db, sessionId, at, branch);
      return finish();
    });
  }
  const bookmark = loadValidBookmark(db, sessionId, file);
  const reader = resumeReader(bookmark, file, sessionId, at);
  const folders = [checkout, project.checkout, project.root];
  const wasDisabled = makeDisabledTest(sessionId);
  let { offset } = bookmark;
  const commit = () => {
    touchSession(db, sessionId, at, branch);
    for (const entry of reader.take()) if (!wasDisabled(entry)) storeEntry(db, entry, { sessionId, branch, folders });
    if (offset === bookmark.offset) return;
    const fingerprint = file.format.database ? null : fingerprintBytesBefore(file.path, offset);
    saveBookmark(db, sessionId, { offset, promptId: reader.promptId, fingerprint, tip: reader.tip });
  };

  let unknownRows = 0;
  for (const { text, end } of readLinesFrom(file, sessionId, offset)) {
    if (text && !feedRow(reader, text, `${sessionId}@${end}`)) unknownRows++;
    offset = end;
    if (reader.size >= ENTRIES_PER_TRANSACTION && reader.atRest) db.write(commit);
    if (Date.now() > deadline) break;
  }
  if (unknownRows > 0)
    reportUnknownInput(project, `skipped ${formatCount(unknownRows, 'transcript row')} of unknown shape`);
  const isReadWhole = offset > 0 && Date.now() <= deadline;
  return db.write(() => {
    commit();
    if (isReadWhole) withdrawUnsent(db, sessionId, [runningPromptId, reader.promptId], at);
    return finish();
  });
}

/**
 * No hook runs when a prompt is blocked, or between a rewind and the end of the next turn. So whoever is about to read
 * the memory first looks up the unanswered prompts of other sessions in their transcripts.
 */
export function checkUnansweredPrompts({ db }: Project, ownSessionId?: string): void {
  const now = new Date();
  const recent = listSessionsSince(db, new Date(now.getTime() - DAY_MS).toISOString(), 'hooks').slice(
    0,
    CHECKED_SESSIONS,
  );
  for (const { id: sessionId, branch } of recent) {
    const isWaiting = () => unconfirmedPrompts(db, sessionId).some(({ isAnswered }) => !isAnswered);
    const file = sessionId !== ownSessionId && isWaiting() && findTranscript(sessionId);
    if (!file) continue;
    const bookmark = loadValidBookmark(db, sessionId, file);
    const reader = resumeReader(bookmark, file, sessionId, now.toISOString());
    const wasDisabled = makeDisabledTest(sessionId);
    for (const { text, end } of readLinesFrom(file, sessionId, bookmark.offset)) {
      if (text) feedRow(reader, text, `${sessionId}@${end}`);
      const entries = reader.takeSettled().filter((entry) => affectsPrompts(entry) && !wasDisabled(entry));
      if (entries.length > 0) {
        db.write(() => entries.map((entry) => storeEntry(db, entry, { sessionId, branch, folders: [] })));
        if (!isWaiting()) break;
      }
      if (Date.now() > now.getTime() + CHECK_MS) break;
    }
  }
}

/** Returns whether the reader understood the row. One that makes it throw would otherwise stop every later hook too. */
function feedRow(reader: TranscriptReader, line: string, fallbackId: string): boolean {
  try {
    return !['unreadable', 'unknown'].includes(reader.feed(line, fallbackId));
  } catch {
    return false;
  }
}

/** A reply shows that its prompt was sent. Left for later, it would be dated after the prompts that follow it. */
function affectsPrompts(entry: TranscriptEntry): boolean {
  if (entry.type === 'turn') return entry.kind === 'prompt' || entry.kind === 'reply';
  return ['blocked', 'rewind', 'machine-prompt'].includes(entry.type);
}

/** A transcript that was trimmed or replaced is read from its start, whatever size it has grown to since. */
function loadValidBookmark(db: Database, sessionId: string, { path }: TranscriptFile): Bookmark {
  const bookmark = bookmarkOf(db, sessionId);
  // A bookmark in a database, or of store format 1 or 2, has no fingerprint.
  const isValid =
    bookmark.fingerprint === null || bookmark.fingerprint === fingerprintBytesBefore(path, bookmark.offset);
  return isValid ? bookmark : NO_BOOKMARK;
}

function readLinesFrom({ path, format }: TranscriptFile, sessionId: string, offset: number): Iterable<Line> {
  return format.database?.readLines(path, sessionId, offset) ?? readNewLines(path, offset);
}

function resumeReader(
  { offset, promptId, tip }: Bookmark,
  file: TranscriptFile,
  sessionId: string,
  now: string,
): TranscriptReader {
  function* earlierLines() {
    for (const { text, end } of readLinesFrom(file, sessionId, 0)) {
      if (end > offset) return;
      if (text) yield text;
    }
  }
  return file.format.createReader(promptId, now, offset > 0 ? { tip, earlierLines } : undefined, file.path);
}
