import { stemmer } from 'stemmer';
import { shorten, takeEnd } from '../text/display';
import type { Topic } from './query';
import { lowerCaseBeyondAscii, restoreMarks, stripAccents } from './searchable';

const MAX_MATCHES = 50;
const LEAD_CHARACTERS = 50;
const WINDOW_CHARACTERS = 140;
// A query has the Thai and Lao vowel "am" in two parts, and a text usually as one character.
const joinAmVowel = (phrase: string) => phrase.replace(/\u0e4d \u0e32/g, '\u0e33').replace(/\u0ecd \u0eb2/g, '\u0eb3');

/** Makes a function that returns the offset in a text at which the most topics occur close together. */
export function makeTopicFinder(topics: Topic[]): (text: string) => number | undefined {
  const own = topics.map(({ phrases }) => makeTopicPattern(phrases));
  const related = topics.map((topic) => makeTopicPattern([...topic.phrases, ...topic.related]));
  return (text) => {
    const plain = lowerCaseBeyondAscii(
      text.replace(/[\u00c0-\u04ff\u1e00-\u1fff\uff01-\uff5e]/g, (letter) => stripAccents(letter)[0] ?? ' '),
    );
    const places = own.map((pattern, index) => {
      const found = findMatchOffsets(pattern, plain);
      return found.length > 0 ? found : findMatchOffsets(related[index] ?? pattern, plain);
    });
    const topicsFrom = (start: number) =>
      places.filter((ofTopic) => ofTopic.some((place) => place >= start && place < start + WINDOW_CHARACTERS)).length;
    const ranked = places.flat().map((place) => ({ place, count: topicsFrom(place) }));
    return ranked.sort((a, b) => b.count - a.count || a.place - b.place)[0]?.place;
  };
}

/** At most `limit` characters, from `lead` characters before `place`. */
export function cutExcerpt(text: string, place: number, limit: number, lead = LEAD_CHARACTERS): string {
  const from = Math.min(place - lead, text.length - limit + 1);
  if (from <= 0 || text.length <= limit) return shorten(text, limit);
  const space = text.indexOf(' ', from);
  const rest = takeEnd(text, text.length - (space >= 0 && space < place ? space + 1 : from));
  return `…${shorten(rest, limit - 1)}`;
}

function makeTopicPattern(phrases: string[]): RegExp {
  return new RegExp(
    phrases
      .map((phrase) => joinAmVowel(restoreMarks(phrase)).split(' ').map(makeStemPattern).join('[\\W_]{0,4}?'))
      .join('|'),
    'gi',
  );
}

/** A pattern for every form of a word. A last i or e is dropped, because "queries" and "query" have the stem "queri". */
function makeStemPattern(word: string): string {
  const stem = stemmer(word);
  return `${stem.length > 3 ? stem.replace(/[ie]$/, '') : stem}[a-z]{0,8}`;
}

function findMatchOffsets(pattern: RegExp, text: string): number[] {
  const places: number[] = [];
  for (const { index } of text.matchAll(pattern)) {
    const isInsideWord = index > 0 && /^[a-zA-Z][a-z]/.test(text.slice(index - 1, index + 1));
    if (!isInsideWord && places.push(index) === MAX_MATCHES) break;
  }
  return places;
}
