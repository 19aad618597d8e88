import { memoise } from '../../lib/text/memo';
import { listPromptFeatures, listSentenceFeatures } from './features';
import type { Passage } from './passages';
import shipped from './weights.tsv?raw';

export const BIAS = '#bias';
const CACHED_FEATURES = 10_000;

// The weights are sorted lines of feature and weight. A binary search in the text is faster than parsing it.
let weightOf = createWeightLookup(shipped);

/** For the evaluation, which scores each repository with weights that were trained without it. */
export function useWeights(other: string): void {
  weightOf = createWeightLookup(other);
}

export function listFeatures(text: string, passages: Passage[]): string[] {
  return [...new Set([BIAS, ...listPromptFeatures(text, passages), ...passages.flatMap(listSentenceFeatures)])];
}

/** Scales word features down in a long prompt, so that their number does not outweigh the structural ones. */
export function scaleFeatures(features: string[]): number[] {
  const words = features.filter((feature) => feature[0] !== '#').length;
  const wordValue = Math.min(1, 2.5 / Math.sqrt(words));
  return features.map((feature) => (feature[0] === '#' ? 1 : wordValue));
}

/** A logistic regression's estimate that a prompt holds something lasting. It is never 0, which means "not scored". */
export function scorePrompt(text: string, passages: Passage[]): number {
  const features = listFeatures(text, passages);
  const values = scaleFeatures(features);
  const sum = features.reduce((total, feature, index) => total + (values[index] ?? 0) * weightOf(feature), 0);
  return Math.max(0.001, Math.round(1000 / (1 + Math.exp(-sum))) / 1000);
}

function createWeightLookup(table: string): (feature: string) => number {
  return memoise((feature) => searchWeight(table, feature), CACHED_FEATURES);
}

function searchWeight(table: string, feature: string): number {
  for (let low = 0, high = table.length; low < high; ) {
    const start = table.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1;
    const found = table.slice(start, table.indexOf('\t', start));
    if (found > feature) high = start;
    else if (found < feature) low = table.indexOf('\n', start) + 1;
    else return Number.parseFloat(table.slice(start + found.length + 1, table.indexOf('\n', start)));
  }
  return 0;
}
