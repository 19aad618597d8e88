import { memoised } from '../text/memo';
import { coverage, termsOf } from '../text/terms';
import type { Statement } from './facts';
import { positionOf } from './position';

const PASSAGE_SENTENCES = 3;
const MIN_COVERAGE = 0.6;
const AGAINST =
  /\b(?:no|not|never|none|nor|without|avoid|reject|ruled? out|instead of|rather than|against|drop|remov|skip|forbid|ban|declin|exclud|off[- ]limits|stop)|n['’]t\b|不|禁止|ない/i;

const passagesOf = memoised((summary) => {
  const sentences = summary.split(/\n+|(?<=[.!?;])\s+|(?<=[。！？])/).filter((sentence) => sentence.trim());
  const terms = sentences.map(termsOf);
  return sentences.map((_, start) => ({
    terms: terms.slice(start, start + PASSAGE_SENTENCES).flat(),
    text: sentences.slice(start, start + PASSAGE_SENTENCES).join(' '),
  }));
});

/** Tells whether a summary still says a fact: in one passage, with its numbers, and against what the fact is against. */
export function summaryMatcher(summary: string): (fact: Statement) => boolean {
  const passages = passagesOf(summary);
  return (fact) => {
    const { terms, negative, numbers, favours, opposes } = positionOf(fact);
    const reason = termsOf(fact.reason ?? '');
    const essential = terms.filter((term) => !reason.includes(term));
    const names = (negative ? opposes : favours).flatMap((thing) => (thing.whole ? thing.names : []));
    const required = [...(fact.confidence === 1 ? names : []), ...numbers.map(({ value }) => value)];
    return passages.some(
      (passage) =>
        coverage(essential.length > 0 ? essential : terms, passage.terms) >= MIN_COVERAGE &&
        required.every((term) => passage.terms.includes(term) || passage.text.includes(term)) &&
        (!negative || AGAINST.test(passage.text)),
    );
  };
}
