import type { Fact } from '../../../facts/facts';
import { keepLettersAndDigits } from '../../../lib/text/terms';
import type { BriefInput } from './brief';

/** Where several people have said the same, it takes one line, which names them all. */
export function mergeIdenticalFacts(input: BriefInput): BriefInput {
  if (!input.facts.some(({ source }) => source.author)) return input;
  const alike = new Map<string, Fact[]>();
  for (const fact of input.facts) {
    const key = keepLettersAndDigits(fact.text) + JSON.stringify(fact.appliesTo);
    alike.set(key, [...(alike.get(key) ?? []), fact]);
  }
  const merged = [...alike.values()].flatMap((facts) => {
    const kept = facts.find(({ source }) => !source.author) ?? facts[0];
    const others = new Set(
      facts.flatMap(({ source }) => (source.author !== kept?.source.author && source.author) || []),
    );
    return kept && others.size > 0
      ? { ...kept, text: `${kept.text} (also from ${[...others].join(', ')})` }
      : (kept ?? []);
  });
  return { ...input, facts: merged, factCount: input.factCount - (input.facts.length - merged.length) };
}
