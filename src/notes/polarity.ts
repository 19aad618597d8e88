// Tells whether a note says the opposite of the words that it rests on.
import type { Sentence } from '../language/sentence';
import { wordsOfToken } from './words';

const NEGATORS = `not never no nor neither without avoid avoids avoiding stop nothing none
  не нет никогда нельзя без non mai niet geen nooit`;
// These turn against a thing, but also ask for plain work, so they prove nothing about the user's sentence.
const REMOVERS = `drop drops dropped dropping remove removes removed removing delete skip ditch scrap rid kill disable
  replace replaces replaced replacing ignore exclude leave forget ban banned forbid forbidden reject rejected block
  blocked prevent only alone hide less fewer from off out away over instead rather unnecessary unneeded wrong bad hate
  too overkill why defer postpone later wait revert undo`;
const SCOPE_ENDS = 'but so because since unless until except then when if';

type Side = 'for' | 'against' | 'unclear';

interface Sides {
  /** For each content word, the sides on which it stands. */
  byWord: Map<string, Set<Side>>;
  names: Set<string>;
}

/** "Use X" from "never use X", or the other way round. `isRejection`: the note's kind already turns it against. */
export function turnsRound(note: Sentence, isRejection: boolean, evidence: Sentence[]): boolean {
  const [claimed, said] = [sidesOf([note]), sidesOf(evidence)];
  const isAllFor = [...claimed.byWord.values()].every((sides) => sides.size === 1 && sides.has('for'));
  const sideIn = ({ byWord }: Sides, word: string) => {
    const sides = [...(byWord.get(word) ?? [])];
    return sides.length === 1 ? sides[0] : 'unclear';
  };
  const common = [...claimed.byWord.keys()].filter((word) => said.byWord.has(word));
  const flipped = common.filter((word) => {
    const sides = [isRejection && isAllFor ? 'against' : sideIn(claimed, word), sideIn(said, word)];
    return sides.includes('for') && sides.includes('against');
  });
  const keepsNegation = common.some((word) => [claimed, said].every((one) => sideIn(one, word) === 'against'));
  return flipped.some((word) => said.names.has(word)) || (!keepsNegation && flipped.length * 2 > common.length);
}

function sidesOf(sentences: Sentence[]): Sides {
  const sides: Sides = { byWord: new Map(), names: new Set() };
  for (const sentence of sentences) {
    for (const [index, side] of sidesOfTokens(sentence).entries()) {
      const token = sentence.tokens[index];
      for (const word of token ? wordsOfToken(token) : []) {
        sides.byWord.set(word, (sides.byWord.get(word) ?? new Set()).add(side));
        if (sentence.toolAt(index)) sides.names.add(word);
      }
    }
  }
  return sides;
}

function sidesOfTokens(sentence: Sentence): Side[] {
  const { tokens } = sentence;
  const isDoubtful = sentence.isQuestion || sentence.has('fault');
  const sides: Side[] = [];
  let start = 0;
  for (let index = 0; index <= tokens.length; index++) {
    const goesOn = sentence.word(index) === ',' && sentence.toolAt(index - 1) && sentence.toolAt(index + 1);
    const startsOrder = sentence.word(index) === 'and' && sentence.frames.some(({ from }) => from === index + 1);
    if (
      index < tokens.length &&
      (goesOn || !(sentence.isPause(index) || sentence.wordIs(index, SCOPE_ENDS) || startsOrder))
    )
      continue;
    const clause = sidesOfClause(sentence, start, Math.min(index + 1, tokens.length));
    sides.push(...clause.map((side) => (isDoubtful ? 'unclear' : side)));
    start = index + 1;
  }
  return sides;
}

function sidesOfClause(sentence: Sentence, from: number, to: number): Side[] {
  const positions = Array.from({ length: Math.max(0, to - from) }, (_, offset) => from + offset);
  // In other languages the negation may stand anywhere in its clause.
  const isForeignNo = sentence.hasBetween(from, to, 'foreignNegation', 'foreignRefusal');
  if (isForeignNo || /[不别別没沒勿]|ない|ません|않|말/.test(sentence.slice(from, to)))
    return positions.map(() => (isForeignNo ? 'against' : 'unclear'));
  if (sentence.hasBetween(from, to, 'dismissal')) return positions.map(() => 'against');

  const startsContrast = (index: number) =>
    /^(?:instead of|rather than)$/.test(sentence.phrase({ from: index, to: index + 2 }));
  const turn = positions.find((index) => sentence.wordIs(index, NEGATORS) || startsContrast(index)) ?? to;
  const removes = (start: number, end: number) => sentence.hasWord(REMOVERS, start, end);
  const drops = sentence.frames.find(
    ({ action, negated, verb }) => action === 'drop' && !negated && verb >= from && verb < to,
  );
  // The subject of "logs never contain addresses" is on neither side.
  const isSubject = turn < to && !sentence.frames.some(({ object }) => object >= from && object < turn);
  return positions.map((index): Side => {
    if (index > turn) return removes(turn + 2, to) || removes(turn + 1, turn + 2) ? 'unclear' : 'against';
    if (drops && index === drops.object) return 'against';
    return isSubject || removes(from, turn) ? 'unclear' : 'for';
  });
}
