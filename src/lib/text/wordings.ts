// Finds a wording in a text by its whole words, whatever their case, spacing and punctuation, and cuts it out.
import { UNSPACED } from './tokens';

export const ERASED_MARK = '[erased]';

export interface Span {
  start: number;
  end: number;
}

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

/** The same for two texts that have the same words. */
export function joinWords(words: Word[]): string {
  return words.map(({ word }) => word).join(' ');
}

export function findSentenceSpans(text: string): Span[] {
  return Array.from(text.matchAll(SENTENCE), ({ 0: raw, index }) => ({ start: index, end: index + raw.length }));
}

/** Makes a function that finds every place where one of these wordings stands. */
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

/** Whether no sentence goes on after the span, as it does after "never use Java" in "never use Java for scripts". */
export function endsSentence(text: string, { end }: Span): boolean {
  return /^[^\w\s\u00c0-\u1fff\u3040-\ud7ff]{0,4}?(?:[.!?;](?!\w)|[。！？]|[ \t]*(?:[\r\n]|$))/.test(
    text.slice(end, end + 40),
  );
}

/** The text with a mark in the place of each span. Empty if no word is left of it. */
export function cutSpans(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  const kept: string[] = [];
  let from = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= from) kept.push(text.slice(from, start));
    from = Math.max(from, end);
  }
  kept.push(text.slice(from));
  const rest = kept.join(ERASED_MARK);
  return findWords(rest.replaceAll(ERASED_MARK, '')).length > 0 ? rest : '';
}
