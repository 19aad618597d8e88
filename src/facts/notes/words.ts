import type { Sentence } from '../../lib/language/sentence';
import { extractTokenTerms } from '../../lib/text/terms';
import type { Token } from '../../lib/text/tokens';

// Comparing only the start of a word lets inflected forms match in languages that have no stemmer here.
const COMPARED_CHARACTERS = { latin: 6, cyrillic: 4 };
// A note may name the user or the agent, but a prompt seldom does, so these stems are not compared.
const PARTIES = ['user', 'agent', 'claud', 'assist', 'prefer'];
// Japanese writes its grammar in this script, and its content in the others.
const HIRAGANA = /[\u3041-\u309f]/;

/** The content words of a token, in the form in which a note and its evidence are compared. */
export function stemToken(token: Token): string[] {
  return extractTokenTerms(token).flatMap((term) =>
    PARTIES.includes(term) || HIRAGANA.test(term) ? [] : term.slice(0, chooseStemLength(term)),
  );
}

export function stemSentences(sentences: Sentence[]): string[] {
  return [...new Set(sentences.flatMap(({ tokens }) => tokens.flatMap(stemToken)))];
}

function chooseStemLength(term: string): number {
  return /\d/.test(term) ? term.length : COMPARED_CHARACTERS[/[а-я]/.test(term) ? 'cyrillic' : 'latin'];
}
