import { takeStart } from '../text/display';
import { isStopWord } from '../text/terms';
import { splitWordList, tokenise, UNSPACED } from '../text/tokens';
import { normaliseForSearch, splitCamelCase } from './searchable';
import { findSynonyms } from './synonyms';

/** A word or quoted phrase of a query. Each phrase is lower-case words with single spaces, and nothing else. */
export interface Topic {
  /** As it was typed, and its other spellings. */
  phrases: string[];
  related: string[];
  isTechnical: boolean;
}

export interface Query {
  topics: Topic[];
  /** If the query has no subject, the words that put the question, such as "decide". */
  framing: string[];
}

const MAX_CHARACTERS = 1000;
const MAX_TOPICS = 10;
const PIECE = new RegExp(`"[^"]+"|“[^”]+”|\`[^\`]+\`|${UNSPACED}+|(?:(?!${UNSPACED})[^\\s",;?!()，。、？！])+`, 'g');
const UNSPACED_RUN = new RegExp(`^${UNSPACED}+$`);
const IS_QUESTION = /[?？]\s*$|^\s*(?:what|which|why|how|when|where|who|did|do|does|have|is|are|was|tell|show)\b/i;
// Part of the subject in "rejected payments", and not in "why was Redis rejected?".
const QUESTION_WORDS = new Set(
  splitWordList(`decide decided decision decisions choose chose chosen choice pick picked agree agreed settle settled reject
    rejected rejections rule rules ruled constraints goal goals tasks lessons say tell talk talked discuss discussed
    mention mentioned know show find regarding earlier previously before after today yesterday last currently current approach handle handled`),
);
const CJK_FILLERS = new Set(
  splitWordList(`我 我们 你 的 了 是 在 吗 呢 用 使用 什么 哪个 为什么 怎么 如何 关于 决定 选择 我们的 用的 是什么
    は が を に の で と か も 何 です ます 使う について`),
);

/** Accepts any text. The only syntax is quotation marks around a phrase. */
export function parseQuery(text: string): Query {
  const pieces = (takeStart(text, MAX_CHARACTERS).normalize('NFC').match(PIECE) ?? [])
    .flatMap((piece) => (UNSPACED_RUN.test(piece) ? splitUnspaced(piece) : piece.replace(/['’]s$|[.:]$/, '')))
    .filter((piece) => toPhrase(piece) !== '');
  const meaningful = pieces.filter((piece) => !isFiller(piece));
  const framing = meaningful.map(toPhrase).filter((word) => QUESTION_WORDS.has(word));
  const subjects = IS_QUESTION.test(text)
    ? meaningful.filter((piece) => !QUESTION_WORDS.has(toPhrase(piece)))
    : meaningful;
  // A query made only of stop words is searched for as one phrase.
  const wanted = [subjects, meaningful].find(({ length }) => length > 0) ?? [pieces.join(' ')].filter(Boolean);
  const distinct = new Map(wanted.map((piece) => [toPhrase(piece), piece]));
  return {
    topics: [...distinct.values()].slice(0, MAX_TOPICS).map(makeTopic),
    framing: framing.length === meaningful.length ? framing : [],
  };
}

function isFiller(piece: string): boolean {
  const tokens = tokenise(piece);
  // "Go" and "IT" may be names.
  if (/^(?:Go|[A-Z]{2})$/.test(piece) && piece !== 'OR') return false;
  return CJK_FILLERS.has(piece) || (tokens.length > 0 && tokens.every(isStopWord));
}

/** Splits text without spaces into words. A lone character joins the word before it, since the segmenter splits unknown words. */
function splitUnspaced(run: string): string[] {
  if (run.length <= 2) return [run];
  const words: string[] = [];
  for (const { segment } of new Intl.Segmenter('zh', { granularity: 'word' }).segment(run)) {
    const previous = words.at(-1);
    if (previous && segment.length === 1 && !CJK_FILLERS.has(segment) && !CJK_FILLERS.has(previous))
      words[words.length - 1] += segment;
    else words.push(segment);
  }
  return words;
}

function makeTopic(piece: string): Topic {
  const typed = toPhrase(piece);
  if (/^["“`]/.test(piece)) return { phrases: [typed], related: [], isTechnical: false };
  const { aliases, related, isTechnical } = findSynonyms(piece.toLowerCase());
  // user_id, userId and user-id are one name.
  const joined = /^[a-z\d]+(?:[_-][a-z\d]+)+$/i.test(piece) ? [typed.replaceAll(' ', '')] : [];
  const phrases = new Set([typed, toPhrase(splitCamelCase(piece)), ...joined, ...aliases.map(toPhrase)]);
  return { phrases: [...phrases], related: related.map(toPhrase).filter((word) => !phrases.has(word)), isTechnical };
}

function toPhrase(text: string): string {
  const spelled = normaliseForSearch(text).toLowerCase();
  // Unicode classes take a millisecond to compile, and most queries do not need them.
  return spelled.replace(/[^ -~]/.test(spelled) ? /[^\p{L}\p{N}\p{M}\p{Co}]+/gu : /[^a-z\d]+/g, ' ').trim();
}
