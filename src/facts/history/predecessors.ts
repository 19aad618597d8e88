import type { Database } from '../../store/database';
import { parsePosition } from '../compare/position';
import { findRelation, isRelationTrusted } from '../compare/relation';
import { coversScope } from '../compare/scope';
import type { Draft } from '../events';
import type { Fact, Scope } from '../facts';
import { wasAddedAfter } from '../tables/events';
import { factById, factsReplacedBy, findFactsAbout } from '../tables/facts';

/** Plans to restore the facts that a mistaken fact replaced, except those that a later fact has overtaken. */
export function planRestorePredecessors(db: Database, id: string): Draft[] {
  const successors = new Set([id]);
  const toRestore: Fact[] = [];
  for (const successor of successors) {
    for (const fact of factsReplacedBy(db, successor)) {
      if (fact.status === 'forgotten') successors.add(fact.id);
      else if (!isOvertaken(db, fact, successor, id)) toRestore.push(fact);
    }
  }
  return toRestore.map((fact) => ({ type: 'restored', subject: fact.id }));
}

/** When a fact turns out to hold only in `scope`, the wider facts that it replaced hold again. */
export function planRestoreOutside(db: Database, id: string, scope: Scope): Draft[] {
  return planRestorePredecessors(db, id).filter(({ subject }) => !coversScope(scope, factById(db, subject) ?? {}));
}

/** Whether a fact that came after its successor, other than the mistake, says the same or speaks against it. */
function isOvertaken(db: Database, fact: Fact, successor: string, mistake: string): boolean {
  return findFactsAbout(db, fact.text).some((later) => {
    if (later.id === mistake || later.source.speaker !== 'user' || !wasAddedAfter(db, later.id, successor))
      return false;
    if (!coversScope(later, fact)) return false;
    const [newer, older] = [parsePosition(later), parsePosition(fact)];

    return findRelation(newer, older, false) !== undefined && isRelationTrusted(newer, older);
  });
}
