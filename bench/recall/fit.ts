import { splitPassages } from '../../src/facts/extract/passages';
import { BIAS, listFeatures, scaleFeatures } from '../../src/facts/extract/scorer';
import type { LabelledPrompt } from './corpus';

const SETTINGS = {
  /** A feature counts only if this many sources use it, so that no one author's words end up in the weights. */
  minSources: 5,
  writtenWeight: 0.7,
  structurePenalty: 6,
  wordPenalty: 2,
  steps: 80,
  /** Weights below this are dropped: each one costs a hook time to load. */
  negligible: 0.06,
};

interface Example {
  source: string;
  features: [name: string, value: number][];
  label: number;
  weight: number;
  written: boolean;
}

export function examplesOf(prompts: LabelledPrompt[], written: boolean): Example[] {
  const weight = written ? SETTINGS.writtenWeight : 1;
  return prompts.flatMap(({ source, text, durable }) => {
    if (durable === null) return [];
    const names = listFeatures(text, splitPassages(text));
    const values = scaleFeatures(names);
    const features = names.map((name, index): [string, number] => [name, values[index]]);
    return { source, features, label: Number(durable), weight, written };
  });
}

/** The table that src/facts/extract/scorer.ts reads. */
export function fit(examples: Example[]): string {
  const sources = new Map<string, Set<string>>();
  for (const { source, features } of examples) {
    for (const [feature] of features) sources.set(feature, (sources.get(feature) ?? new Set()).add(source));
  }
  const features = [...sources]
    .filter(([, users]) => users.size >= SETTINGS.minSources)
    .map(([feature]) => feature)
    .sort();
  const weights = regress(features, examples);
  return features
    .map((feature, index) => (Math.abs(weights[index]) >= SETTINGS.negligible ? `${feature}\t${weights[index]}\n` : ''))
    .join('');
}

/** Logistic regression with an L2 penalty, by full-batch Adam. No randomness, so the weights are reproducible. */
function regress(features: string[], rows: Example[]): number[] {
  const positions = new Map(features.map((feature, index) => [feature, index]));
  const packed = rows.map((row) => {
    const known = row.features.filter(([feature]) => positions.has(feature));
    // Written prompts also get a second set of weights, which soaks up their quirks and is thrown away.
    const copies = row.written ? [0, features.length] : [0];
    return {
      ...row,
      at: Int32Array.from(copies.flatMap((offset) => known.map(([feature]) => offset + (positions.get(feature) ?? 0)))),
      values: Float64Array.from(copies.flatMap(() => known.map(([, value]) => value))),
    };
  });
  const penalties = features.map((feature) =>
    feature === BIAS ? 0 : feature.startsWith('#') ? SETTINGS.structurePenalty : SETTINGS.wordPenalty,
  );
  penalties.push(...penalties);
  const [weights, mean, variance] = [0, 1, 2].map(() => new Float64Array(penalties.length));
  for (let step = 1; step <= SETTINGS.steps; step++) {
    const gradient = weights.map((weight, index) => weight * penalties[index]);
    for (const { at, values, label, weight } of packed) {
      let sum = 0;
      for (let index = 0; index < at.length; index++) sum += weights[at[index]] * values[index];
      const error = weight * (1 / (1 + Math.exp(-sum)) - label);
      for (let index = 0; index < at.length; index++) gradient[at[index]] += error * values[index];
    }
    const rate = 0.1 * (1 - step / (SETTINGS.steps + 1));
    for (let index = 0; index < weights.length; index++) {
      mean[index] += 0.1 * (gradient[index] - mean[index]);
      variance[index] += 0.01 * (gradient[index] ** 2 - variance[index]);
      weights[index] -=
        (rate * mean[index]) / (1 - 0.9 ** step) / (Math.sqrt(variance[index] / (1 - 0.99 ** step)) + 1e-8);
    }
  }
  return Array.from(weights.subarray(0, features.length), (weight) => Math.round(weight * 100) / 100);
}
