import { fingerprint } from '../../lib/text/hash';
import { technologyNamed } from '../../lib/text/technologies';
import { extractTerms, findCommonTerms, keepLettersAndDigits } from '../../lib/text/terms';
import type { Fact, Statement } from '../facts';
import { parsePosition } from './position';

const MAX_KEYS = 40;

/** A fact counts as related to a text once the weights of their shared keys add up to this. */
export const RELATED_WEIGHT = 0.3;

/** The keys under which a fact is indexed. Its wording and each name weigh 1; its other terms weigh 1 together. */
export function weighIndexKeys(fact: Statement & Pick<Fact, 'guess'>): Record<string, number> {
  // A guess must not crowd the facts out of a lookup. It is found only when its very words are said again.
  if (fact.guess) return { [makeWordingKey(fact.text)]: 1 };
  const { sentence, favours, opposes, terms, numbers } = parsePosition(fact);
  const named = [...favours, ...opposes].flatMap((thing) =>
    thing.names.length > 0 ? thing.names : thing.whole && thing.terms.length === 1 ? thing.terms : [],
  );
  const paths = sentence.tokens.filter(({ shape }) => shape === 'code').flatMap(({ word }) => extractTerms(word));
  // These are later referred to in few words ("the export is done"), so their terms weigh double.
  const isReferredTo = fact.kind === 'task' || fact.kind === 'exploration' || numbers.length > 0;
  const share = Math.min(1, (isReferredTo ? 2 : 1) / terms.length);
  // A rule about everything outside a folder bears on paths that it does not name.
  const strong = [
    makeWordingKey(fact.text),
    ...(fact.appliesTo?.path ? [makePathKey(fact.appliesTo.path)] : []),
    ...(fact.overrides ?? []).map(makeExceptionKey),
    ...addToolFamilies([
      ...named,
      ...paths,
      ...(paths.length > 0 ? findCommonTerms(terms, extractTerms('outside')) : []),
      ...(fact.options ?? []).flatMap(extractTerms),
    ]),
  ];
  return Object.fromEntries([
    ...terms.slice(0, MAX_KEYS).map((term) => [term, share]),
    ...strong.slice(0, MAX_KEYS).map((key) => [key, 1]),
  ]);
}

/** The index keys under which to look for facts related to these sentences. */
export function makeLookupKeys(sentences: { text: string; terms: string[] }[]): string[] {
  const terms = addToolFamilies(sentences.flatMap((sentence) => sentence.terms)).slice(0, MAX_KEYS);
  return [...sentences.slice(0, 1).map(({ text }) => makeWordingKey(text)), ...terms];
}

export function makePathKey(path: string): string {
  return `/${fingerprint(path.toLowerCase())}`;
}

export function makeExceptionKey(id: string): string {
  return `>${id}`;
}

function makeWordingKey(text: string): string {
  return `=${fingerprint(keepLettersAndDigits(text))}`;
}

/** Adds a key for each tool's family. Tools come first, so that they survive the cut to MAX_KEYS. */
function addToolFamilies(terms: string[]): string[] {
  const tools = terms.flatMap((term) => technologyNamed(term) ?? []);
  return [...new Set([...tools.flatMap(({ name, family }) => [name, `~${family.slice(0, 12)}`]), ...terms])];
}
