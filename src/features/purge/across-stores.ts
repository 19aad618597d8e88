// One purge reaches the project's memory and the facts for all projects.

import type { Project } from '../../workspace/open';
import { findPurgeTarget, type PurgePlan, planPurge } from './plan';
import { NothingToPurge, type PurgeResult, purgeMemory } from './purge';

/** The project comes first among `stores`. The plan is the first one's, with the facts of all. */
export function planPurgeAcross(stores: [Project, ...Project[]], names: string[]): PurgePlan {
  return combine(
    divideNames(stores, names).map(([store, own]) => planPurge(store, findPurgeTarget(store.db, own), false)),
  );
}

export function purgeAcross(stores: [Project, ...Project[]], names: string[], takesOffered: boolean): PurgeResult {
  let refusal: unknown;
  const results = divideNames(stores, names).flatMap(([store, own]) => {
    try {
      return purgeMemory(store, own, takesOffered);
    } catch (error) {
      if (!(error instanceof NothingToPurge)) throw error;
      refusal ??= error;
      return [];
    }
  });
  if (results.length === 0) throw refusal;
  const restored = results.flatMap((result) => result.restored);
  return { ...combine(results), restored, scrubbed: results.every(({ scrubbed }) => scrubbed) };
}

/** An id goes to the stores that know it, and a string to all. An id that none knows is the project's to refuse. */
function divideNames(stores: [Project, ...Project[]], names: string[]): [Project, string[]][] {
  if (stores.length === 1) return [[stores[0], names]];
  const known = stores.map(({ db }) => names.filter((name) => findPurgeTarget(db, [name]).string === undefined));
  if (names.every((name) => known.flat().includes(name)))
    return stores.flatMap((store, index) => (known[index]?.length ? [[store, known[index]]] : []));
  return names.length === 1 ? stores.map((store) => [store, names]) : [[stores[0], names]];
}

function combine<Plan extends PurgePlan>(plans: Plan[]): Plan {
  const facts = new Map(plans.flatMap((plan) => plan.facts).map((fact) => [fact.id, fact]));
  return { ...(plans[0] as Plan), facts: [...facts.values()] };
}
