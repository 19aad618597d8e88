import type { Draft } from '../../facts/events';
import { requireFacts, splitIds } from '../../facts/find';
import { planRestorePredecessors } from '../../facts/history/predecessors';
import type { Project } from '../../workspace/open';
import { type Change, commitSteps } from './change';
import { changeInEachStore } from './global';

/** For the user's own command, whose ids may name global facts too. Those are forgotten in a change of their own. */
export function forgetFactsAnywhere(project: Project, given: string[]): Change {
  const changes = changeInEachStore(project, splitIds(given), forgetFacts);
  return changes.reduce((here, global) => ({ ...global, facts: [...here.facts, ...global.facts] }));
}

/** Forgets the facts in one change, and brings back what they had replaced. One unknown id refuses them all. */
export function forgetFacts(project: Project, ids: string[]): Change {
  return project.db.write(() => {
    const named = requireFacts(project, ids);
    const toForget = named.filter(({ status }) => status !== 'forgotten');
    const change = commitSteps(project, (append) => {
      // All go first, so that none of them is brought back, or keeps another's predecessor from coming back.
      append(toForget.map(({ id }): Draft => ({ type: 'forgotten', subject: id })));
      for (const { id, status } of toForget) if (status === 'active') append(planRestorePredecessors(project.db, id));
    });
    const unchanged = named.flatMap((fact) => (toForget.includes(fact) ? [] : { event: 'unchanged' as const, fact }));
    return { ...change, facts: [...unchanged, ...change.facts] };
  });
}
