import { createHash } from 'node:crypto';

/** Makes the same choices for the same seed. */
export class Random {
  #draws = 0;

  constructor(seed) {
    this.seed = seed;
  }

  /** From 0 up to, but not including, 1. */
  fraction() {
    return (
      createHash('sha256')
        .update(`${this.seed} ${this.#draws++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }

  below(limit) {
    return Math.floor(this.fraction() * limit);
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  /** A word of no language, which the search index's stemmer leaves whole. */
  word() {
    return `${Array.from({ length: 5 }, () => this.pick('bdfgkmprvz') + this.pick('aiou')).join('')}k`;
  }
}
