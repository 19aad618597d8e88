// Recognises a redacted value when it is repeated (an echo), without storing the value.
// What is stored is a mark: a salted hash of a run of up to four of the value's words.
import { sha256 } from '../text/digest';
import { fingerprint } from '../text/hash';
import { technologyNamed } from '../text/technologies';
import { findSecretNames } from './names';
import { judgeShape, SHAPE } from './shape';
import { REDACTED, type Removed, replaceSpans, type Span } from './span';

export interface SecretMark {
  /** Three characters of a quick hash. Only runs whose bucket has a mark need the slow hash. */
  bucket: string;
  salt: string;
  hash: string;
}

/** Returns the marks in these buckets, and may return others too. */
type MarkLookup = (buckets: string[]) => SecretMark[];

// In a script without spaces, each character counts as a word.
const WORD = /[a-z\d\u00c0-\u06ff]+|[\u0900-\u1fff\u3040-\ud7ff]/gi;
const MAX_RUN_WORDS = 4;
const MAX_MARKS_PER_TEXT = 2000;
const LONGEST_COMMON_WORD = 13;
const CONTEXT_CHARACTERS = 40;
const MIN_QUOTED_CHARACTERS = 7;
const DAY_OR_MONTH = /day$|^(?:january|february|march|april|june|july|august|september|october|november|december)$/;
// A weak password is also a common word. Its mark has this prefix, and matches only where the word is used as a password.
const WEAK_PREFIX = '?';

/** The marks of what was removed, other than those that `lookUp` knows. */
export function makeMarks({ secrets, privateTexts }: Removed, lookUp: MarkLookup = () => []): SecretMark[] {
  const runs = [...secrets.flatMap(listRunsOfSecret), ...privateTexts.flatMap(listRunsOfPrivateText)];
  const salt = Math.random().toString(36).slice(2);
  return [...new Set(runs)].slice(0, MAX_MARKS_PER_TEXT).flatMap((run) => {
    const bucket = findBucket(run.replace(WEAK_PREFIX, ''));
    return isMarked(lookUp([bucket]), run) ? [] : { bucket, salt, hash: sha256(salt + run) };
  });
}

export function redactEchoes(text: string, lookUp: MarkLookup): string {
  const runs = listRunsInText(text);
  const marks = new Map<string, SecretMark[]>();
  for (const mark of lookUp([...new Set(runs.map(({ bucket }) => bucket))]))
    marks.set(mark.bucket, [...(marks.get(mark.bucket) ?? []), mark]);
  const echoes = runs.filter((run) => {
    const candidates = marks.get(run.bucket) ?? [];
    return (
      isMarked(candidates, run.words) || (isMarked(candidates, WEAK_PREFIX + run.words) && isUsedAsPassword(text, run))
    );
  });
  // Symbols at the end of a password belong to no word, so the span is extended over them.
  const withSigns = ({ start, end }: Span) => ({
    start,
    end: end + (/^[!#$%^=]*/.exec(text.slice(end, end + 4))?.[0].length ?? 0),
  });
  return replaceSpans(text, echoes.map(withSigns), REDACTED);
}

function isMarked(marks: SecretMark[], words: string): boolean {
  return marks.some(({ salt, hash }) => sha256(salt + words) === hash);
}

function findBucket(words: string): string {
  return fingerprint(words).slice(-3);
}

function splitWords(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase());
}

function listRunsInText(text: string): (Span & { words: string; bucket: string })[] {
  const found = [...text.replaceAll(REDACTED, ' '.repeat(REDACTED.length)).matchAll(WORD)];
  return found.flatMap(({ index: start }, first) => {
    let words = '';
    return found.slice(first, first + MAX_RUN_WORDS).map(({ 0: word, index }) => {
      words += (words && ' ') + word.toLowerCase();
      return { start, end: index + word.length, words, bucket: findBucket(words) };
    });
  });
}

/** Every `length` words in a row, or all the words if there are fewer. */
function listWordRuns(words: string[], length: number): string[] {
  const count = Math.min(MAX_MARKS_PER_TEXT, Math.max(1, words.length - length + 1));
  return Array.from({ length: count }, (_, first) => words.slice(first, first + length).join(' '));
}

function listRunsOfSecret(value: string): string[] {
  const words = splitWords(value);
  const joined = words.join('');
  if (joined.length < 4) return [];
  const isPlain = /^\D+$|^\d{4}$/.test(joined) && words.length <= 2 && judgeShape(value) <= SHAPE.unusual;
  if (isPlain && words.every((word) => word.length <= LONGEST_COMMON_WORD) && !/[a-z][A-Z]/.test(value))
    return [WEAK_PREFIX + words.join(' ')];
  // In a URL, a password's symbols are percent-encoded.
  const encoded = value.replace(/[!-,/:-@]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  const decoded = value.replace(/%[2-7][\da-f]/gi, decodeURIComponent);
  return [value, encoded, decoded].flatMap((form) => listWordRuns(splitWords(form), MAX_RUN_WORDS));
}

/** Names and values are marked singly. Other words are marked only as runs of several. */
function listRunsOfPrivateText(text: string): string[] {
  const words = splitWords(text);
  if (words.join('').length < 3) return [];
  const values = text
    .split(/[\s="'`]+/)
    .filter((piece) =>
      /\d|\w@\w/.test(piece) ? !/^\W*(?:19|20)\d\d\W*$/.test(piece) : judgeShape(piece) > SHAPE.unusual,
    );
  const names = text.match(/(?<=[a-z,:] )[A-Z][a-z\u00df-\u017f]{3,30}\b|\b[A-Z][a-z]{1,30} [A-Z][a-z]{1,30}\b/g) ?? [];
  const runs = listWordRuns(words, MAX_RUN_WORDS);
  // "We are closing the" gives nothing away, and would come back by chance.
  const distinctive = runs.filter((run) => /\S{4} (?:.* )?\S{4}|[^ -~]/.test(run));
  return [
    ...values
      .map(splitWords)
      .filter((parts) => parts.join('').length >= 4)
      .flatMap((parts) => listWordRuns(parts, MAX_RUN_WORDS)),
    ...names
      .flatMap((name) => [name, name.split(' ').at(-1) ?? name])
      .map((name) => name.toLowerCase())
      .filter((name) => name.length >= 4 && !technologyNamed(name) && !DAY_OR_MONTH.test(name)),
    ...(distinctive.length > 0 ? distinctive : runs),
  ];
}

function isUsedAsPassword(text: string, { start, end, words }: Span & { words: string }): boolean {
  const isQuoted = /^["'`]{2}$/.test(text.charAt(start - 1) + text.charAt(end));
  if (isQuoted && words.length >= MIN_QUOTED_CHARACTERS && !technologyNamed(words)) return true;
  const before = text
    .slice(Math.max(0, start - CONTEXT_CHARACTERS), start)
    .split(/\n|\. /)
    .at(-1);
  const [after] = text.slice(end, end + CONTEXT_CHARACTERS).split(/\n|\. /);
  const isAboutLogin = /\b(?:log(?:ged|ging)?|sign(?:ed|ing)?) in\b/i.test(`${before} ${after}`);
  return isAboutLogin || findSecretNames(`${before} ${after}`).some(({ kind }) => kind !== 'hint');
}
