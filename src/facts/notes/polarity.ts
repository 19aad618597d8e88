// Tells whether a note says the opposite of the words that it rests on.
import { parseClaim } from '../../lib/language/claim';
import type { Sentence } from '../../lib/language/sentence';
import { stemToken } from './words';

const NEGATORS = `not never no nor neither without avoid avoids avoiding stop nothing none
  не нет никогда нельзя без non mai niet geen nooit`;
// "Skip the tests" is for skipping, and says nothing sure about the tests.
const REMOVING_VERBS = `drop drops dropped dropping remove removes removed removing delete deletes skip skips ditch scrap rid
  kill disable replace replaces replaced replacing ignore exclude leave forget ban banned forbid forbidden reject rejected
  block blocked prevent hide defer postpone revert undo`;
const RESERVATIONS = `only alone less fewer from off out away over instead rather unnecessary unneeded wrong bad hate too
  overkill why later wait`;
const SCOPE_ENDS = 'but so because since unless until except then when if';

type Side = 'for' | 'against' | 'unclear';

interface Sides {
  /** A word that stands on both sides is unclear. */
  byWord: Map<string, Side>;
  /** Tools and removing verbs: one of these on the other side is enough. */
  decisive: Set<string>;
}

/** True for "use X" from "never use X", or the reverse. A rejection counts as against even without a "not". */
export function reversesMeaning(note: Sentence, isRejection: boolean, evidence: Sentence[]): boolean {
  const [noted, said] = [assignSides([note], true), assignSides(evidence, false)];
  const isBareRejection = isRejection && [...noted.byWord.values()].every((side) => side === 'for');
  const common = [...noted.byWord.keys()].filter((word) => said.byWord.has(word));
  const flipped = common.filter((word) => {
    const sides = [isBareRejection ? 'against' : noted.byWord.get(word), said.byWord.get(word)];
    return sides.includes('for') && sides.includes('against');
  });
  if (flipped.some((word) => said.decisive.has(word))) return true;
  return !areBothAgainst(noted, said) && flipped.length * 2 > common.length;
}

/** True for "remember not to push to main" after "never push to main". */
export function repeatsProhibition(sentences: Sentence[], fact: Sentence): boolean {
  return areBothAgainst(assignSides([fact], true), assignSides(sentences, false));
}

function areBothAgainst(one: Sides, other: Sides): boolean {
  return [...one.byWord].some(([word, side]) => side === 'against' && other.byWord.get(word) === 'against');
}

/** Marks each word as wanted or not. A note asserts all that it says; a remark ("Redis is a pain") asks for nothing. */
function assignSides(sentences: Sentence[], isNote: boolean): Sides {
  const sides: Sides = { byWord: new Map(), decisive: new Set() };
  for (const sentence of sentences) {
    const isDoubtful = sentence.isQuestion || (!isNote && sentence.has('fault') && !sentence.has('absolute'));
    const isRemark =
      !isNote && sentence.frames.length === 0 && !sentence.has('foreignRule', 'foreignChoice', 'foreignUse');
    const exchanged = findExchangedTools(sentence);
    // A note's reason, as in "because Jest is slow", asks for nothing.
    const reasonAt = isNote ? sentence.tokens.findIndex(({ word }) => word === 'because' || word === 'since') : -1;
    for (const [index, found] of assignTokenSides(sentence).entries()) {
      if (reasonAt > 0 && index >= reasonAt && found === 'for') continue;
      const token = sentence.tokens[index];
      const tool = sentence.toolAt(index)?.name;
      const side = isDoubtful || (isRemark && found === 'for') ? 'unclear' : (exchanged.get(tool) ?? found);
      for (const word of token ? stemToken(token) : []) {
        sides.byWord.set(word, (sides.byWord.get(word) ?? side) === side ? side : 'unclear');
        if (tool || sentence.wordIs(index, REMOVING_VERBS)) sides.decisive.add(word);
      }
    }
  }
  return sides;
}

/** The two sides of "switch from Jest to Vitest" and "replace Jest with Vitest". */
function findExchangedTools(sentence: Sentence): Map<string | undefined, Side> {
  if (!sentence.frames.some(({ action, negated }) => !negated && (action === 'switch' || action === 'replace')))
    return new Map();
  const { favours, opposes } = parseClaim(sentence);
  const putOnSide = (things: typeof favours, side: Side) =>
    things.flatMap(({ technology }): [string, Side][] => (technology ? [[technology.name, side]] : []));
  return new Map([...putOnSide(favours, 'for'), ...putOnSide(opposes, 'against')]);
}

function assignTokenSides(sentence: Sentence): Side[] {
  const sides: Side[] = [];
  for (let index = 0; index < sentence.length; index++) {
    const isInList = sentence.word(index) === ',' && sentence.toolAt(index - 1) && sentence.toolAt(index + 1);
    const startsOrder = sentence.word(index) === 'and' && sentence.frames.some(({ from }) => from === index + 1);
    const endsClause = !isInList && (sentence.isPause(index) || sentence.wordIs(index, SCOPE_ENDS) || startsOrder);
    if (endsClause || index === sentence.length - 1)
      sides.push(...assignClauseSides(sentence, sides.length, index + 1));
  }
  return sides;
}

function assignClauseSides(sentence: Sentence, from: number, to: number): Side[] {
  const positions = Array.from({ length: to - from }, (_, offset) => from + offset);
  // In other languages the negation may stand anywhere in its clause.
  if (sentence.hasBetween(from, to, 'foreignNegation', 'foreignRefusal', 'dismissal'))
    return positions.map(() => 'against');
  const startsContrast = (index: number) =>
    /^(?:instead of|rather than)$/.test(sentence.phrase({ from: index, to: index + 2 }));
  const turn = positions.find((index) => sentence.wordIs(index, NEGATORS) || startsContrast(index)) ?? to;
  // "Never deploy without a backup" is for deploying, and for a backup.
  const isProviso = turn < to && sentence.hasWord('without unless until', turn + 1, to);
  if (isProviso || /[不别別没沒勿]|ない|ません|않|말/.test(sentence.slice(from, to)))
    return positions.map(() => 'unclear');

  const isQualified = (start: number, end: number) =>
    sentence.hasWord(REMOVING_VERBS, start, end) || sentence.hasWord(RESERVATIONS, start, end);
  const dropped = sentence.frames.find(
    ({ action, negated, verb }) => action === 'drop' && !negated && verb >= from && verb < to,
  );
  // The subject of "logs never contain addresses" is on neither side.
  const isSubject = turn < to && !sentence.frames.some(({ object }) => object >= from && object < turn);
  return positions.map((index): Side => {
    if (sentence.wordIs(index, REMOVING_VERBS) && (index > turn || !isSubject)) return index > turn ? 'against' : 'for';
    if (index > turn) return isQualified(turn + 1, to) ? 'unclear' : 'against';
    if (index === dropped?.object) return 'against';
    return isSubject || isQualified(from, turn) ? 'unclear' : 'for';
  });
}
