// Finds where a note says the user's sentence with one thing exchanged. Such a note shares enough words to pass as theirs.

import { parseSentence, type Sentence } from '../../lib/language/sentence';
import { technologyNamed } from '../../lib/text/technologies';
import { extractTerms, extractTokenTerms } from '../../lib/text/terms';
import type { Token } from '../../lib/text/tokens';
import type { Fact } from '../facts';
import type { Evidence } from './evidence';

const PATH = /^[.~]*\/|\/\**$|\/.*\/|\w{2}\.[a-z]{1,4}$/;

/** A token with the words on either side of it. A punctuation mark counts as no word. */
interface PlacedToken extends Token {
  before: string | undefined;
  after: string | undefined;
}

/** A path or a name from the code that the evidence lacks, where the user's sentence has another. */
export function findSwappedName(note: Sentence, said: Sentence, evidence: string): string | undefined {
  const isPath = ({ word }: Token) => PATH.test(word) && !technologyNamed(word);
  // A slash between two plain words, as in "CI/CD", makes neither a path nor a name.
  const isName = ({ shape, word }: Token) => shape === 'code' && !/^[a-z]+\/[a-z]+$/.test(word);
  const takesPlaceOf = (added: PlacedToken, dropped: PlacedToken) =>
    isName(added) && isName(dropped) && (added.before === dropped.before || (isPath(added) && isPath(dropped)));
  return findSwap(note, said, evidence, takesPlaceOf);
}

/**
 * Whether a new wording has a word that the evidence lacks in the very place of one of the fact's, as "Never log
 * usernames" has for "Never log passwords". It may be a synonym, so it is no reason to refuse a note.
 */
export function swapsWordOf(fact: Fact, wording: string, { wholeText }: Evidence): boolean {
  const takesPlaceOf = (added: PlacedToken, dropped: PlacedToken) =>
    added.before === dropped.before && added.after === dropped.after;
  return findSwap(parseSentence(wording), parseSentence(fact.text), wholeText, takesPlaceOf) !== undefined;
}

function findSwap(
  note: Sentence,
  said: Sentence,
  evidence: string,
  takesPlaceOf: (added: PlacedToken, dropped: PlacedToken) => boolean,
): string | undefined {
  const dropped = listTokensMissingFrom(note.terms, said);
  const swaps = listTokensMissingFrom(said.terms, note).filter((added) =>
    dropped.some((token) => takesPlaceOf(added, token)),
  );
  const given = swaps.length > 0 ? extractTerms(evidence) : [];
  return swaps.find((token) => isMissingFrom(given, token))?.raw;
}

function listTokensMissingFrom(terms: string[], { tokens }: Sentence): PlacedToken[] {
  const wordAt = (index: number) => (tokens[index]?.shape === 'mark' ? undefined : tokens[index]?.word);
  return tokens.flatMap((token, index) =>
    isMissingFrom(terms, token) ? { ...token, before: wordAt(index - 1), after: wordAt(index + 1) } : [],
  );
}

function isMissingFrom(terms: string[], token: Token): boolean {
  return extractTokenTerms(token).some((term) => !terms.includes(term));
}
