import { memoise } from '../text/memo';
import { type Technology, technologyAt } from '../text/technologies';
import { extractTokenTerms, isStopWord } from '../text/terms';
import { splitWordList, type Token, tokenise } from '../text/tokens';
import { type Cue, type CueMatch, findCues, splitAtCues } from './cues';

// Written in capitals, but no more a name than "file" is.
const COMMON_CAPITALS =
  'i api apis ui ux ci cd pr prs url urls id ids db cli sdk mvp ok todo orm cms qa kb mb gb ai llm';

const toWordSet = memoise((list) => new Set(splitWordList(list)));

/**
 * A text as tokens, tagged with the phrases of the lexicon that stand in it.
 * Positions count tokens; a range is from `from` up to but not including `to`. A `list` is words separated by spaces.
 */
export class TaggedText {
  readonly tokens: Token[];
  readonly cueMatches: CueMatch[];
  /** The first token after "ok, so" and the like. */
  readonly opening: number;
  private readonly matchesByStart: CueMatch[][] = [];
  private readonly isNameCache: (boolean | undefined)[] = [];
  private cachedTerms: string[] | undefined;

  constructor(readonly text: string) {
    this.tokens = tokenise(text).flatMap((token) => (token.shape === 'cjk' ? splitAtCues(token) : token));
    this.cueMatches = findCues(this.tokens);
    for (const match of this.cueMatches) {
      this.matchesByStart[match.from] ??= [];
      this.matchesByStart[match.from]?.push(match);
    }
    this.opening = this.afterFillers(0);
  }

  get length(): number {
    return this.tokens.length;
  }

  get terms(): string[] {
    this.cachedTerms ??= [...new Set(this.tokens.flatMap(extractTokenTerms))];
    return this.cachedTerms;
  }

  /** The known tools that it names, in order. */
  get tools(): Technology[] {
    return this.tokens.flatMap((_, index) => this.toolAt(index) ?? []);
  }

  has(...cues: Cue[]): boolean {
    return this.cueMatches.some((match) => cues.includes(match.cue));
  }

  find(...cues: Cue[]): CueMatch | undefined {
    return this.cueMatches.find((match) => cues.includes(match.cue));
  }

  /** The longest phrase of these kinds that starts at a token. */
  at<Wanted extends Cue>(index: number, cues: readonly Wanted[]): (CueMatch & { cue: Wanted }) | undefined {
    const found = this.matchesByStart[index]?.find((match) => cues.includes(match.cue as Wanted));
    return found as (CueMatch & { cue: Wanted }) | undefined;
  }

  /** Whether a phrase of these kinds starts in the range. */
  hasBetween(from: number, to: number, ...cues: Cue[]): boolean {
    return this.cueMatches.some((match) => match.from >= from && match.from < to && cues.includes(match.cue));
  }

  word(index: number): string {
    return this.tokens[index]?.word ?? '';
  }

  /** The words of a range, as the lexicon spells them. */
  phrase({ from, to }: { from: number; to: number }): string {
    return this.tokens
      .slice(from, to)
      .map(({ word }) => word)
      .join(' ');
  }

  /** A range as it was written. */
  slice(from: number, to = this.length): string {
    return from < to ? this.text.slice(this.tokens[from]?.start, this.tokens[to - 1]?.end) : '';
  }

  wordIs(index: number, list: string): boolean {
    return toWordSet(list).has(this.word(index));
  }

  hasWord(list: string, from = 0, to = this.length): boolean {
    return this.some(from, to, (index) => this.wordIs(index, list));
  }

  /** Punctuation, or the end of the sentence. */
  isPause(index: number): boolean {
    return (this.tokens[index]?.shape ?? 'mark') === 'mark';
  }

  nextPause(from: number): number {
    let index = from;
    while (!this.isPause(index)) index++;
    return index;
  }

  afterFillers(from: number): number {
    let index = from;
    for (;;) {
      const aside = this.at(index, ['retraction', 'reversal', 'no'])?.to;
      const isSetOff = aside !== undefined && this.tokens[aside]?.shape === 'mark';
      const next = this.tokens[index]?.shape === 'mark' ? index + 1 : isSetOff ? aside : this.at(index, ['filler'])?.to;
      if (next === undefined) return index;
      index = next;
    }
  }

  /** Whether the range has a content word. A stop word counts where it names a tool, as in "no Go here". */
  hasContent(from = 0, to = this.length): boolean {
    return this.tokens.slice(from, to).some((token) => !isStopWord(token)) || this.hasTool(from, to);
  }

  /** "It", or a "that" with no noun after it. */
  isPronoun(index: number): boolean {
    if (index >= this.length || this.wordIs(index, 'it them anything something')) return true;
    return this.wordIs(index, 'that this those these') && !this.hasContent(index + 1, index + 2);
  }

  toolAt(index: number): Technology | undefined {
    return technologyAt(this.tokens, index);
  }

  hasTool(from = 0, to = this.length): boolean {
    return this.some(from, to, (index) => this.toolAt(index) !== undefined);
  }

  /** A known tool, an identifier or path, a short quotation, or a word with a capital that it need not have. */
  isName(index: number): boolean {
    this.isNameCache[index] ??= this.looksLikeName(index);
    return this.isNameCache[index];
  }

  hasName(from = 0, to = this.length): boolean {
    return this.some(from, to, (index) => this.isName(index));
  }

  private some(from: number, to: number, test: (index: number) => boolean): boolean {
    for (let index = Math.max(0, from); index < Math.min(to, this.length); index++) if (test(index)) return true;
    return false;
  }

  private looksLikeName(index: number): boolean {
    const [previous, token, next] = [this.tokens[index - 1], this.tokens[index], this.tokens[index + 1]];
    if (!token || this.wordIs(index, COMMON_CAPITALS)) return false;
    if (token.shape === 'code' || this.toolAt(index)) return true;
    if (token.shape === 'quoted') return token.word.split(' ').length <= 3;
    if (token.shape !== 'word') return false;
    // Chinese and Japanese borrow Latin letters for little else than names.
    if (previous?.shape === 'cjk' || next?.shape === 'cjk') return true;
    const isKnownWord =
      isStopWord(token) ||
      ((this.isPause(index - 1) || !/[a-z]/.test(token.raw)) && this.matchesByStart[index] !== undefined);
    const isShouted = this.text === this.text.toUpperCase();
    if (isKnownWord || isShouted || token.raw === token.raw.toLowerCase()) return false;
    // The first word has a capital anyway, so it needs another sign of being a name.
    return previous
      ? token.start !== previous.start
      : this.at(1, ['verdict', 'dismissal']) !== undefined || /.[A-Z]/.test(token.raw);
  }
}
