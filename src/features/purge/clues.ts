// Finds the words of a purged text that are sensitive even alone, such as passwords and names.
import { technologyNamed } from '../../lib/text/technologies';
import { extractTerms } from '../../lib/text/terms';
import { splitWordList } from '../../lib/text/tokens';

const MIN_CHARACTERS = 6;
const STANDARD_NAME =
  /^(?:sha|base|utf|u?int|float|python|node|java|oauth|es|ipv|iso|rfc|http|aes|rsa|tls|ubuntu|v)?-?\d{1,4}(?:\.\d+)*(?:-?[a-z]{1,5})?$/i;
const FILE_NAME = /\.[a-z]{1,4}$/;
const CAPITALISED_RUN = /(?<=[\p{Ll},] )\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*/gu;
const WELL_KNOWN = new Set(
  splitWordList(`monday tuesday wednesday thursday friday saturday sunday january february august september october november
    december english british american spanish french german italian portuguese russian chinese japanese korean europe
    european github gitlab bitbucket google microsoft amazon windows ubuntu debian android iphone chrome firefox safari
    claude openai anthropic markdown unicode dockerfile makefile readme changelog internet promise discord notion`),
);

/** Passwords, codes, account numbers and addresses: what nobody else would write by chance. */
export function findValuesIn(text: string): string[] {
  const pieces = text.split(/[^!-~]|[=:/,;"'`()<>[\]]/).map((piece) => piece.replace(/^\W+|\W+$/g, ''));
  return [...new Set(pieces.filter(isValue))];
}

function isValue(piece: string): boolean {
  if (piece.length < MIN_CHARACTERS || STANDARD_NAME.test(piece) || technologyNamed(piece.toLowerCase())) return false;
  if (/\w@\w+\.[a-z]/i.test(piece)) return true;
  if (FILE_NAME.test(piece) || /^\d{4}-\d\d-\d\d$/.test(piece)) return false;
  const isPassphrase = /^[a-z]{4,}(?:-[a-z]{4,}){2,}$/i.test(piece);
  return (
    isPassphrase || (/\d/.test(piece) && /[a-z]/i.test(piece)) || piece.replace(/\D/g, '').length >= MIN_CHARACTERS
  );
}

/** Names that are not those of a known tool, a day, a language or the like. */
export function findNamesIn(text: string): string[] {
  // German gives every noun a capital.
  if (/\b(?:der|das|und|nicht|wir|immer|nie|niemals|keine?)\b/i.test(text)) return [];
  const isKnown = (word: string) =>
    technologyNamed(word) || WELL_KNOWN.has(word.replace(/days$/, 'day')) || extractTerms(word).length === 0;
  return (text.match(CAPITALISED_RUN) ?? []).filter(
    (name) => name.length >= MIN_CHARACTERS && /\p{Ll}/u.test(name) && !name.toLowerCase().split(' ').some(isKnown),
  );
}

/** Plain words that stand where a secret would, as in "the password is swordfish". */
export function findPossibleSecretsIn(text: string): string[] {
  const afterCue = /\b(?:pass(?:word|phrase|code)|secret|token|key|code(?:word|name)?)(?: is)?:? ["'`]?([a-z-]{6,})/gi;
  return Array.from(text.matchAll(afterCue), ([, word = '']) => word);
}
