import { type Harvested, harvestEarlierReplies, harvestNotes } from '../../facts/notes/harvest';
import { concealSecrets, makeStorable, markSecrets } from '../../facts/privacy/storable';
import { isWithdrawn } from '../../facts/tables/authorship';
import { awaitsSecondPrompt, withdrawAbandoned, withdrawBlocked, withdrawTurn } from '../../facts/turns/authorship';
import { adoptScriptedTurns, type StoredTurn, storeTurn } from '../../facts/turns/store-turn';
import type { TranscriptEntry } from '../../hosts/transcript';
import { pathWithin } from '../../lib/files/files';
import { fingerprint } from '../../lib/text/hash';
import { keepLettersAndDigits } from '../../lib/text/terms';
import { dateTranscriptRow } from '../../store/clock';
import type { Database } from '../../store/database';
import { linkToParent, saveEdit } from '../../store/sessions';
import type { Turn } from '../../store/turn';
import { findTurnsWithSameText, isSighted, listUnsightedSummaries, saveSighting } from '../../store/turns';
import { syncTodos } from './todos';

const SAME_COMPACTION_MS = 60_000;

export interface Origin {
  sessionId: string;
  branch: string | null;
  /** An edited file counts only if it is in one of these. */
  folders: string[];
  isImported?: boolean;
}

/** The turn or the notes that an entry added, or why it added none. */
export type EntryOutcome = StoredTurn | Harvested[] | 'known' | 'purged' | 'machine' | 'no-turn';

/** Stores what a transcript shows, unless a hook or another transcript already has. Call inside a write. */
export function storeEntry(
  db: Database,
  row: TranscriptEntry,
  { sessionId, branch, folders, isImported }: Origin,
): EntryOutcome {
  const entry = { ...row, at: dateTranscriptRow(db, sessionId, row) };
  const { rowId, promptId, at } = entry;
  if (entry.type === 'edit') {
    const path = pathWithin(folders, entry.path);
    if (path) saveEdit(db, sessionId, concealSecrets(db, path), at);
    return 'no-turn';
  }
  if (isSighted(db, rowId)) {
    linkToParent(db, sessionId, rowId);
    // An export carries no marks, so a restored store learns them here.
    if (isImported && entry.type === 'turn') markSecrets(db, entry.text);
    return entry.type === 'turn' ? 'known' : 'no-turn';
  }
  if (entry.type === 'blocked' || entry.type === 'rewind') {
    if (entry.type === 'blocked') withdrawBlocked(db, sessionId, makeStorable(db, entry.text), at);
    else withdrawAbandoned(db, sessionId, entry, at);
    saveSighting(db, rowId, null);
    return 'no-turn';
  }
  if (entry.type === 'manual-compaction') {
    countAsSecondPrompt(db, sessionId, branch);
    return 'no-turn';
  }
  if (entry.type === 'notes') {
    saveSighting(db, rowId, null);
    return harvestNotes(db, { ...entry, sessionId, branch, isImported });
  }
  if (entry.type === 'todo' || entry.type === 'todo-list') {
    syncTodos(db, entry, sessionId, branch);
    saveSighting(db, rowId, null);
    return 'no-turn';
  }
  const kind = entry.type === 'turn' ? entry.kind : 'prompt';
  const turn = { key: fingerprint(rowId), sessionId, promptId, at, kind, text: makeStorable(db, entry.text) };
  const record = () => {
    const recorded = storeTurn(db, turn, branch, entry.isHeadless);
    harvestEarlierReplies(db, recorded?.earlier, branch);
    return recorded ?? (turn.text ? 'purged' : 'no-turn');
  };
  // No sighting: a newer client also shows this message in a row of its own, which must find it.
  if (entry.type === 'dequeued') return findTurnsWithSameText(db, turn).length > 0 ? 'known' : record();

  const twin = unsightedTwin(db, turn);
  if (entry.type === 'machine-prompt') {
    if (twin) {
      withdrawTurn(db, twin, 'machine', at);
      saveSighting(db, rowId, twin);
    }
    return 'machine';
  }
  const intake = twin ? 'known' : record();
  saveSighting(db, rowId, twin ?? turn.key);
  return intake;
}

/** A /compact is a prompt too: whoever sends it means to go on, and needs the brief that follows. Call inside a write. */
export function countAsSecondPrompt(db: Database, sessionId: string, branch: string | null): void {
  if (awaitsSecondPrompt(db, sessionId)) harvestEarlierReplies(db, adoptScriptedTurns(db, sessionId, branch), branch);
}

/** The key of the turn that a hook stored for this row. A message typed mid-turn may have had the running turn's prompt id. */
function unsightedTwin(db: Database, turn: Omit<Turn, 'highlights'> & { sessionId: string }): string | undefined {
  const free = findTurnsWithSameText(db, turn).filter((twin) => !twin.sighted && !isWithdrawn(db, twin.key));
  const twin = free.find(({ promptId }) => promptId === turn.promptId) ?? free[0];
  if (twin || turn.kind !== 'summary') return twin?.key;
  // The client rewords what stands around a summary, and each version does it differently.
  return listUnsightedSummaries(db, turn.sessionId).find(
    ({ text, at }) =>
      keepLettersAndDigits(turn.text).includes(keepLettersAndDigits(text)) ||
      Math.abs(Date.parse(at) - Date.parse(turn.at)) < SAME_COMPACTION_MS,
  )?.key;
}
