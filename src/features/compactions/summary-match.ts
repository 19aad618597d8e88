import { parsePosition } from '../../facts/compare/position';
import type { Statement } from '../../facts/facts';
import { extractTerms } from '../../lib/text/terms';

const PASSAGE_SENTENCES = 3;
const MIN_COVERAGE = 0.6;
const NEGATION =
  /\b(?:(?:no|not|never|none|nor|bans?|banned)\b|without|avoid|reject|ruled? out|instead of|rather than|against|drop|remov|skip|forbid|declin|exclud|off[- ]limits|stop)|n['’]t\b|不|禁止|ない/i;

/** What a passage of a summary must contain to count as stating a fact. */
interface Criteria {
  terms: string[];
  /** Its numbers, and the tools that it is about. */
  required: string[];
  isNegative: boolean;
}

/** Tells which facts a summary still says. One matcher serves a session's summaries, and reads each fact once. */
export function createSummaryMatcher(): (summary: string) => (fact: Statement) => boolean {
  const criteriaByText = new Map<string, Criteria>();
  return (summary) => {
    const sentences = summary.split(/\n+|(?<=[.!?;])\s+|(?<=[。！？])/).filter((sentence) => sentence.trim());
    const passages = sentences.map((_, start) => sentences.slice(start, start + PASSAGE_SENTENCES).join(' '));
    const passagesByTerm = new Map<string, Set<number>>();
    for (const [index, sentence] of sentences.entries()) {
      for (const term of extractTerms(sentence)) {
        const starts = passagesByTerm.get(term) ?? new Set();
        for (let start = Math.max(0, index - PASSAGE_SENTENCES + 1); start <= index; start++) starts.add(start);
        passagesByTerm.set(term, starts);
      }
    }
    return (fact) => {
      const criteria = criteriaByText.get(fact.text) ?? buildCriteria(fact);
      criteriaByText.set(fact.text, criteria);
      const counts = new Uint16Array(passages.length);
      for (const term of criteria.terms)
        for (const index of passagesByTerm.get(term) ?? []) counts[index] = (counts[index] ?? 0) + 1;
      return passages.some(
        (passage, index) =>
          (counts[index] ?? 0) / criteria.terms.length >= MIN_COVERAGE &&
          criteria.required.every((term) => passagesByTerm.get(term)?.has(index)) &&
          (!criteria.isNegative || NEGATION.test(passage)),
      );
    };
  };
}

function buildCriteria(fact: Statement): Criteria {
  const { terms, negative, numbers, favours, opposes } = parsePosition(fact);
  const reason = extractTerms(fact.reason ?? '');
  const essential = terms.filter((term) => !reason.includes(term));
  const names = (negative ? opposes : favours).flatMap((thing) => (thing.whole ? thing.names : []));
  return {
    terms: essential.length > 0 ? essential : terms,
    required: [...names, ...numbers.flatMap(({ value }) => extractTerms(value))],
    isNegative: negative,
  };
}
