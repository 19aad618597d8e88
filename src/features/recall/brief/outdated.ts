import { parsePosition } from '../../../facts/compare/position';
import type { Fact } from '../../../facts/facts';
import { takeStart } from '../../../lib/text/display';
import { extractTerms, measureCoverage } from '../../../lib/text/terms';

/** No brief quotes more of a plan or a report. */
export const MAX_QUOTED_CHARACTERS = 4000;
// A line, or a sentence within one. The number of a list's item stays with its sentence.
const SENTENCE = /\S.*?(?:(?<!\d)[.!?](?=\s)|$)/gm;

/** The agent's plan or report, with "…" for each sentence about something that has since been superseded or forgotten. */
export function cutOutdatedSentences(text: string, changedSince: Fact[]): string {
  const marks = changedSince
    .filter(({ status }) => status === 'superseded' || status === 'forgotten')
    .map(parsePosition)
    .flatMap(({ terms, favours }) => [terms, ...favours.map(({ names }) => names)]);
  const isOutdated = (sentence: string) => marks.some((terms) => measureCoverage(terms, extractTerms(sentence)) > 0.75);
  return takeStart(text, MAX_QUOTED_CHARACTERS + 1).replace(SENTENCE, (sentence) =>
    isOutdated(sentence) ? '…' : sentence,
  );
}
