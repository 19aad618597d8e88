import { memoise } from '../text/memo';
import { type Technology, technologyAt } from '../text/technologies';
import { extractTokenTerms, isStopWord } from '../text/terms';
import { splitWordList, type Token, tokenise } from '../text/tokens';
import { type Cue, type CueMatch, findCues, splitAtCues } from './cues';
import { type Frame, parseFrames } from './frames';

const QUESTION_WORDS = 'why how what where which who';
const AUXILIARIES = 'is are was were does did do can could should would will shall has have am';
const AFTER_QUESTION_WORD = `${AUXILIARIES} about if come not`;
const SUBJECTS = 'i we you it this that there they the these those my our';
// Written in capitals, but no more a name than "file" is.
const COMMON_CAPITALS =
  'i api apis ui ux ci cd pr prs url urls id ids db cli sdk mvp ok todo orm cms qa kb mb gb ai llm';

const wordSet = memoise((list) => new Set(splitWordList(list)));

/** One turn meets the same text several times over: as a passage, a statement, a fact and a reminder. */
export const parseSentence = memoise((text) => new Sentence(text));

/**
 * One sentence, with the phrases and clauses found in it.
 * Positions count tokens; a range is from `from` up to but not including `to`. A list is words with spaces between.
 */
export class Sentence {
  readonly tokens: Token[];
  readonly marks: CueMatch[];
  readonly frames: Frame[];
  /** The first token after "ok, so" and the like. */
  readonly opening: number;
  readonly isQuestion: boolean;
  private readonly marksByStart: CueMatch[][] = [];
  private readonly names: (boolean | undefined)[] = [];
  private ownTerms: string[] | undefined;

  constructor(readonly text: string) {
    this.tokens = tokenise(text).flatMap((token) => (token.shape === 'cjk' ? splitAtCues(token) : token));
    this.marks = findCues(this.tokens);
    for (const mark of this.marks) {
      this.marksByStart[mark.from] ??= [];
      this.marksByStart[mark.from]?.push(mark);
    }
    this.opening = this.afterFillers(0);
    this.isQuestion = this.asks();
    this.frames = parseFrames(this);
  }

  get length(): number {
    return this.tokens.length;
  }

  get terms(): string[] {
    this.ownTerms ??= [...new Set(this.tokens.flatMap(extractTokenTerms))];
    return this.ownTerms;
  }

  has(...cues: Cue[]): boolean {
    return this.marks.some((mark) => cues.includes(mark.cue));
  }

  find(...cues: Cue[]): CueMatch | undefined {
    return this.marks.find((mark) => cues.includes(mark.cue));
  }

  /** The longest phrase of these kinds that starts at a token. */
  at<Wanted extends Cue>(index: number, cues: readonly Wanted[]): (CueMatch & { cue: Wanted }) | undefined {
    const found = this.marksByStart[index]?.find((mark) => cues.includes(mark.cue as Wanted));
    return found as (CueMatch & { cue: Wanted }) | undefined;
  }

  /** Whether a phrase of these kinds starts in the range. */
  hasBetween(from: number, to: number, ...cues: Cue[]): boolean {
    return this.marks.some((mark) => mark.from >= from && mark.from < to && cues.includes(mark.cue));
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
    return wordSet(list).has(this.word(index));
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

  /** Whether the range has a word that is about something. */
  hasContent(from = 0, to = this.length): boolean {
    return this.tokens.slice(from, to).some((token) => !isStopWord(token));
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
    this.names[index] ??= this.looksLikeName(index);
    return this.names[index];
  }

  hasName(from = 0, to = this.length): boolean {
    return this.some(from, to, (index) => this.isName(index));
  }

  private some(from: number, to: number, test: (index: number) => boolean): boolean {
    for (let index = Math.max(0, from); index < Math.min(to, this.length); index++) if (test(index)) return true;
    return false;
  }

  private asks(): boolean {
    if (/[?？][\s!)"”]{0,4}$/.test(this.text.slice(-5)) || this.text.startsWith('¿')) return true;
    const { opening } = this;
    if (this.wordIs(opening, QUESTION_WORDS)) return this.wordIs(opening + 1, AFTER_QUESTION_WORD);
    return (
      this.wordIs(opening, AUXILIARIES) && this.wordIs(opening + 1, this.word(opening) === 'do' ? 'we you i' : SUBJECTS)
    );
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
      ((this.isPause(index - 1) || !/[a-z]/.test(token.raw)) && this.marksByStart[index] !== undefined);
    const isShouted = this.text === this.text.toUpperCase();
    if (isKnownWord || isShouted || token.raw === token.raw.toLowerCase()) return false;
    // Any first word has a capital.
    return previous
      ? token.start !== previous.start
      : this.at(1, ['verdict', 'dismissal']) !== undefined || /.[A-Z]/.test(token.raw);
  }
}
