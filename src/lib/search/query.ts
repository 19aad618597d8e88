import { takeStart } from '../text/display';
import { technologyNamed } from '../text/technologies';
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
  /** It names one thing, as "pg-boss" and "Stripe" do, so a text that has it is worth showing without the other topics. */
  isName?: boolean;
}

export interface Query {
  topics: Topic[];
  /** If the query has no subject, the words that put the question, such as "decide". */
  framing: string[];
  /** The words from the first topic to the last, as one phrase. Only if there are several topics. */
  phrase: Topic | undefined;
  asksWhy: boolean;
  /** It asks about the user's own work, as "how do we store money?" does, and likely in other words than were used then. */
  asksAboutProject: boolean;
}

const MAX_CHARACTERS = 1000;
const MAX_TOPICS = 10;
const PIECE = new RegExp(`"[^"]+"|“[^”]+”|\`[^\`]+\`|${UNSPACED}+|(?:(?!${UNSPACED})[^\\s",;?!()，。、？！])+`, 'g');
const UNSPACED_RUN = new RegExp(`^${UNSPACED}+$`);
const IS_QUESTION =
  /[?？]\s*$|^\s*(?:what|which|why|how|when|where|who|did|do|does|have|is|are|was|tell|show|explain|remind|can you)\b/i;
const ASKS_WHY =
  /\b(?:why|how come|reasons?|rationale|warum|wieso|weshalb|pourquoi|por qu|perch[eé]|waarom)|почему|зачем|为什么|為什麼|なぜ|どうして|왜/i;
// Part of the subject in "rejected payments", and not in "why was Redis rejected?".
const QUESTION_WORDS = new Set(
  splitWordList(`decide decided decision decisions choose chose chosen choice pick picked agree agreed settle settled reject
    rejected rejections rule rules ruled constraints goal goals tasks lessons say tell talk talked discuss discussed
    mention mentioned know show find regarding earlier previously before after today yesterday last currently current approach handle handled
    went opt opted select selected prefer preferred reason reasons reasoning rationale behind explain remind recall come
    ended originally exactly didn don doesn wasn t
    warum wieso weshalb haben uns welche welchen welches gewahlt entschieden genommen pourquoi avons quel quelle choisi
    cual elegimos escogimos decidimos usamos porque escolhemos perche abbiamo scelto waarom hebben gekozen
    почему зачем мы что какой какую выбрали решили используем`),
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
  const asksWhy = ASKS_WHY.test(text);
  const asks = asksWhy || isQuestion(text);
  const subjects = asks ? meaningful.filter((piece) => !QUESTION_WORDS.has(toPhrase(piece))) : meaningful;
  // A query made only of stop words is searched for as one phrase.
  const wanted = [subjects, meaningful].find(({ length }) => length > 0) ?? [pieces.join(' ')].filter(Boolean);
  const distinct = new Map(wanted.map((piece) => [toPhrase(piece), piece]));
  const chosen = [...distinct.values()].slice(0, MAX_TOPICS);
  const places = chosen.map((piece) => pieces.indexOf(piece));
  const span = toPhrase(pieces.slice(Math.min(...places), Math.max(...places) + 1).join(' '));
  return {
    topics: chosen.map((piece) => ({ ...makeTopic(piece), isName: isName(piece, text) })),
    phrase: chosen.length > 1 ? { phrases: [span], related: [], isTechnical: false } : undefined,
    asksWhy,
    asksAboutProject: asks && /\b(?:we|our|us|use[sd]?)\b/i.test(text),
    framing: framing.length === meaningful.length ? framing : [],
  };
}

export function isQuestion(text: string): boolean {
  return IS_QUESTION.test(text);
}

function isName(piece: string, query: string): boolean {
  const tool = technologyNamed(piece.toLowerCase());
  if (tool && findSynonyms(piece.toLowerCase()).isTechnical) return true;
  if (!/^[\w@][\w@./-]*$/.test(piece) || !/[a-z]{2}/i.test(piece)) return false;
  // A capital says nothing at the start of a query, or in one that has a capital in every word.
  const isCapitalised = /[A-Z]/.test(piece) && !query.trimStart().startsWith(piece) && /(?:^| )[a-z]/.test(query);
  const isInOtherScript = /[\u0370-\u1dff\u3040-\ud7af]/.test(query);
  return /\w[_./-]\w|[a-z][A-Z\d]/.test(piece) || isCapitalised || isInOtherScript;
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

/** Lower-case words with single spaces, spelled as the index spells them. */
export function toPhrase(text: string): string {
  const spelled = normaliseForSearch(text).toLowerCase();
  // Unicode classes take a millisecond to compile, and most queries do not need them.
  return spelled.replace(/[^ -~]/.test(spelled) ? /[^\p{L}\p{N}\p{M}\p{Co}]+/gu : /[^a-z\d]+/g, ' ').trim();
}
