import type { Draft } from '../../facts/events';
import { requireFacts, splitIds } from '../../facts/find';
import { planRestorePredecessors } from '../../facts/history/predecessors';
import type { Project } from '../../workspace/open';
import { type Change, commitSteps } from './change';
import { isGlobalId, withGlobalMemory } from './global';

/** For the user's own command, whose ids may name global facts too. Those are forgotten in a change of their own. */
export function forgetFactsAnywhere(project: Project, given: string[]): Change {
  const ids = splitIds(given);
  const global = ids.filter((id) => isGlobalId(project, id));
  if (global.length === 0) return forgetFacts(project, ids);
  const own = ids.filter((id) => !global.includes(id));
  const here = own.length > 0 ? forgetFacts(project, own).facts : [];
  const change = withGlobalMemory(project, (owner) => forgetFacts(owner, global));
  return { ...change, facts: [...here, ...change.facts] };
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
