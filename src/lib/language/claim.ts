import type { Technology } from '../text/technologies';
import { extractTokenTerms, measureCoverage } from '../text/terms';
import { CHOOSING_ACTIONS, FRAMING_CUES, type Phrase, PhraseReader, type Quantity } from './phrases';
import type { Sentence } from './sentence';

/** Something that a sentence is for or against. */
export interface Thing {
  label: string;
  terms: string[];
  /** The terms that are names. */
  names: string[];
  /** The thing itself is chosen or refused ("use X", "no X"), as opposed to an action on it ("never edit X"). */
  whole: boolean;
  technology: Technology | undefined;
}

/** What a sentence asserts, in a form that can be compared with another sentence. */
export interface Claim {
  favours: Thing[];
  opposes: Thing[];
  /** Terms for where or what it applies to: "for payments", "in views". */
  purpose: string[];
  /** Every term before the reason, except numbers and their units. */
  terms: string[];
  numbers: Quantity[];
  /** The sentence is short enough for `purpose` to be reliable. */
  focused: boolean;
  /** It forbids or refuses, and names nothing to do instead. */
  negative: boolean;
  reason: string | undefined;
}

const FINITE_VERBS = 'is are was were has have will would can does it they gets get got keeps makes';
const PLACE_PREPOSITIONS = ['in', 'on', 'to', 'with', 'via', 'into', 'through'];

// In a sentence with more content words than this, most phrases are incidental.
const MAX_FOCUSED_WORDS = 9;

export function parseClaim(sentence: Sentence): Claim {
  const end = findReasonStart(sentence);
  const { phrases, numbers, opposed } = new PhraseReader(sentence).readUpTo(end);
  promoteProductToObject(sentence, phrases);
  const words = phrases.flatMap(({ indexes }) => indexes);
  const purposeWords = phrases.flatMap(({ role, indexes }) => (role ? indexes : []));
  const focused = words.length <= MAX_FOCUSED_WORDS;
  const isRelevant = ({ governed, whole, indexes }: Phrase) =>
    focused || (governed && whole && (indexes.some((index) => sentence.isName(index)) || indexes.length > 1));
  const listThings = (wanted: boolean) =>
    phrases
      .filter((phrase) => !phrase.role && phrase.opposed !== wanted && isRelevant(phrase))
      .map((phrase) => toThing(sentence, phrase));

  const [favours, opposes] = [listThings(true), listThings(false)];
  let reasonFrom = end;
  while (reasonFrom < sentence.length && (sentence.isPause(reasonFrom) || sentence.wordIs(reasonFrom, 'because since')))
    reasonFrom++;
  return {
    favours,
    opposes,
    purpose: collectTerms(sentence, purposeWords),
    terms: collectTerms(sentence, words),
    numbers,
    focused,
    negative:
      phrases.every((phrase) => phrase.role || phrase.opposed) && (phrases.some((phrase) => phrase.opposed) || opposed),
    reason: sentence.slice(reasonFrom).replace(/^([^(]*)\)$/, '$1') || undefined,
  };
}

export function isSameThing(left: Thing, right: Thing): boolean {
  const [a, b] = [measureCoverage(left.terms, right.terms), measureCoverage(right.terms, left.terms)];
  if (a === 1 && b === 1) return left.whole === right.whole || left.terms.length > 1 || left.names.length > 0;
  if (!left.whole || !right.whole) return false;
  if (left.names.length + right.names.length === 0) return Math.max(a, b) === 1 && Math.min(a, b) >= 0.5;
  const namesMatch = (one: Thing, other: Thing) =>
    one.names.length === 0 || measureCoverage(one.names, other.terms) === 1;
  return namesMatch(left, right) && namesMatch(right, left);
}

/** The token at which the reason begins: a "because", or a remark after a pause ("No Redis, ops won't run it"). */
function findReasonStart(sentence: Sentence): number {
  const verb = sentence.find('dismissal')?.to ?? sentence.frames.find(({ action }) => action !== 'chore')?.object ?? 0;
  let hasTopic = false;
  for (let index = sentence.opening; index < sentence.length; index++) {
    if (hasTopic && index >= verb && (sentence.at(index, ['reason']) || startsRemark(sentence, index))) return index;
    const framing = sentence.at(index, [...FRAMING_CUES, 'no']);
    if (framing) index = framing.to - 1;
    else hasTopic ||= sentence.hasContent(index, index + 1);
  }
  return sentence.length;
}

function startsRemark(sentence: Sentence, index: number): boolean {
  const gap = sentence.text.slice(sentence.tokens[index - 1]?.end, sentence.tokens[index]?.start);
  if (!sentence.isPause(index) && !/[.!。]/.test(gap)) return false;
  const from = sentence.isPause(index) ? index + 1 : index;
  const to = sentence.nextPause(from);
  const choosesMore = sentence.frames
    .filter((frame) => frame.from >= from && frame.from < to && !frame.indirect)
    .some(({ action, object }) => CHOOSING_ACTIONS.includes(action) && !sentence.isPronoun(object));
  const isRemark = sentence.hasWord(FINITE_VERBS, from, to) || sentence.hasBetween(from, to, 'judgement');
  return isRemark && !choosesMore && sentence.word(from) !== 'asked';
}

/** "Store sessions in Redis" chooses Redis, for sessions. */
function promoteProductToObject(sentence: Sentence, phrases: Phrase[]): void {
  const isProduct = (index: number) =>
    sentence.toolAt(index) || (sentence.isName(index) && sentence.tokens[index]?.shape !== 'code');
  const place = phrases.find(({ role, indexes }) => PLACE_PREPOSITIONS.includes(role ?? '') && indexes.some(isProduct));
  const objects = phrases.filter(({ role, opposed }) => !role && opposed === place?.opposed);
  if (!place || objects.some(({ whole, indexes }) => whole || indexes.some((index) => sentence.isName(index)))) return;
  for (const phrase of objects) phrase.role = 'for';
  place.role = undefined;
  place.whole = place.governed = true;
}

function toThing(sentence: Sentence, { indexes, whole }: Phrase): Thing {
  const named = indexes.filter((index) => sentence.isName(index));
  return {
    label: sentence.slice(indexes[0] ?? 0, (indexes.at(-1) ?? 0) + 1),
    terms: collectTerms(sentence, indexes),
    names: collectTerms(sentence, named),
    whole,
    technology: named.map((index) => sentence.toolAt(index)).find(Boolean),
  };
}

function collectTerms({ tokens }: Sentence, indexes: number[]): string[] {
  return [...new Set(indexes.flatMap((index) => tokens.slice(index, index + 1).flatMap(extractTokenTerms)))];
}
