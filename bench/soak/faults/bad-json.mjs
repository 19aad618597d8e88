const WRONG_VALUES = [null, 7, -1.5, true, [], [[null]], {}, { text: {} }];
const LOG_LINE = 'The log goes on and on.\n';

export const DAMAGES = ['truncated', 'truncated', 'garbled', 'garbled', 'retyped', 'retyped', 'retyped', 'huge'];

/** The bytes of an object's JSON, damaged in one of the ways of `DAMAGES`. */
export function damageJson(random, object, damage) {
  if (damage === 'retyped') return Buffer.from(JSON.stringify(retypeField(random, object)));
  if (damage === 'huge') {
    const padding = LOG_LINE.repeat(random.pick([4000, 40_000, 400_000]));
    return Buffer.from(JSON.stringify({ ...object, padding }));
  }
  return damageBytes(random, Buffer.from(JSON.stringify(object)), damage);
}

/** Garbled bytes include a zero, or they might be sound JSON with other words, which nobody could know for damage. */
export function damageBytes(random, bytes, damage) {
  const start = random.below(bytes.length);
  if (damage === 'truncated') return bytes.subarray(0, start);
  const noise = Buffer.from([0, ...Array.from({ length: random.below(40) }, () => random.below(256))]);
  return Buffer.concat([bytes.subarray(0, start), noise, bytes.subarray(start + noise.length)]);
}

function retypeField(random, object) {
  const field = random.pick(Object.keys(object));
  const value = object[field];
  const goesDeeper = value?.constructor === Object && random.chance(0.5);
  // A row whose parent is null is sound: it rewinds the conversation to its start.
  const wrongValues = WRONG_VALUES.filter((wrong) => wrong !== null || field !== 'parentUuid');
  return { ...object, [field]: goesDeeper ? retypeField(random, value) : random.pick(wrongValues) };
}
