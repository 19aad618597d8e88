import { splitWordList } from '../text/tokens';
import type { Action, Cue } from './cues';
import type { Frame } from './frames';
import type { Sentence } from './sentence';

/** A run of words that names one thing. */
export interface Phrase {
  indexes: number[];
  opposed: boolean;
  /** The thing itself is chosen or refused ("use X"), as opposed to an action on it ("edit X"). */
  whole: boolean;
  /** It directly follows a verb such as "use" or "drop", or a word such as "instead of". */
  governed: boolean;
  /** The preposition before it, or `subject`; undefined for an object. */
  role: string | undefined;
}

export interface Quantity {
  /** As written, with its unit. */
  label: string;
  value: string;
  unit: string;
}

/** These phrases say how a claim is meant ("we must", "actually"), and are left out of its content. */
export const FRAMING_CUES: Cue[] = [
  ...(['intent', 'settled', 'must', 'should', 'wish', 'preference', 'request', 'proposal', 'standing'] as const),
  ...(['reversal', 'dismissal', 'correction', 'note', 'open', 'hedge'] as const),
  ...(['todo', 'deferral', 'finality', 'verdict', 'ruleLabel'] as const),
  ...(['foreignRule', 'foreignChoice', 'foreignUse', 'foreignRefusal', 'foreignNegation'] as const),
];

export const CHOOSING_ACTIONS: (Action | undefined)[] = ['adopt', 'switch', 'replace', 'drop'];

const PREPOSITIONS = 'for as in on to with via under inside into at from through across against when per by';
// For each verb of exchange, the words that introduce the new thing.
const EXCHANGE_PREPOSITIONS = { switch: 'to onto', replace: 'with by for', drop: 'onto favor favour' };
const UNIT = /^(?:[kmgt]i?b|bytes?|ms|(?:millisecond|sec|second|min|minute|hour|day|week|month|year)s?|px|percent)$/;
const NUMBER_WORDS = splitWordList('zero one two three four five six seven eight nine ten eleven twelve');

/** Walks through a sentence and collects its noun phrases, each with its role and whether it is unwanted. */
export class PhraseReader {
  readonly phrases: Phrase[] = [];
  readonly numbers: Quantity[] = [];
  /** Whether what is being read is unwanted. */
  opposed: boolean;
  private whole: boolean;
  private governsUpTo = -1;
  private role: string | undefined;
  private current: Phrase | undefined;
  private exchange: keyof typeof EXCHANGE_PREPOSITIONS | undefined;

  constructor(private readonly sentence: Sentence) {
    // In other languages the negation may stand anywhere, so it covers the sentence unless that swaps two things.
    const swaps =
      sentence.has('foreignInstead', 'foreignInsteadAfter') ||
      (sentence.has('foreignChoice') && sentence.has('reversal'));
    this.opposed = sentence.has('foreignRefusal', 'foreignNegation') && !swaps;
    this.whole = !sentence.has('foreignRule') || sentence.has('foreignUse', 'foreignChoice', 'foreignRefusal');
    const { frames, opening } = sentence;
    const hasSubject = (frames[0]?.from ?? 0) > opening && !sentence.at(opening, ['contrast']);
    if (hasSubject && !sentence.hasBetween(0, (frames[0]?.from ?? 0) + 1, 'dismissal', 'verdict'))
      this.role = 'subject';
  }

  readUpTo(end: number): this {
    for (let index = this.skipPreamble(); index < end; ) {
      const frame = this.sentence.at(index, ['dismissal'])
        ? undefined
        : this.sentence.frames.find(({ from }) => from === index);
      index = frame ? this.readFrame(frame) : (this.readTurningPoint(index) ?? this.readWord(index));
    }
    return this;
  }

  /** The first token after a preamble such as "Security relented: …" or "Legal says …". */
  private skipPreamble(): number {
    const { sentence } = this;
    const colon = sentence.nextPause(sentence.opening);
    const isPreamble = sentence.word(colon) === ':' && sentence.hasContent(colon, sentence.frames[0]?.from ?? 0);
    const report = sentence.find('report');
    return isPreamble ? colon + 1 : report && report.to === sentence.frames[0]?.from ? report.to : sentence.opening;
  }

  // Each of the readers below returns the next token to read.

  private readFrame({ action, negated, absolute, lead, from, verb, object }: Frame): number {
    const { sentence } = this;
    // "Never commit and push" forbids both.
    const carriesOn =
      this.opposed && lead === 'command' && sentence.wordIs(from - 1, 'and or') && action !== 'adopt' && !absolute;
    const takes =
      CHOOSING_ACTIONS.includes(action) ||
      sentence.wordIs(verb, 'add adding install include have do') ||
      (sentence.wordIs(verb, 'be take') && sentence.toolAt(object) !== undefined);
    this.exchange = action === 'switch' || action === 'replace' || action === 'drop' ? action : undefined;
    this.switchSide(carriesOn || negated !== (action === 'drop' || action === 'replace'));
    this.whole =
      takes || (!action && sentence.word(verb - 1) !== 'to' && ['wish', 'preference', 'settled'].includes(lead));
    if (action === 'switch' && !negated && !this.readExchangePreposition(object - 1)) this.role = 'for';
    this.governsUpTo = this.whole ? object + 2 : -1;
    if (!takes && (action || verb === from)) this.addWord(verb);
    else if (takes && sentence.isPronoun(object)) this.resolvePronoun();
    return Math.max(object, from + 1);
  }

  /** Reads a word that turns wanted into unwanted or back, such as "instead of". Undefined for other words. */
  private readTurningPoint(index: number): number | undefined {
    const { sentence } = this;
    if (this.exchange && this.readExchangePreposition(index)) return index + 1;
    const dismissal = sentence.at(index, ['dismissal', 'foreignInsteadAfter']);
    if (dismissal && sentence.word(dismissal.to) !== 'of') {
      const subjects = dismissal.cue === 'dismissal' ? this.phrases : this.phrases.slice(-1);
      for (const phrase of subjects) phrase.opposed ||= !phrase.role;
      if (sentence.word(index) === 'never') {
        this.opposed = true;
        this.resolvePronoun();
      }
      this.current = undefined;
      return dismissal.to;
    }
    if (sentence.at(index, ['foreignChoice']) && sentence.has('reversal', 'foreignInstead')) this.switchSide(false);
    const contrast = sentence.at(index, ['bound'])
      ? undefined
      : sentence.at(index, ['contrast', 'foreignInstead', 'foreignRefusal']);
    const outranks =
      sentence.word(index) === 'over' && this.whole && this.current && sentence.tokens[index + 1]?.shape !== 'number';
    if (!contrast && !outranks) return undefined;
    this.switchSide(true);
    this.governsUpTo = (contrast?.to ?? index + 1) + 1;
    return contrast?.to ?? index + 1;
  }

  private readWord(index: number): number {
    const { sentence } = this;
    const shape = sentence.tokens[index]?.shape;
    const framing = sentence.isName(index)
      ? undefined
      : sentence.at(index, shape === 'cjk' ? [...FRAMING_CUES, 'filler'] : FRAMING_CUES);
    if (shape === 'number' || NUMBER_WORDS.indexOf(sentence.word(index)) > 1) return this.readQuantity(index);
    if (sentence.word(index) === 'asked' && sentence.word(index + 1) === ':') return this.readQuestion(index + 2);
    if (framing) this.current = undefined;
    else if (sentence.wordIs(index, PREPOSITIONS) || sentence.at(index, ['foreignPurpose'])) {
      this.role = sentence.word(index);
      this.current = undefined;
    } else if (shape === 'mark' || sentence.wordIs(index, 'and or but vs')) this.readPause(index);
    else this.addWord(index);
    return framing?.to ?? index + 1;
  }

  /** Reads the "(asked: …)" of a stored answer. The question's words count only as the answer's purpose. */
  private readQuestion(from: number): number {
    this.role = 'for';
    this.current = undefined;
    for (let index = from; index < this.sentence.length; index++) if (!this.sentence.isName(index)) this.addWord(index);
    return this.sentence.length;
  }

  private readQuantity(index: number): number {
    const { sentence } = this;
    const word = sentence.word(index);
    const [, digits = String(NUMBER_WORDS.indexOf(word)), suffix = ''] = /^[$~£€]?([\d.,]+)(.*)$/.exec(word) ?? [];
    const to = index + (UNIT.test(sentence.word(index + 1)) ? 2 : 1);
    const unit = (to > index + 1 ? sentence.word(index + 1) : suffix).replace(/(?<=..)s$/, '');
    // In "25 MB, not 10" and "raise it from 10 to 25", 10 is being given up.
    const isGivenUp =
      (this.opposed && this.numbers.length > 0 && !sentence.frames.some(({ negated }) => negated)) ||
      (sentence.word(index - 1) === 'from' && sentence.has('adjustment', 'reversal'));
    if (!isGivenUp) this.numbers.push({ label: sentence.slice(index, to), value: digits.replaceAll(',', ''), unit });
    return to;
  }

  private addWord(index: number): void {
    const { sentence } = this;
    if (!sentence.hasContent(index, index + 1)) return;
    // Two tools in a row are two things: "Postgres + Redis".
    if (!this.current || (sentence.toolAt(index) && this.current.indexes.some((other) => sentence.toolAt(other)))) {
      const governed = index <= this.governsUpTo;
      if (governed) this.governsUpTo = index + 3;
      this.current = { indexes: [], opposed: this.opposed, whole: this.whole, governed, role: this.role };
      this.phrases.push(this.current);
    }
    this.current.indexes.push(index);
  }

  /** In "Nx was a mistake. We're not using it", what is refused is Nx. */
  private resolvePronoun(): void {
    const { sentence, opposed } = this;
    const isName = (index: number) => sentence.isName(index);
    const phrase = this.phrases.find(({ indexes }) => indexes.some(isName));
    if (!phrase) return;
    const indexes = phrase.indexes.filter(isName);
    Object.assign(phrase, { indexes, opposed, whole: true, governed: true, role: undefined });
  }

  private switchSide(opposed: boolean): void {
    this.opposed = opposed;
    this.current = this.role = undefined;
  }

  /** Reads the "from" or "to" of a switch, or the "with" of a replacement. Returns false for any other word. */
  private readExchangePreposition(index: number): boolean {
    const { sentence, exchange } = this;
    const dropsForTool = exchange === 'drop' && sentence.word(index) === 'for' && sentence.toolAt(index + 1);
    if (sentence.wordIs(index, 'from off')) this.switchSide(true);
    else if (dropsForTool || (exchange && sentence.wordIs(index, EXCHANGE_PREPOSITIONS[exchange]))) {
      this.switchSide(false);
      this.exchange = undefined;
    } else return false;
    this.governsUpTo = index + 2;
    return true;
  }

  /** A list continues past a comma or an "and". In "…, X instead" and "X for a and Y for b" a new object starts. */
  private readPause(index: number): void {
    const { sentence } = this;
    this.current = undefined;
    const startsAfresh = sentence.wordIs(index + 1, 'just only') || sentence.word(index + 2) === 'instead';
    if (startsAfresh || sentence.word(index) === 'but') this.switchSide(false);
    else if (sentence.isName(index + 1) && (this.role !== 'subject' || sentence.frames.length === 0))
      this.role = undefined;
  }
}
