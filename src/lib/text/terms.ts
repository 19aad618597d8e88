import { stemmer } from 'stemmer';
import { memoise } from './memo';
import { technologyNamed } from './technologies';
import { splitWordList, type Token, tokenise } from './tokens';

/** Words that say nothing about a text's subject. */
export const STOP_WORDS = new Set(
  splitWordList(`a an the this that these those it its they them their there here i me my we us our ours you your he she
    is are was were be been being am do does did doing have has had having will would shall should must can could may
    might need needs want wants like lets let going go get got gets please to of for in on at by with from as into onto
    about over under up out off than then so and or but if when while because since not no nor never always ever only
    just also too very really actually definitely absolutely simply still again any all some each every both either
    what which who whom how why where whether ok okay yes yeah yep well now anymore instead rather use uses used using
    thing things stuff one ones something anything everything anywhere everywhere directly straight entirely completely altogether totally sure make makes
    remember think guess maybe perhaps probably btw fyi though anyway anyways way kind sort bit more much such own
    project repo repository codebase app said told reminder per via etc else other already even yet
    el la los las un una unos de del en y o que se por para con este esta es lo al
    os um uma do da dos das em na nos nas e ao com neste nesse
    le les des du et ce cette dans pour avec sur ne pas on nous est l d n
    der die das den dem ein eine einen und wir ist sind fur mit im zu von diesem nicht
    proyecto projeto projet projekt`),
);

// Thai, Lao, Burmese and Khmer, which have no spaces between words either.
const UNSPACED_SCRIPT = /^[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]/;

const SAME_MEANING = new Map(
  Object.entries({
    db: 'database',
    authentication: 'auth',
    login: 'auth',
    doc: 'documentation',
    docs: 'documentation',
    config: 'configuration',
    deps: 'dependency',
    master: 'main',
    modify: 'edit',
    modifying: 'edit',
    touch: 'edit',
    touching: 'edit',
    directory: 'folder',
    dir: 'folder',
    most: 'max',
    maximum: 'max',
    least: 'min',
    minimum: 'min',
    'front-end': 'frontend',
    'back-end': 'backend',
  }),
);

/** The distinct stems and tool names in a text, without stop words. Two wordings of one statement share most of them. */
export function extractTerms(text: string): string[] {
  return [...new Set(tokenise(text).flatMap(extractTokenTerms))];
}

export function extractTokenTerms(token: Token): string[] {
  const { word, shape } = token;
  if (shape === 'mark') return [];
  if (shape === 'cjk' || UNSPACED_SCRIPT.test(word)) return listCharacterPairs(word);
  if (shape === 'number') return [word];
  const technology = technologyNamed(word);
  if (technology) return [technology.name];
  if (shape === 'word' && !word.includes('-')) return extractWordTerms(word);
  const parts = word.split(/[\s/_.@:*()'"`,=-]+/).filter(Boolean);
  return SAME_MEANING.has(word) ? extractWordTerms(word) : parts.flatMap(extractWordTerms);
}

export function isStopWord(token: Token): boolean {
  return token.shape === 'mark' || (token.shape === 'word' && STOP_WORDS.has(token.word));
}

const extractWordTerms = memoise((word): string[] => {
  if (STOP_WORDS.has(word) || word.length > 60) return [];
  return [technologyNamed(word)?.name ?? stemmer(SAME_MEANING.get(word) ?? word)];
});

/** Chinese and Japanese have no spaces, so overlapping pairs stand in for words. */
export function listCharacterPairs(run: string): string[] {
  return run.length < 2 ? [run] : Array.from({ length: run.length - 1 }, (_, index) => run.slice(index, index + 2));
}

export function findCommonTerms(left: readonly string[], right: readonly string[]): string[] {
  return left.filter((term) => right.includes(term));
}

/** The fraction of the terms in `part` that are also in `whole`; 0 when `part` is empty. */
export function measureCoverage(part: readonly string[], whole: readonly string[]): number {
  return findCommonTerms(part, whole).length / (part.length || 1);
}

/** Only the letters and digits, for telling whether one text repeats another. */
export function keepLettersAndDigits(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9\u00c0-\u1fff\u3040-\ufdff]+/g, ' ')
    .trim();
}

/** A pattern that matches these words however they are spaced or wrapped. */
export function makePhrasePattern(words: string): RegExp {
  return new RegExp(
    words
      .trim()
      .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
      .replace(/\s+/g, '\\s+'),
  );
}
