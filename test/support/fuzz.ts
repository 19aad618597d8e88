// For property tests of what reads other programs' output. `FUZZ_TIMES=500 FUZZ_SEED=2` runs them for longer.
import fc from 'fast-check';

export function fuzzRuns(count: number) {
  return { seed: Number(process.env.FUZZ_SEED ?? 17), numRuns: count * Number(process.env.FUZZ_TIMES ?? 1) };
}

export const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.json({ maxDepth: 2 }));

const oddValues = fc.oneof(
  fc.jsonValue({ maxDepth: 1 }),
  fc.constantFrom('', ' ', '\0', '\ud800', '__proto__', 'constructor', null, true, 0, -1, 1e300),
  fc.constantFrom([null], [[]], { toString: 1 }, [{ toString: 1 }], '+275760-09-13T00:00:00Z'),
);

export const mutations = fc.record({
  how: fc.constantFrom('drop', 'retype', 'retype', 'retype', 'nest', 'list', 'shorten', 'cut'),
  position: fc.noBias(fc.nat()),
  value: oddValues,
});

/** The JSON of `original`, changed in one field at any depth, or cut off. */
export function mutate(original, { how, position, value }): string {
  const json = JSON.stringify(original);
  if (how === 'cut') return json.slice(0, position % json.length);
  const copy = JSON.parse(json);
  const slots = listSlots(copy);
  const [node, key] = slots[position % slots.length] ?? [{}, 'none'];
  const old = node[key];
  const shorten = old?.slice?.(0, position % (old.length + 1));
  node[key] = { drop: undefined, retype: value, nest: { [key]: old }, list: [old], shorten }[how];
  return JSON.stringify(copy);
}

function listSlots(node) {
  return node && typeof node === 'object'
    ? Object.keys(node).flatMap((key) => [[node, key], ...listSlots(node[key])])
    : [];
}
