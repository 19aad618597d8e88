import { type Claim, claimOf, sameThing, type Thing } from '../../lib/language/claim';
import { type Sentence, sentenceOf } from '../../lib/language/sentence';
import { memoise } from '../../lib/text/memo';
import { extractTerms } from '../../lib/text/terms';
import type { Kind, Statement } from '../facts';

/** A statement as it is compared with others. */
export interface Position extends Claim {
  kind: Kind;
  sentence: Sentence;
}

// "The Redis client" is still Redis.
const MERE_NOUNS = 'library lib package framework module client sdk tool service plugin api dependency code stuff';

const claimIn = memoise((text) => claimOf(sentenceOf(text)));

/** The terms of a list that the program itself holds. */
export const fixedTerms = memoise(extractTerms);

export function positionOf({ kind, text }: Pick<Statement, 'kind' | 'text'>): Position {
  return { kind, sentence: sentenceOf(text), ...claimIn(text) };
}

export function anyMatch(left: Thing[], right: Thing[]): boolean {
  return left.some((one) => right.some((other) => sameThing(one, other)));
}

export function jobsOf(things: Thing[]): string[] {
  return things.flatMap(({ technology }) => (technology ? fixedTerms(technology.family) : []));
}

/** Its purpose, less the words that only say what kind of tool it names: "Postgres for the database" has none. */
export function narrowing(claim: Claim): string[] {
  const jobs = jobsOf([...claim.favours, ...claim.opposes]);
  return claim.purpose.filter((term) => !jobs.includes(term));
}

/** The terms that a text must have to be about this thing. "Postgres enums" is not Postgres. */
export function essenceOf(thing: Thing): string[] {
  if (!thing.whole || thing.names.length === 0) return thing.terms;
  const isPlural = /plugins|packages|modules|libraries/i.test(thing.label);
  const beside = [...jobsOf([thing]), ...(isPlural ? [] : fixedTerms(MERE_NOUNS))];
  return thing.terms.filter((term) => thing.names.includes(term) || !beside.includes(term));
}

/** One of `things` is among `others`, and is no narrower than what `other` speaks of. */
export function takesIn(things: Thing[], others: Thing[], other: Claim): boolean {
  return things.some(
    (thing) => anyMatch([thing], others) && essenceOf(thing).every((term) => other.terms.includes(term)),
  );
}
