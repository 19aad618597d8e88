import type { Draft } from '../../facts/events';
import type { TranscriptEntry } from '../../hosts/transcript';
import type { Database } from '../../store/database';
import { recordBranchSwitch } from '../../store/session-branches';
import { linkToParent, savePastSession } from '../../store/sessions';
import { makeDisabledTest } from '../capture/disabled';
import { type Origin, storeEntry } from '../capture/store-entry';
import { setRefinementState } from '../model/queue';
import { makeLateFactUpdater } from './late-facts';
import { readWholeLines } from './lines';
import type { Transcript } from './sources';
import type { Tally } from './tally';

// A long stretch of tool output gives no entry, and progress must still be shown.
const BYTES_BETWEEN_PAUSES = 8_000_000;

export interface EntryWithOrigin {
  entry: TranscriptEntry;
  origin: Origin;
}

/**
 * The entries of all the transcripts by their time, so that a change of mind comes after what it changed even where
 * sessions overlap. A file is open only while its session runs. Undefined is a chance to pause.
 */
export function* readEntriesInOrder(
  transcripts: Transcript[],
  checkouts: string[],
  tally: Tally,
): Generator<EntryWithOrigin | undefined> {
  const streams = transcripts
    .toSorted(
      (a, b) =>
        Date.parse(a.startedAt) - Date.parse(b.startedAt) ||
        Number(a.namesOtherSession) - Number(b.namesOtherSession) ||
        a.createdMs - b.createdMs,
    )
    .map((transcript) => ({
      at: transcript.startedAt,
      hasBegun: false,
      next: undefined as EntryWithOrigin | undefined,
      rest: readEntries(transcript, checkouts, tally),
    }));
  const running: typeof streams = [];
  while (streams.length + running.length > 0) {
    const earliest = [...running, ...streams.slice(0, 1)].reduce((best, other) => (other.at < best.at ? other : best));
    if (earliest === streams[0]) running.push(...streams.splice(0, 1));
    if (earliest.hasBegun) yield earliest.next;
    const { done, value } = earliest.rest.next();
    if (done) running.splice(running.indexOf(earliest), 1);
    else Object.assign(earliest, { hasBegun: true, next: value, at: value?.entry.at ?? earliest.at });
  }
}

function* readEntries(
  transcript: Transcript,
  checkouts: string[],
  tally: Tally,
): Generator<EntryWithOrigin | undefined, void> {
  const { path, sessionId, cwd, startedAt } = transcript;
  const reader = transcript.format.createReader(null, startedAt, undefined, path);
  const folders = [...checkouts, ...(cwd ? [cwd] : [])];
  const addOrigin = (entry: TranscriptEntry) => ({
    entry,
    origin: { sessionId, branch: reader.branch, folders, isImported: true },
  });
  const wasDisabled = makeDisabledTest(sessionId);
  const keepEnabled = (entries: TranscriptEntry[]) => entries.filter((entry) => !wasDisabled(entry)).map(addOrigin);
  const lines = transcript.format.database?.readLines(path, sessionId, 0);
  let pausedAt = 0;
  for (const { text, end, number } of readWholeLines(transcript, tally, lines)) {
    const sort = reader.feed(text, `${sessionId}@${end}`);
    if (sort === 'unreadable') tally.skipDamaged(sort, path, number);
    else if (sort !== 'conversation') tally.skip(sort === 'unknown' ? 'other' : sort);
    if (reader.size > 0) yield* keepEnabled(reader.takeSettled());
    if (end - pausedAt < BYTES_BETWEEN_PAUSES) continue;
    pausedAt = end;
    yield undefined;
  }
  yield* keepEnabled(reader.take());
}

/** Stores entries, in the order of their transcripts. Call it inside a write. */
export function makeEntryStorer(db: Database, tally: Tally): (found: EntryWithOrigin) => void {
  // A fork starts with copies of its parent's rows, and its own time starts after them.
  const lastCopied = new Map<string, string>();
  const updateLateFact = makeLateFactUpdater(db);
  const countFacts = (drafts: Draft[], change: string) => {
    for (const { subject } of drafts.filter(({ type }) => type === 'added')) {
      tally.factIds.add(subject);
      updateLateFact(subject, change);
    }
  };
  return ({ entry, origin }) => {
    const { sessionId: id, branch } = origin;
    const outcome = storeEntry(db, entry, origin);
    if (outcome === 'known') lastCopied.set(id, entry.rowId);
    if (typeof outcome === 'string') {
      if (outcome !== 'no-turn') tally.skip(outcome);
      return;
    }
    if (Array.isArray(outcome)) {
      for (const { drafts, turnKey } of outcome) countFacts(drafts, turnKey ?? entry.rowId);
      return;
    }
    recordBranchSwitch(db, id, entry.at, branch);
    savePastSession(db, { id, startedAt: entry.at, lastAt: entry.at, endReason: 'time_gap', branch, parentId: null });
    const copied = lastCopied.get(id);
    if (copied) linkToParent(db, id, copied);
    setRefinementState(db, outcome.turn.key, 'held');
    tally.addTurn(outcome.turn);
    countFacts([...(outcome.earlier?.drafts ?? []), ...outcome.drafts], outcome.turn.key);
  };
}
