import type { Draft } from '../../facts/events';
import type { Source, TaskState } from '../../facts/facts';
import { findUnusedId } from '../../facts/ids';
import { isPurged } from '../../facts/privacy/purge-markers';
import { concealSecrets } from '../../facts/privacy/storable';
import { appendEvents } from '../../facts/tables/events';
import { factById, strongestFacts } from '../../facts/tables/facts';
import type { TranscriptEntry } from '../../hosts/transcript';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { fingerprint, shortId } from '../../lib/text/hash';
import type { Database } from '../../store/database';

type TodoEntry = Extract<TranscriptEntry, { type: 'todo' | 'todo-list' }>;

/** Mirrors the agent's task tools as tasks that belong to the session. */
export function syncTodos(db: Database, entry: TodoEntry, sessionId: string, branch: string | null): void {
  const source: Source = { sessionId, promptId: entry.promptId, speaker: 'agent', at: entry.at };
  const listed = new Set<string>();
  const append = (drafts: Draft[]) => appendEvents(db, fingerprint(entry.rowId), entry.at, drafts);

  const syncItem = (key: string, subject: string | undefined, state: TaskState | undefined) => {
    const id = todoId(db, sessionId, key);
    const known = factById(db, id);
    const text = shorten(toOneLine(concealSecrets(db, subject ?? '')), 300);
    listed.add(id);
    // A transcript that is read again must not take an item back through its earlier states.
    if (known && known.updatedAt > entry.at) return;
    if (!known) {
      if (!text || isPurged(db, { kind: 'plan', text, at: entry.at, promptId: null })) return;
      const own = { state: 'pending', priority: 'normal', branch: branch ?? undefined } as const;
      append([
        { type: 'added', subject: id, source, statement: { kind: 'task', text, quote: text, confidence: 1, ...own } },
      ]);
    }
    if (state && state !== (known?.state ?? 'pending')) append([{ type: 'moved', subject: id, state }]);
  };

  if (entry.type === 'todo') {
    syncItem(entry.key, entry.subject, entry.state);
    return;
  }
  for (const { subject, state } of entry.items) syncItem(subject, subject, state);
  const unlisted = strongestFacts(db, 'task', Number.POSITIVE_INFINITY, sessionId).filter(
    ({ id, updatedAt }) => !listed.has(id) && updatedAt <= entry.at,
  );
  append(unlisted.map(({ id }) => ({ type: 'moved', subject: id, state: 'dropped' })));
}

/** The same item always gets the same id, stepping past any other fact that has it. */
function todoId(db: Database, sessionId: string, key: string): string {
  const isOwn = (id: string) => {
    const source = factById(db, id)?.source;
    return source?.sessionId === sessionId && source.speaker === 'agent';
  };
  return findUnusedId(db, (attempt) => shortId([sessionId, key, attempt].join('\n')), isOwn);
}
