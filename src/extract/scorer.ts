import { memoised } from '../text/memo';
import { promptFeatures, sentenceFeatures } from './features';
import type { Passage } from './passages';
import shipped from './weights.tsv?raw';

/** Two logistic regressions over the same features: is the prompt durable, and does this sentence carry it. */
export interface Scores {
  prompt: number;
  sentences: number[];
}

export const BIAS = '#bias';
const REMEMBERED_FEATURES = 10_000;

// Sorted lines of feature, prompt weight and sentence weight. Searched in place: parsing it would be felt.
let weightsOf = lookUpIn(shipped);

/** For the evaluation, which scores each repository with weights that were trained without it. */
export function useWeights(other: string): void {
  weightsOf = lookUpIn(other);
}

export function featuresOf(text: string, passages: Passage[]): { prompt: string[]; sentences: string[][] } {
  const sentences = passages.map(sentenceFeatures);
  return {
    prompt: [...new Set([BIAS, ...promptFeatures(text, passages), ...sentences.flat()])],
    sentences: sentences.map((own) => [BIAS, ...own]),
  };
}

/** The value of each feature. Many words must not outweigh structure just by their number. */
export function valuesOf(features: string[]): number[] {
  const words = features.filter((feature) => feature[0] !== '#').length;
  const wordValue = Math.min(1, 2.5 / Math.sqrt(words));
  return features.map((feature) => (feature[0] === '#' ? 1 : wordValue));
}

export function score(text: string, passages: Passage[]): Scores {
  const { prompt, sentences } = featuresOf(text, passages);
  const probability = (features: string[], column: number) => {
    const weighted = valuesOf(features).map(
      (value, index) => value * Number(weightsOf(features[index] ?? '')[column] ?? 0),
    );
    return 1 / (1 + Math.exp(-weighted.reduce((sum, part) => sum + part, 0)));
  };
  return { prompt: probability(prompt, 1), sentences: sentences.map((features) => probability(features, 2)) };
}

function lookUpIn(table: string): (feature: string) => string[] {
  return memoised((feature) => rowOf(table, feature), REMEMBERED_FEATURES);
}

function rowOf(table: string, feature: string): string[] {
  for (let low = 0, high = table.length; low < high; ) {
    const start = table.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1;
    const found = table.slice(start, table.indexOf('\t', start));
    if (found > feature) high = start;
    else if (found < feature) low = table.indexOf('\n', start) + 1;
    else return table.slice(start, table.indexOf('\n', start)).split('\t');
  }
  return [];
}
