// A brief compares dozens of prompts and replies. `extractTerms` would take longer over them than the rest of the hook.
import { listCharacterPairs, STOP_WORDS } from '../../../lib/text/terms';
import { splitWordList, UNSPACED } from '../../../lib/text/tokens';

// Most requests and reports have some of these, whatever they are about.
const EVERYDAY_WORDS = `add fix change update write remove run running test pass fail file code step next done finish
  work check new left need commit committed`;
const WORD = /[a-z\d\u00c0-\u0dff\u10a0-\u177f\u1e00-\u1fff]{2,}|\d/g;
const ENDING = /(?<=[a-z]{3})(?:ations?|ions?|ings?|ies|ied|ed|es|e|y|(?<!s)s)(?= )/g;
const CONTRACTION = /\w+n['’]t\b|\b['’](?:ll|re|ve)\b/g;
const UNSPACED_RUN = new RegExp(`${UNSPACED}+`, 'g');

let everyday: Set<string> | undefined;

/** The distinct words that say what a text is about, without their English endings. */
export function listRoughTerms(text: string): string[] {
  everyday ??= new Set(cutEndings(splitWordList(EVERYDAY_WORDS)));
  const words = text.toLowerCase().replace(CONTRACTION, '').match(WORD) ?? [];
  const stems = cutEndings(words.filter((word) => !STOP_WORDS.has(word)));
  const pairs = text.match(UNSPACED_RUN)?.flatMap(listCharacterPairs) ?? [];
  return [...new Set([...stems, ...pairs])].filter((term) => !everyday?.has(term));
}

/** One replacement over all the words is several times quicker than one for each. */
function cutEndings(words: string[]): string[] {
  return `${words.join(' ')} `.replace(ENDING, '').split(' ', words.length);
}
