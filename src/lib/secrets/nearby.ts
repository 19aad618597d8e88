// Finds values in the same sentence as a secret's name. With so little context, only a very secret-like shape counts.
import type { SecretName } from './names';
import { SHAPE } from './shape';
import { mergeSpans, readLineBefore, type Span } from './span';
import { readValue } from './value';

const REACH_CHARACTERS = { before: 48, after: 80 };
const WORD_START = /(?<![!#-&*+\--9?-Z^_a-z~\u00c0-\u04ff])[\w!@#$%^&\u00c0-\u04ff]/g;
const SENTENCE_END = /\n|[.?!] (?=[A-Z][a-z]* )|。/;
// The word before a hash or a number that is no secret.
const BEFORE_AN_ID =
  /(?:\b(?:commit|sha\d*|hash|digest|rev(?:ision)?|branch|build|version|id|uuid|kid|request|trace|pod|image|model|in|at)|Id|_id)\W{1,4}$/i;

export function findNearbyValues(text: string, names: SecretName[]): Span[] {
  const searchAround = (chosen: SecretName[], lowestShape: number) =>
    mergeSpans(chosen.map((name) => measureReach(text, name))).flatMap((reach) => findValues(text, reach, lowestShape));
  const isAboutLogin = ({ kind, identifier }: SecretName) =>
    kind === 'password' || /^(?:pass|cred\w+|clave|secret|(?:log|sign).?in)$|\.login$/i.test(identifier);
  return [
    ...searchAround(names.filter(isAboutLogin), SHAPE.scrambled),
    ...searchAround(
      names.filter(({ kind, identifier }) => kind === 'token' || /jwt|hmac|cookie|auth$/i.test(identifier)),
      SHAPE.random,
    ),
  ];
}

function measureReach(text: string, { start, end }: Span): Span {
  const before =
    text
      .slice(Math.max(0, start - REACH_CHARACTERS.before), start)
      .split(SENTENCE_END)
      .at(-1) ?? '';
  const [after = ''] = text.slice(end, end + REACH_CHARACTERS.after).split(SENTENCE_END);
  return { start: start - before.length, end: end + after.length };
}

function findValues(text: string, reach: Span, lowestShape: number): Span[] {
  const found: Span[] = [];
  // One character more, so that a word which the reach cuts is not taken for a whole one.
  const from = Math.max(0, reach.start - 1);
  let readUpTo = reach.start;
  for (const { index } of text.slice(from, reach.end).matchAll(WORD_START)) {
    const value = from + index >= readUpTo && readValue(text, from + index);
    if (!value) continue;
    // In `name=value` and `user:value`, the value is judged by itself.
    const label = /^[\w.-]{1,64}(?:=(?!=|$)|:(?!\/\/)|\()/.exec(value.text)?.[0];
    readUpTo = label ? value.start + label.length : value.end;
    if (label || value.shape < lowestShape) continue;
    if (!BEFORE_AN_ID.test(readLineBefore(text, value.start, 16).replace(/(?:log|sign) in /i, ''))) found.push(value);
  }
  return found;
}
