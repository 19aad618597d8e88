// npm run train -- <labelled prompts…>: fits the scorer on those files and on the prompts written for this project.
import { writeFileSync } from 'node:fs';
import { readPrompts, writtenPrompts } from './corpus';
import { examplesOf, fit } from './fit';

const [first, ...more] = process.argv.slice(2);
const prompts = [first, ...more].flatMap(readPrompts);
const weights = fit([...examplesOf(prompts, false), ...examplesOf(writtenPrompts(), true)]);
writeFileSync('src/facts/extract/weights.tsv', weights);
console.log(`Wrote ${weights.split('\n').length - 1} features to src/facts/extract/weights.tsv.`);
