import { isGlobalPlace } from '../../facts/global';
import { listAppliedPurges } from '../../facts/privacy/purge-markers';
import { scriptedKeys } from '../../facts/tables/authorship';
import { allEvents } from '../../facts/tables/events';
import { allReadings, loggedNotes } from '../../facts/tables/notes';
import { listPurgeMarkers } from '../../facts/tables/purges';
import { restorationsOf } from '../../facts/tables/restorations';
import { allWorklists } from '../../facts/tables/worklists';
import { FORMAT_VERSION } from '../../store/schema';
import { allEarlierBranches } from '../../store/session-branches';
import { allEdits, allPlanFiles, allSessions } from '../../store/sessions';
import { speakerOf, type Turn } from '../../store/turn';
import { allSightings, allTurns } from '../../store/turns';
import { nameOf, type Project } from '../../workspace/open';

/** The lines of `forge export`: the whole log, read in one transaction. */
export function* exportLog(project: Project): Generator<object> {
  const { db } = project;
  db.exec('BEGIN');
  try {
    yield* listLogRecords(project);
    for (const list of allWorklists(db).reverse()) yield { record: 'worklist', ...list };
  } finally {
    db.exec('COMMIT');
  }
}

/** The part of an export that also syncs. Call inside a transaction. */
export function* listLogRecords(project: Project): Generator<object> {
  const { db } = project;
  const purges = listAppliedPurges(db);
  yield {
    record: 'forge',
    format: FORMAT_VERSION,
    name: nameOf(project),
    ...(isGlobalPlace(project) && { global: true }),
    ...(purges.length > 0 && { purges }),
  };
  for (const session of allSessions(db)) yield { record: 'session', ...session };
  for (const earlier of allEarlierBranches(db)) yield { record: 'branch', ...earlier };
  const [rowIds, scripted] = [allSightings(db), scriptedKeys(db)];
  for (const turn of allTurns(db)) yield toTurnRecord(turn, rowIds.get(turn.key), scripted.has(turn.key));
  for (const event of allEvents(db)) yield { record: 'event', ...event };
  for (const note of loggedNotes(db)) yield { record: 'note', ...note };
  for (const reading of allReadings(db)) yield { record: 'reading', ...reading };
  for (const edit of allEdits(db)) yield { record: 'edit', ...edit };
  for (const plan of allPlanFiles(db)) yield { record: 'plan-file', ...plan };
  for (const restoration of restorationsOf(db)) yield { record: 'restoration', ...restoration };
  for (const marker of listPurgeMarkers(db)) yield { record: 'purge', ...marker };
}

export function toTurnRecord(turn: Turn, rowId: string | undefined, isScripted: boolean): object {
  return { record: 'turn', speaker: speakerOf(turn.kind), ...turn, rowId, ...(isScripted && { scripted: true }) };
}
