import { DAY_MS } from '../lib/text/display';
import { type Fact, type Kind, weighFact } from './facts';

const KIND_WEIGHTS: Record<Kind, number> = {
  constraint: 1,
  rejection: 1,
  lesson: 0.95,
  decision: 0.95,
  goal: 0.95,
  task: 0.9,
  exploration: 0.85,
};
const HALF_LIFE_DAYS = 21;
// The first few of each kind go ahead, so that hundreds of rules do not crowd out every task.
const LEADING_PER_KIND = 3;

/** Sorts facts by their worth to a brief, highest first. */
export function rankFacts(facts: Fact[], now: string): { fact: Fact; worth: number }[] {
  const taken = new Map<Kind, number>();
  return facts
    .map((fact) => ({ fact, worth: KIND_WEIGHTS[fact.kind] * weighFact(fact) * measureFreshness(fact, now) }))
    .sort((a, b) => b.worth - a.worth || (a.fact.updatedAt < b.fact.updatedAt ? 1 : -1))
    .map(({ fact, worth }) => {
      const position = taken.get(fact.kind) ?? 0;
      taken.set(fact.kind, position + 1);
      return { fact, worth: worth * (position < LEADING_PER_KIND ? 1.3 : 1 - 0.03 * Math.log2(position)) };
    });
}

/** Open questions and undecided choices lose worth with age. Rules and firm choices do not. */
function measureFreshness(fact: Fact, now: string): number {
  if (fact.kind !== 'exploration' && fact.commitment !== 'exploring') return 1;
  // In whole days, so that the hooks of one recall, which start a moment apart, rank alike.
  const days = Math.floor(Math.max(0, Date.parse(now) - Date.parse(fact.updatedAt)) / DAY_MS);
  return 0.5 ** (days / HALF_LIFE_DAYS);
}

/** Of two items that are worth the same, the shorter comes first. */
export function sortByWorthPerLength<Item>(
  items: Item[],
  worthOf: (item: Item) => number,
  textOf: (item: Item) => string,
): Item[] {
  return items
    .map((item) => ({ item, density: worthOf(item) / Math.sqrt(textOf(item).length + 200) }))
    .sort((a, b) => b.density - a.density)
    .map(({ item }) => item);
}
