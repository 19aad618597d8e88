import { recordCommand } from '../../facts/findings/commands';
import { type Harvested, harvestEarlierReplies, harvestNotes } from '../../facts/notes/harvest';
import { concealSecrets, makeStorable, markSecrets } from '../../facts/privacy/storable';
import { isWithdrawn } from '../../facts/tables/authorship';
import { isOnlyCommand } from '../../facts/tables/chat-commands';
import { awaitsSecondPrompt, withdrawAbandoned, withdrawBlocked, withdrawTurn } from '../../facts/turns/authorship';
import { adoptScriptedTurns, type StoredTurn, storeTurn } from '../../facts/turns/store-turn';
import { isChatCommand } from '../../hosts/chat-command';
import type { TranscriptEntry } from '../../hosts/transcript';
import { pathWithin } from '../../lib/files/files';
import { fingerprint } from '../../lib/text/hash';
import { keepLettersAndDigits } from '../../lib/text/terms';
import { dateTranscriptRow } from '../../store/clock';
import type { Database } from '../../store/database';
import { oweBrief } from '../../store/owed-briefs';
import { linkToParent, saveEdit, savePlanFile, setParentIfUnknown } from '../../store/sessions';
import type { Turn } from '../../store/turn';
import { findTurnsWithSameText, isSighted, listUnsightedSummaries, saveSighting } from '../../store/turns';
import { homeFolder } from '../../workspace/locate';
import { storeCommandRow } from './command-rows';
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
  if (entry.type === 'plan-file') {
    savePlanFile(db, sessionId, concealSecrets(db, makePortable(entry.path, folders)));
    return 'no-turn';
  }
  if (entry.type === 'command') {
    recordCommand(db, { ...entry, sessionId });
    return 'no-turn';
  }
  if (entry.type === 'fork') {
    setParentIfUnknown(db, sessionId, entry.parentId);
    return 'no-turn';
  }
  // The abandoned turns may be in an earlier file, which the hook that saw the rewind had not read.
  if (isSighted(db, rowId) && !(isImported && entry.type === 'rewind')) {
    linkToParent(db, sessionId, rowId);
    // An export has no hashes of redacted secrets, so a restored store takes them from the transcript.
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
  if (entry.type === 'brief-due') {
    // An import leaves the row unseen, since the session may still be running, and its next hook must find it.
    if (isImported) return 'no-turn';
    oweBrief(db, sessionId, 'compaction');
    saveSighting(db, rowId, null);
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
  if (kind === 'reply' && isOnlyCommand(db, sessionId, promptId)) return 'no-turn';
  // A hook has stored the prompt only if it called another skill of that name.
  if (kind === 'prompt' && isChatCommand(turn.text) && !findHookTurn(db, turn)) {
    if (entry.type !== 'dequeued') storeCommandRow(db, turn, entry.type === 'machine-prompt', at);
    return 'no-turn';
  }
  const store = () => {
    const stored = storeTurn(db, turn, branch, entry.isHeadless);
    harvestEarlierReplies(db, stored?.earlier, branch);
    return stored ?? (turn.text ? 'purged' : 'no-turn');
  };
  // The row is not saved as seen: newer clients repeat this message in a row of its own, which must match the turn.
  if (entry.type === 'dequeued') return findTurnsWithSameText(db, turn).length > 0 ? 'known' : store();

  const hookTurn = findHookTurn(db, turn);
  if (entry.type === 'machine-prompt') {
    if (hookTurn) {
      withdrawTurn(db, hookTurn, 'machine', at);
      saveSighting(db, rowId, hookTurn);
    }
    return 'machine';
  }
  const outcome = hookTurn ? 'known' : store();
  saveSighting(db, rowId, hookTurn ?? turn.key);
  return outcome;
}

/** The memory holds no absolute path. A file outside the project and the home folder is known by its name. */
function makePortable(path: string, folders: string[]): string {
  const inHome = pathWithin([homeFolder()], path);
  return pathWithin(folders, path) ?? (inHome ? `~/${inHome}` : (/\.claude[\\/].*|[^\\/]*$/.exec(path)?.[0] ?? ''));
}

/**
 * Counts /compact as a headless run's second prompt, since the session goes on and needs a brief. Call inside a write.
 */
export function countAsSecondPrompt(db: Database, sessionId: string, branch: string | null): void {
  if (awaitsSecondPrompt(db, sessionId)) harvestEarlierReplies(db, adoptScriptedTurns(db, sessionId, branch), branch);
}

/** The key of the turn that a hook stored for this row. A message typed mid-turn may have the previous prompt's id. */
function findHookTurn(db: Database, turn: Omit<Turn, 'highlights'> & { sessionId: string }): string | undefined {
  const unmatched = findTurnsWithSameText(db, turn).filter(
    (hookTurn) => !hookTurn.sighted && !isWithdrawn(db, hookTurn.key),
  );
  const hookTurn = unmatched.find(({ promptId }) => promptId === turn.promptId) ?? unmatched[0];
  if (hookTurn || turn.kind !== 'summary') return hookTurn?.key;
  // The client rewords what stands around a summary, and each version does it differently.
  return listUnsightedSummaries(db, turn.sessionId).find(
    ({ text, at }) =>
      keepLettersAndDigits(turn.text).includes(keepLettersAndDigits(text)) ||
      Math.abs(Date.parse(at) - Date.parse(turn.at)) < SAME_COMPACTION_MS,
  )?.key;
}
