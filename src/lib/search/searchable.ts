import { UNSPACED } from '../text/tokens';

// Matches whole runs, because one match for each character would take many times the text's size in memory.
const UNSPACED_RUN = new RegExp(`${UNSPACED}{1,500}`, 'g');
// Marks of the scripts of South-East Asia and Tibet, where a vowel or a tone tells one word from another.
const UNSPACED_MARK = '(?![\\u3040-\\u30ff])\\p{M}';
const MARK_OFFSET = 0xf0000;
// A longer run of letters is a hash or encoded data.
const CAMEL_CASE = /\b(?=\w{3,60}\b)\w*(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2})\w*/g;
// Letters that Unicode does not take apart into a plain one and an accent.
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i' };

/** Rewrites a text so that FTS5 splits it into the words that a person sees. Stored text and queries both go through it. */
export function normaliseForSearch(text: string): string {
  const named = text.replace(/\b([cf])(\+\+|#)/gi, (_, letter, sign) => `${letter}${sign === '#' ? 'sharp' : 'pp'} `);
  if (!/[\x80-\uffff]/.test(named)) return named;
  // FTS5 would take a whole Chinese or Thai sentence for one word. With spaces added, any part of it can be found as a phrase.
  return lowerCaseBeyondAscii(stripAccents(named)).replace(
    UNSPACED_RUN,
    (run) => ` ${encodeMarks([...run].join('  '))} `,
  );
}

/** FTS5 does not know the capitals that Unicode gained after 2012, such as Georgian's. ASCII keeps its camelCase. */
export function lowerCaseBeyondAscii(text: string): string {
  return text.replace(/[\x80-\uffff]{1,500}[\udc00-\udfff]?/g, (run) => run.toLowerCase());
}

/** Maps combining marks to private-use characters, because FTS5 treats a mark as a space. */
function encodeMarks(characters: string): string {
  return characters.replace(new RegExp(UNSPACED_MARK, 'gu'), (mark) =>
    String.fromCodePoint(MARK_OFFSET + mark.charCodeAt(0)),
  );
}

/** Reverses `encodeMarks`. */
export function restoreMarks(phrase: string): string {
  return phrase.replace(/[\u{f0000}-\u{ffffd}]/gu, (mark) =>
    String.fromCharCode((mark.codePointAt(0) ?? 0) - MARK_OFFSET),
  );
}

export function stripAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/[ßæœøłđıẞÆŒØŁĐ]/g, (letter) => PLAIN_LETTERS[letter.toLowerCase()] ?? letter);
}

export function splitCamelCase(text: string): string {
  return text.replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, '$& ');
}

/** The text, then the parts of its camelCase names. FTS5 itself takes paths and snake_case apart. */
export function toIndexText(text: string): string {
  const spelled = normaliseForSearch(text);
  return `${spelled}\n${splitCamelCase([...new Set(spelled.match(CAMEL_CASE))].join(' '))}`;
}
