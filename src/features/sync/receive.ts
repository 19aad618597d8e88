import { rewriteWords } from '../../facts/events';
import type { Addition } from '../../facts/history/merge';
import { listAppliedPurges } from '../../facts/privacy/purge-markers';
import { concealEchoes } from '../../facts/privacy/storable';
import { selectEvents } from '../../facts/tables/events';
import { type JsonObject, parseObject } from '../../lib/text/json';
import { ERASED_MARK } from '../../lib/text/wordings';
import type { Database } from '../../store/database';
import { FORMAT_VERSION } from '../../store/schema';
import { planFileOf } from '../../store/sessions';
import { turnByKey } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { storeAll } from '../import/batches';
import { type ExportLine, parseExportLine } from '../import/export-schema';
import { Restorer } from '../import/restore';
import type { Tally } from '../import/tally';
import type { Mirror } from './mirror';
import { writeReceived } from './outbox';
import { listCommits, readParts } from './parts';
import { type Bookmark, readBookmark, saveBookmark } from './progress';

/** Another machine's ref, and the purges that it has applied. */
export interface MachineLog {
  machine: string;
  commit: string;
  purges: string[];
}

interface ReceivedLine {
  line: ExportLine;
  isLatest: boolean;
}

/** Merges what is new in a log. It can be stopped at any moment and run again. */
export async function receiveLog(project: Project, mirror: Mirror, log: MachineLog, tally: Tally): Promise<void> {
  const { db } = project;
  const { machine, commit, purges } = log;
  const saved = readBookmark(db, machine);
  if (saved?.commit === commit) return;
  // What a purge erased can be told only from a whole log.
  const knowsSamePurges = purges.join() === listAppliedPurges(db).join();
  const { commits, isContinued } = await listCommits(mirror, commit, knowsSamePurges ? saved?.commit : undefined);
  const bookmark = isContinued ? saved : undefined;
  const resumption = bookmark && { renamed: bookmark.renamed, unlisted: listUnlisted(db, bookmark), purges };
  const restorer = new Restorer(project, tally, FORMAT_VERSION, resumption);
  const write = (work: () => void) => writeReceived(db, work);

  for await (const part of readParts(mirror, commits))
    await storeAll(write, parseLines(db, part, machine, tally), (received) => storeLine(db, restorer, received));
  // A purge with a line missing would erase other words here than it did there, so it waits for a sound log.
  const applied = listAppliedPurges(db);
  if (tally.damage.has(machine) && purges.some((at) => !applied.includes(at))) return;
  write(() => {
    restorer.finish();
    const unlistedIds = listUnlisted(db, bookmark).flatMap(({ subject }) =>
      restorer.hasListed(subject) ? [] : subject,
    );
    const eventSeq = db.count('SELECT coalesce(max(seq), 0) FROM events');
    saveBookmark(db, machine, { commit, purges, renamed: [...restorer.ids.renamed], unlistedIds, eventSeq });
  });
}

/** The additions of this store's facts that the log had not listed by the bookmark. */
function listUnlisted(db: Database, bookmark: Bookmark | undefined): Addition[] {
  const { unlistedIds = [], eventSeq = 0 } = bookmark ?? {};
  const isFirstAdded = `NOT EXISTS (SELECT 1 FROM events AS other
    WHERE other.subject = events.subject AND other.type = 'added' AND other.seq <= ?)`;
  return [
    ...selectEvents(
      db,
      "WHERE subject IN (SELECT value FROM json_each(?)) AND type = 'added' ORDER BY seq",
      JSON.stringify(unlistedIds),
    ),
    ...selectEvents(db, `WHERE seq > ? AND type = 'added' AND ${isFirstAdded} ORDER BY seq`, eventSeq, eventSeq),
  ] as Addition[];
}

function* parseLines(db: Database, part: string, machine: string, tally: Tally): Generator<ReceivedLine> {
  for (const [index, text] of part.split('\n').entries()) {
    const value = text ? parseObject(text) : undefined;
    const line = value && parseExportLine(dropKnownText(db, value));
    if (line) yield { line, isLatest: value.latest === true };
    else if (text.trim()) tally.skipDamaged('invalid', machine, index + 1);
  }
}

/** Every machine passes a turn on, and redacting it is most of the work. Only a purge changes the text of a known turn. */
function dropKnownText(db: Database, value: JsonObject): JsonObject {
  const { record, key, text } = value;
  if (record !== 'turn' || typeof key !== 'string' || String(text).includes(ERASED_MARK)) return value;
  return turnByKey(db, key) ? { ...value, text: '' } : value;
}

function storeLine(db: Database, restorer: Restorer, { line, isLatest }: ReceivedLine): void {
  if (line.record === 'plan-file' && !isLatest && planFileOf(db, line.sessionId)) return;
  // A session on another machine is not running here, so its work is there to be taken up.
  const arrived = line.record === 'session' ? { ...line, endReason: line.endReason ?? 'time_gap' } : line;
  restorer.store(rewriteWords(arrived, (text) => concealEchoes(db, text)));
  if (isLatest && line.record === 'branch')
    db.run(
      'UPDATE earlier_branches SET branch = ? WHERE session_id = ? AND until = ?',
      line.branch,
      line.sessionId,
      line.until,
    );
  if (isLatest && line.record === 'session')
    db.run(
      'UPDATE sessions SET branch = coalesce(?, branch), parent_id = coalesce(?, parent_id) WHERE id = ? AND last_at = ?',
      ...[line.branch, line.parentId, line.id, line.lastAt],
    );
}
