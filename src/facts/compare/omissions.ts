// Tells a shorter wording of a fact from one that leaves out part of what the user said.

import { parseClaim } from '../../lib/language/claim';
import { parseSentence, type Sentence } from '../../lib/language/sentence';
import { technologyNamed } from '../../lib/text/technologies';
import { extractTerms, extractTokenTerms, measureCoverage } from '../../lib/text/terms';
import { cutLimitPhrases } from '../extract/limit-phrases';
import type { Statement } from '../facts';

const CONJUNCTIONS = 'and or nor';
const CONDITIONS = 'without unless except until before after when during on';
// What follows is a reason, or the thing that is given up. A wording may do without either.
const ASIDE = /\b(?:because|since|instead of|rather than)\b.*|\bfrom (?:now on\b|\S+ (?=to ))|, not .*/gi;

export type Wording = Pick<Statement, 'kind' | 'text' | 'appliesTo'>;

/** Whether `newer` lacks something that `older` forbids, or its list item, condition, number, tool or name from the code. */
export function omitsPartOf(older: Wording, newer: Wording): boolean {
  const unscoped = older.appliesTo ? cutLimitPhrases(older.text, null).rest : older.text;
  const sentence = parseSentence(unscoped.replace(ASIDE, ''));
  const kept = extractTerms(`${newer.text} ${newer.appliesTo?.path ?? ''}`);
  const { negative, opposes } = parseClaim(sentence);
  if (negative && opposes.some(({ terms }) => measureCoverage(terms, kept) === 0)) return true;
  return sentence.tokens.some(
    (token, index) => isEssential(sentence, index) && extractTokenTerms(token).some((term) => !kept.includes(term)),
  );
}

function isEssential(sentence: Sentence, index: number): boolean {
  const { shape, word = '' } = sentence.tokens[index] ?? {};
  if (shape === 'number' || shape === 'code' || technologyNamed(word)) return true;
  const before = sentence.wordIs(index - 1, 'a an the') ? index - 2 : index - 1;
  return sentence.wordIs(before, `${CONJUNCTIONS} ${CONDITIONS}`) || sentence.wordIs(index + 1, CONJUNCTIONS);
}
