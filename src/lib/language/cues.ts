import type { Token } from '../text/tokens';
import { ACTIONS, LEADS, MARKERS } from './english';
import { EAST_ASIAN, EUROPEAN } from './other-languages';

export type Lead = keyof typeof LEADS;
export type Action = keyof typeof ACTIONS;
export type Cue = Lead | Action | keyof typeof MARKERS | keyof typeof EUROPEAN | keyof typeof EAST_ASIAN;

export const LEAD_CUES = Object.keys(LEADS) as Lead[];
export const ACTION_CUES = Object.keys(ACTIONS) as Action[];

/** A phrase of the lexicon, found from token `from` up to but not including token `to`. */
export interface CueMatch {
  cue: Cue;
  from: number;
  to: number;
  /** A verb that was found through its -ing or -ed form. */
  inflected?: true;
}

const LONGEST_PHRASE_WORDS = 5;
const LONGEST_PHRASE_CHARACTERS = 9;

// A table of phrases, not regular expressions: compiling that many patterns would double a hook's time.
let spacedPhrases: Map<string, Cue[]> | undefined;
let unspacedPhrases: Map<string, Cue[]> | undefined;

function buildPhraseTable(...lexicons: Record<string, string>[]): Map<string, Cue[]> {
  const phrases = new Map<string, Cue[]>();
  for (const [cue, list] of lexicons.flatMap(Object.entries)) {
    // Most phrases have one cue, so they share its array.
    const alone = [cue as Cue];
    for (const phrase of list.split(/,\s+/)) phrases.set(phrase, phrases.get(phrase)?.concat(alone) ?? alone);
  }
  return phrases;
}

/** Finds the lexicon's phrases, in order. Of those that start at one token, the longest comes first. */
export function findCues(tokens: Token[]): CueMatch[] {
  spacedPhrases ??= buildPhraseTable(LEADS, ACTIONS, MARKERS, EUROPEAN);
  const matches: CueMatch[] = [];
  for (let from = 0; from < tokens.length; from++) {
    const first = matches.length;
    const base = findBaseForm(tokens[from]?.word ?? '');
    let phrase = '';
    for (let to = from + 1; to <= from + LONGEST_PHRASE_WORDS; to++) {
      const token = tokens[to - 1];
      // Words in quotation marks or backticks are only mentioned, so they are no cue.
      if (!token || token.shape === 'quoted' || token.shape === 'code') break;
      phrase = phrase ? `${phrase} ${token.word}` : token.word;
      const cues = (token.shape === 'cjk' ? unspacedPhrases : spacedPhrases)?.get(phrase);
      if (cues) matches.splice(first, 0, ...cues.map((cue) => ({ cue, from, to })));
      const verbs = !cues && base ? spacedPhrases.get(phrase.replace(/^\S+/, base)) : undefined;
      const action = verbs?.find((cue) => cue in ACTIONS);
      if (action) matches.splice(first, 0, { cue: action, from, to, inflected: true });
    }
  }
  return matches;
}

/** Turns "binning" and "nixed" into "bin" and "nix", if the lexicon has those verbs. */
function findBaseForm(word: string): string | undefined {
  const stem = word.endsWith('ing') ? word.slice(0, -3) : word.endsWith('ed') ? word.slice(0, -2) : '';
  if (stem.length < 3) return undefined;
  return [stem, `${stem}e`, stem.slice(0, -1)].find(
    (base) => spacedPhrases?.has(base) || spacedPhrases?.has(`${base} with`),
  );
}

/** Cuts a run of Chinese, Japanese or Korean at the phrases that are known, so that each becomes a token. */
export function splitAtCues(token: Token): Token[] {
  unspacedPhrases ??= buildPhraseTable(EAST_ASIAN);
  const pieces: Token[] = [];
  let taken = 0;
  const cut = (to: number) => {
    const word = token.word.slice(taken, to);
    if (word) pieces.push({ ...token, word, raw: word, start: token.start + taken, end: token.start + to });
    taken = to;
  };
  for (let at = 0; at < token.word.length; at = Math.max(at + 1, taken)) {
    let length = Math.min(LONGEST_PHRASE_CHARACTERS, token.word.length - at);
    while (length > 0 && !unspacedPhrases.has(token.word.slice(at, at + length))) length--;
    if (length === 0) continue;
    cut(at);
    cut(at + length);
  }
  cut(token.word.length);
  return pieces;
}
