import { jsonLines } from '../claude/lines';
import { TranscriptReader } from '../claude/transcript';
import { bookmarkOf, saveBookmark, touchSession } from '../store/sessions';
import { takeIn } from './entries';
import type { Project } from './open';
import type { Delivery } from './waiting';

// Small enough that other sessions never wait long for the lock.
const ENTRIES_PER_TRANSACTION = 100;

/**
 * Reads what the transcript has gained since the last time, until `deadline`.
 * `finish` runs in the last transaction, so a hook that has little to read commits once.
 */
export function catchUp<Result>(
  project: Project,
  { sessionId, at, branch }: Delivery,
  transcript: { path: string | undefined; checkout: string; deadline: number },
  finish: () => Result,
): Result {
  const { db } = project;
  const bookmark = bookmarkOf(db, sessionId);
  const reader = new TranscriptReader(bookmark.promptId, at);
  const folders = [transcript.checkout, project.checkout, project.root];
  let { offset } = bookmark;
  const commit = () => {
    touchSession(db, sessionId, at, branch);
    for (const entry of reader.take()) takeIn(db, entry, { sessionId, branch, folders });
    if (offset !== bookmark.offset) saveBookmark(db, sessionId, { offset, promptId: reader.promptId });
  };

  for (const { text, end } of transcript.path ? jsonLines(transcript.path, offset) : []) {
    if (text) reader.feed(text, `${sessionId}@${end}`);
    offset = end;
    if (reader.size >= ENTRIES_PER_TRANSACTION && reader.atRest) db.write(commit);
    if (Date.now() > transcript.deadline) break;
  }
  return db.write(() => {
    commit();
    return finish();
  });
}
