import { rewriteWords } from '../../facts/events';
import { listAppliedPurges } from '../../facts/privacy/purge-markers';
import { concealEchoes } from '../../facts/privacy/storable';
import { redact } from '../../lib/secrets/redact';
import type { Project } from '../../workspace/open';
import { listLogRecords } from '../export/export';
import type { Mirror, Tips } from './mirror';
import { hasNewsToSend, listOutboxRecords, markSent, readOutboxSeq, wasLogRewritten } from './outbox';
import { PartWriter } from './parts';
import { readOwnProgress, updateOwnProgress } from './progress';
import { watchChanges } from './tables';

export interface Sending {
  machine: string;
  tips: Tips;
  /** The machines whose refs are to be deleted. This store has taken in what they held. */
  dropped: string[];
}

export interface Pushed {
  turns: number;
  /** How many events: each is one change to a fact or a tension. */
  changes: number;
  /** The ref now starts a new history, with the whole log. */
  isWhole: boolean;
}

/** Pushes what the remote lacks. `raced` means that a ref had moved meanwhile, and nothing was pushed. */
export async function sendLog(
  project: Project,
  mirror: Mirror,
  sending: Sending,
): Promise<Pushed | 'nothing' | 'raced'> {
  const { db } = project;
  const { machine, tips, dropped } = sending;
  const { sent } = readOwnProgress(db);
  const parent = sent && sent.commit === tips.get(machine) && dropped.length === 0 ? sent : undefined;
  if (!parent) watchChanges(db);
  const writer = new PartWriter(mirror, machine);
  const pushed: Pushed = { turns: 0, changes: 0, isWhole: false };

  function* toLines(records: Iterable<object>): Generator<string> {
    for (const record of records) {
      const sort = Reflect.get(record, 'record');
      if (sort === 'turn') pushed.turns++;
      if (sort === 'event') pushed.changes++;
      // An earlier Forge may have stored a secret that this one recognises.
      yield JSON.stringify(rewriteWords(record, (text) => concealEchoes(db, redact(text))));
    }
  }

  const covered = db.read(() => {
    const purges = listAppliedPurges(db);
    pushed.isWhole = parent?.purges.join() !== purges.join() || wasLogRewritten(db);
    if (pushed.isWhole) writer.prepare(toLines(listLogRecords(project)), purges, undefined);
    else if (hasNewsToSend(db)) writer.prepare(toLines(listOutboxRecords(db)), purges, parent?.commit);
    else return undefined;
    return { outboxSeq: readOutboxSeq(db), purges };
  });
  if (!covered) return 'nothing';
  if (pushed.isWhole && tips.has(machine)) mirror.discard(); // It has the old history.
  const pushing = { ...covered, commit: await writer.commit() };
  db.write(() => updateOwnProgress(db, { pushing }));
  if (!(await mirror.push(machine, pushing.commit, dropped, tips))) return 'raced';
  markSent(db, pushing);
  return pushed;
}
