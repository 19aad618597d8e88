// Finds a wording in a text by its whole words, whatever their case, spacing and punctuation, and cuts it out.
import { replaceSpans, type Span } from '../secrets/span';
import { UNSPACED } from './tokens';

export const ERASED_MARK = '[erased]';

export type Word = Span & { word: string };

// Where a script has no spaces, each character is a word. The signs of "C++" and "C#" are part of the name.
const WORD = new RegExp(
  `${UNSPACED}|(?:(?!${UNSPACED})[a-z0-9\\u00c0-\\u1fff\\u3040-\\ud7ff\\uf900-\\ufdff]){1,200}(?:(?<=\\b[a-z])(?:\\+\\+|#))?`,
  'gi',
);
const SENTENCE = /\S(?:[^\n.!?。！？]|[.!?](?=[^\s.!?]))*[.!?。！？]*/g;

export function findWords(text: string): Word[] {
  return Array.from(text.matchAll(WORD), ({ 0: raw, index }) => ({
    word: raw.toLowerCase().normalize('NFC'),
    start: index,
    end: index + raw.length,
  }));
}

/** Gives the same string for two texts that differ only in case, spacing and punctuation. */
export function joinWords(words: Word[]): string {
  return words.map(({ word }) => word).join(' ');
}

export function findSentenceSpans(text: string): Span[] {
  return Array.from(text.matchAll(SENTENCE), ({ 0: raw, index }) => ({ start: index, end: index + raw.length }));
}

/** Makes a function that finds every occurrence of these wordings. */
export function makeWordingFinder(wordings: string[]): (text: string) => Span[] {
  const byFirstWord = new Map<string | undefined, Word[][]>();
  for (const words of [...new Set(wordings)].map(findWords))
    byFirstWord.set(words[0]?.word, [...(byFirstWord.get(words[0]?.word) ?? []), words]);
  return (text) => {
    const words = wordings.length > 0 ? findWords(text) : [];
    return words.flatMap(({ word, start }, index) =>
      (byFirstWord.get(word) ?? [])
        .filter((wanted) => wanted.every((next, offset) => words[index + offset]?.word === next.word))
        .map(({ length }) => ({ start, end: words[index + length - 1]?.end ?? start })),
    );
  };
}

/** Whether the sentence ends with the span. False for "never use Java" in "never use Java for scripts". */
export function endsSentence(text: string, { end }: Span): boolean {
  return /^[^\w\s\u00c0-\u1fff\u3040-\ud7ff]{0,4}?(?:[.!?;](?!\w)|[。！？]|[ \t]*(?:[\r\n]|$))/.test(
    text.slice(end, end + 40),
  );
}

/** Replaces each span with `ERASED_MARK`. Returns an empty string if no word is left. */
export function cutSpans(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  const rest = replaceSpans(text, spans, ERASED_MARK);
  return findWords(rest.replaceAll(ERASED_MARK, '')).length > 0 ? rest : '';
}
