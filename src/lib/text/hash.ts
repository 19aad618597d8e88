// No vowels and no look-alikes, so an id is easy to type and is never a word.
const ID_ALPHABET = '23456789bcdfghjkmnpqrstvwxz';
const ID_LENGTH = 5;

export const ID_PATTERN = `[${ID_ALPHABET}]{${ID_LENGTH}}`;
/** Matches a text that is one id and nothing else. */
export const WHOLE_ID = new RegExp(`^${ID_PATTERN}$`);

/** A quick hash, not a cryptographic one. It avoids `node:crypto`, which takes a tenth of a hook's time to load. */
export function fingerprint(text: string): string {
  return hash53(text).toString(36);
}

/** Takes four bytes a step. A loop over each of a few thousand bytes would make V8 load its optimising compiler. */
export function fingerprintWords(words: Int32Array): string {
  let hash = 0;
  for (let index = 0; index < words.length; index++)
    hash = Math.imul(((hash << 13) | (hash >>> 19)) ^ (words[index] as number), 0x85ebca6b);
  return scramble(hash).toString(36);
}

export function shortId(seed: string, length = ID_LENGTH): string {
  let rest = hash53(seed);
  let id = '';
  while (id.length < length) {
    id += ID_ALPHABET[rest % ID_ALPHABET.length];
    rest = Math.floor(rest / ID_ALPHABET.length);
  }
  return id;
}

function hash53(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(((high << 13) | (high >>> 19)) ^ unit, 0x85ebca6b);
  }
  return (scramble(high ^ low) >>> 11) * 2 ** 32 + scramble(low);
}

function scramble(value: number): number {
  const mixed = Math.imul(value ^ (value >>> 16), 0xc2b2ae35);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}
