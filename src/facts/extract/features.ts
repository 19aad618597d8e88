import type { Sentence } from '../../lib/language/sentence';
import { listCharacterPairs } from '../../lib/text/terms';
import type { Passage } from './passages';
import { findTopics } from './topics';

function toLogBucket(value: number): number {
  return Math.min(8, Math.floor(Math.log2(value + 1)));
}

/** Names are left out, so that the weights learn how people speak and not what their projects are about. */
function listAnonymousWords(sentence: Sentence): string[] {
  return sentence.tokens.flatMap(({ word, shape }, index) => {
    if (sentence.toolAt(index)) return 'TOOL';
    if (shape === 'cjk') return listCharacterPairs(word);
    if (shape === 'word') return sentence.isName(index) ? 'NAME' : word;
    return shape === 'mark' ? word : shape.toUpperCase();
  });
}

/** The scorer's features for one sentence. Those that start with `#` describe its structure; the rest are words. */
export function listSentenceFeatures({ sentence, span, kind }: Passage): string[] {
  const mood = sentence.isQuestion ? '?' : '.';
  const words = listAnonymousWords(sentence);
  const features = [
    `#mood${mood}`,
    `#length${toLogBucket(sentence.tokens.length - sentence.opening)}${mood}`,
    `#plain ${kind ?? 'no'}`,
    `^${sentence.isName(sentence.opening) ? 'NAME' : sentence.word(sentence.opening)}`,
    ...words,
    ...words.slice(1).map((word, index) => `${words[index]} ${word}`),
  ];
  for (const word of words) for (const topic of findTopics(word)) features.push(`#about ${topic}`);
  if (span.item) features.push(span.item === '-' ? '#bullet' : '#numbered');
  if (sentence.hasName()) features.push('#name');
  if (sentence.frames.length === 0) features.push(`#frameless${mood}`);
  for (const { cue } of sentence.cueMatches) features.push(`#${cue}`, `#${cue}${mood}`);
  for (const { lead, action, negated, absolute, indirect } of sentence.frames) {
    const deed = `${negated ? 'not ' : ''}${action ?? 'other'}`;
    features.push(indirect ? '#indirect' : `#${lead} ${deed}`, `#does ${deed}`, `#led ${lead}`);
    if (absolute) features.push('#absolute frame');
  }
  return [...new Set(features)];
}

/** The scorer's features for the prompt as a whole. */
export function listPromptFeatures(text: string, passages: Passage[]): string[] {
  const prose = passages.reduce((sum, { sentence }) => sum + sentence.text.length, 0);
  const questions = passages.filter(({ sentence }) => sentence.isQuestion).length;
  const listThresholds = (name: string, value: number) =>
    Array.from({ length: toLogBucket(value) }, (_, step) => `#${name}>${step}`);
  return [
    ...listThresholds('prose', prose / 4),
    ...listThresholds('sentences', passages.length - 1),
    ...listThresholds('pasted', (text.length - prose) / 40),
    questions === 0 ? '#no question' : questions === passages.length ? '#only questions' : '#some questions',
  ];
}
