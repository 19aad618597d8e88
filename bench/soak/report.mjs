import { AREAS } from './plan.mjs';

const FAULT_KINDS = ['kill', 'lock', 'full disk', 'bad input'];

export function printReport(results, seed, seconds) {
  const sum = (name, area) =>
    results.reduce((total, round) => total + (round.area === (area ?? round.area) ? (round.counts[name] ?? 0) : 0), 0);
  const row = (area) =>
    Object.fromEntries(FAULT_KINDS.map((kind) => [kind, `${sum(kind, area)} (${sum(`${kind} struck`, area)})`]));
  console.log(`\nSeed ${seed}: ${results.length} rounds in ${seconds} s. Faults, and in brackets those that struck:`);
  console.table({ ...Object.fromEntries(Object.keys(AREAS).map((area) => [area, row(area)])), all: row() });

  const names = new Set(results.flatMap(({ counts }) => Object.keys(counts)));
  for (const name of [...names].sort())
    if (!FAULT_KINDS.includes(name.replace(/ struck$/, ''))) console.log(`${name}: ${sum(name)}`);
  console.log(`failures: ${results.flatMap(({ failures }) => failures).length}`);
}
