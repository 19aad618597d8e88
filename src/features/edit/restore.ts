import { type Draft, FILE_CHANGE } from '../../facts/events';
import { type Fact, isAgentsOwn } from '../../facts/facts';
import { requireFact, requireFacts } from '../../facts/find';
import { eventsOfChange, historyOf } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { keepLettersAndDigits } from '../../lib/text/terms';
import type { Database } from '../../store/database';
import type { Project } from '../../workspace/open';
import { type Change, commitChange, commitSteps } from './change';
import { findConflicts, planTensions } from './conflicts';

/**
 * Brings back a fact that was forgotten, replaced or closed. Whatever took its place gives way to it, unless that is
 * locked or a teammate's. Such a fact, and any other that speaks against the restored one, gets a tension.
 */
export function restoreFact(project: Project, id: string): Change {
  return commitChange(project, () => {
    const fact = requireFact(project, id);
    return fact.status === 'active' ? fact : planRestoring(project.db, fact);
  });
}

/** Restores them in one change. If one cannot come back, none does. */
export function restoreFacts(project: Project, ids: string[]): Change {
  return project.db.write(() =>
    commitSteps(project, (append) => {
      for (const { id } of requireFacts(project, ids)) {
        const fact = requireFact(project, id);
        if (fact.status !== 'active') append(planRestoring(project.db, fact));
      }
    }),
  );
}

function planRestoring(db: Database, fact: Fact): Draft[] {
  const conflicts = findConflicts(db, fact);
  refuseIfRetiredByFile(db, fact);
  refuseIfSaidAgain(fact, conflicts.repeated);

  const standIns = [...findSuccessor(db, fact), ...findRevivedPredecessors(db, fact)];
  const giveWay = standIns.filter((other) => other.commitment !== 'locked' && !other.source.author);
  const replaced = isAgentsOwn(fact) ? giveWay.filter(isAgentsOwn) : giveWay;
  const rivals = new Map([...standIns, ...conflicts.rivals].map((other) => [other.id, other]));
  for (const other of replaced) rivals.delete(other.id);
  return [
    { type: 'restored', subject: fact.id, byUser: true },
    ...replaced.map((other): Draft => {
      const isAnswered = other.kind === 'exploration' && fact.kind !== 'exploration';
      return { type: isAnswered ? 'settled' : 'superseded', subject: other.id, by: fact.id };
    }),
    ...planTensions(
      db,
      [...rivals.values()].map((rival) => [fact, rival]),
    ),
  ];
}

/** The next reading of the shared files would retire such a fact again. */
function refuseIfRetiredByFile(db: Database, fact: Fact): void {
  const loss = historyOf(db, fact.id).findLast(({ type }) => type === 'superseded');
  if (!fact.removed && !(fact.status === 'superseded' && loss?.change.startsWith(FILE_CHANGE))) return;
  throw new Refusal(
    `${fact.id} ended when its shared file, ${toOneLine(fact.sharedIn ?? '')}, was removed`,
    'Bring the file back with git, or state the fact as your own with `forge remember`.',
  );
}

function refuseIfSaidAgain(fact: Fact, repeated: Fact | undefined): void {
  if (repeated && keepLettersAndDigits(repeated.text) === keepLettersAndDigits(fact.text))
    throw new Refusal(
      `${repeated.id} already says the same as ${fact.id}`,
      'It holds, so there is nothing to restore.',
    );
}

/** The active fact at the end of its chain of replacements. The answer to a question stays when that is reopened. */
function findSuccessor(db: Database, fact: Fact): Fact[] {
  const last = listSuccessors(db, fact.supersededBy).find(({ status }) => status === 'active');
  return last && (fact.kind !== 'exploration' || last.kind === 'exploration') ? [last] : [];
}

/** The fact with this id, the one that replaced it, and so on. */
function listSuccessors(db: Database, firstId: string | undefined): Fact[] {
  const chain: Fact[] = [];
  let next = factById(db, firstId ?? '');
  while (next && !chain.some(({ id }) => id === next?.id)) {
    chain.push(next);
    next = factById(db, next.supersededBy ?? '');
  }
  return chain;
}

/** The facts that it had replaced, and that came back when it was forgotten. */
function findRevivedPredecessors(db: Database, fact: Fact): Fact[] {
  const forgetting = historyOf(db, fact.id).findLast(({ type }) => type === 'forgotten');
  if (fact.status !== 'forgotten' || !forgetting) return [];
  return eventsOfChange(db, forgetting.change).flatMap(({ type, subject }) => {
    const revived = type === 'restored' ? factById(db, subject) : undefined;
    const lostTo = historyOf(db, subject)
      .flatMap((event) => ('by' in event ? [event.by] : []))
      .at(-1);
    // One change can forget several facts, each with predecessors of its own.
    const isOwn = listSuccessors(db, lostTo).some(({ id }) => id === fact.id);
    return revived?.status === 'active' && isOwn ? revived : [];
  });
}
