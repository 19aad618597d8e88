import { parsePosition } from '../../../facts/compare/position';
import type { Fact } from '../../../facts/facts';
import { takeStart } from '../../../lib/text/display';
import { extractTerms, measureCoverage } from '../../../lib/text/terms';

const MAX_PLAN_CHARACTERS = 1000;

/** An approved plan, less its lines about anything that has since been superseded or forgotten. */
export function dropOutdatedPlanLines(plan: string, changedSince: Fact[]): string {
  const retired = changedSince
    .filter(({ status }) => status === 'superseded' || status === 'forgotten')
    .map(parsePosition);
  const marks = retired.flatMap(({ terms, favours }) => [terms, ...favours.map(({ names }) => names)]);
  const isStale = (line: string) => marks.some((terms) => measureCoverage(terms, extractTerms(line)) > 0.75);
  return takeStart(plan, MAX_PLAN_CHARACTERS)
    .split('\n')
    .map((line) => (isStale(line) ? '…' : line))
    .join('\n');
}
