import { type Claim, isSameThing, parseClaim, type Thing } from '../../lib/language/claim';
import { parseSentence, type Sentence } from '../../lib/language/sentence';
import { memoise } from '../../lib/text/memo';
import { extractTerms } from '../../lib/text/terms';
import { cutLimitPhrases } from '../extract/limit-phrases';
import type { Kind, Statement } from '../facts';

/** A statement's parsed claim with its kind: the form in which facts are compared. */
export interface Position extends Claim {
  kind: Kind;
  isNote: boolean;
  sentence: Sentence;
}

// "The Redis client" is still Redis.
const GENERIC_NOUNS = 'library lib package framework module client sdk tool service plugin api dependency code stuff';

const parseClaimOfText = memoise((text) => parseClaim(parseSentence(text)));

/** The terms of a constant list of words, cached. */
export const parseWordList = memoise(extractTerms);

export function parsePosition(statement: Pick<Statement, 'kind' | 'text' | 'origin' | 'appliesTo'>): Position {
  const { kind, origin, appliesTo } = statement;
  // Scopes are compared apart from claims, so words that only repeat the scope are left out.
  const text = appliesTo?.path || appliesTo?.branch ? cutLimitPhrases(statement.text, null).rest : statement.text;
  return { kind, isNote: origin === 'note', sentence: parseSentence(text), ...parseClaimOfText(text) };
}

/** A thing with a name that is itself chosen or refused, as in "use Redis". */
export function isNamedChoice({ whole, names }: Thing): boolean {
  return whole && names.length > 0;
}

export function shareAThing(left: Thing[], right: Thing[]): boolean {
  return left.some((one) => right.some((other) => isSameThing(one, other)));
}

export function listToolJobs(things: Thing[]): string[] {
  return things.flatMap(({ technology }) => (technology ? parseWordList(technology.family) : []));
}

/** The claim's purpose, without words that only name the tool's job. "Postgres for the database" has none. */
export function listPurposeTerms(claim: Claim): string[] {
  const jobs = listToolJobs([...claim.favours, ...claim.opposes]);
  return claim.purpose.filter((term) => !jobs.includes(term));
}

/** The terms that a text must have to be about this thing. "Postgres enums" is not Postgres. */
export function listEssentialTerms(thing: Thing): string[] {
  if (!isNamedChoice(thing)) return thing.terms;
  const isPlural = /plugins|packages|modules|libraries/i.test(thing.label);
  const beside = [...listToolJobs([thing]), ...(isPlural ? [] : parseWordList(GENERIC_NOUNS))];
  return thing.terms.filter((term) => thing.names.includes(term) || !beside.includes(term));
}

/** Whether one of `things` matches one of `others` and adds no essential term that the claim `other` lacks. */
export function coversAnyOf(things: Thing[], others: Thing[], other: Claim): boolean {
  return things.some(
    (thing) => shareAThing([thing], others) && listEssentialTerms(thing).every((term) => other.terms.includes(term)),
  );
}
