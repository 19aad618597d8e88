// npm run bench:recall -- <labelled prompts> [more to train on…] [--llm <provider>]: how much of what was said comes back.
// See docs/benchmarks.md.
import { parseArgs } from 'node:util';
import { useWeights } from '../../src/facts/extract/scorer';
import { connectProvider } from '../../src/features/model/providers/connect';
import { readModelSettings } from '../../src/features/model/settings';
import { placeAt } from '../../src/workspace/locate';
import { readPrompts, writtenPrompts } from './corpus';
import { examplesOf, fit } from './fit';
import { type Counts, measureWithNotes, measureWithoutNotes } from './measure';

// Repositories are left out a group at a time, and each group is ranked by weights that never saw its owners.
const GROUPS = 5;

const { values, positionals } = parseArgs({ options: { llm: { type: 'string' } }, allowPositionals: true });
const prompts = readPrompts(positionals[0]);
const ownerOf = (source: string) => source.split('/')[0];
const sources = [...new Set(prompts.map(({ source }) => source))];
const owners = [...new Set(sources.map(ownerOf))];

async function main(): Promise<void> {
  process.env.FORGE_LLM_PROVIDER = values.llm ?? 'off';
  const settings = readModelSettings(placeAt(process.cwd()));
  const model = settings && { settings, provider: connectProvider(settings) };
  const real = [...prompts, ...positionals.slice(1).flatMap(readPrompts)];
  const examples = [...examplesOf(real, false), ...examplesOf(writtenPrompts(), true)];
  const totals: Counts = {};
  for (let group = 0; group < Math.min(GROUPS, owners.length); group++) {
    const isLeftOut = (source: string) => owners.indexOf(ownerOf(source)) % GROUPS === group;
    useWeights(fit(examples.filter(({ source }) => !isLeftOut(source))));
    for (const source of sources.filter(isLeftOut)) {
      const own = prompts.filter((prompt) => prompt.source === source);
      const strangers = prompts.flatMap((prompt) => (ownerOf(prompt.source) !== ownerOf(source) && prompt.items) || []);
      const counts = { ...(await measureWithoutNotes(own, model)), ...(await measureWithNotes(own, strangers)) };
      for (const [name, [hits, outOf]] of Object.entries(counts))
        totals[name] = [(totals[name]?.[0] ?? 0) + hits, (totals[name]?.[1] ?? 0) + outOf];
    }
  }
  console.log(`${prompts.length} prompts from ${sources.length} repositories`);
  const rows = Object.entries(totals).map(([name, [hits, outOf]]) => [
    name,
    { share: Number((hits / (outOf || 1)).toFixed(3)), hits, outOf },
  ]);
  console.table(Object.fromEntries(rows));
}

main().catch((error) => {
  console.error(`${error.message}. ${error.cure ?? error.failure?.cure ?? ''}`);
  process.exitCode = 1;
});
