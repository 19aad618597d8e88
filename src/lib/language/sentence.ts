import { memoise } from '../text/memo';
import { type Frame, parseFrames } from './frames';
import { TaggedText } from './tagged-text';

const QUESTION_WORDS = 'why how what where which who';
const AUXILIARIES = 'is are was were does did do can could should would will shall has have am';
const AFTER_QUESTION_WORD = `${AUXILIARIES} about if come not`;
const SUBJECTS = 'i we you it this that there they the these those my our';

/** Cached, because handling one prompt parses the same text several times. */
export const parseSentence = memoise((text) => new Sentence(text));

/** One sentence, with its clauses. */
export class Sentence extends TaggedText {
  readonly frames: Frame[] = parseFrames(this);
  readonly isQuestion: boolean = this.readsAsQuestion();

  private readsAsQuestion(): boolean {
    if (/[?？][\s!)"”]{0,4}$/.test(this.text.slice(-5)) || this.text.startsWith('¿')) return true;
    const { opening } = this;
    if (this.wordIs(opening, QUESTION_WORDS)) return this.wordIs(opening + 1, AFTER_QUESTION_WORD);
    return (
      this.wordIs(opening, AUXILIARIES) && this.wordIs(opening + 1, this.word(opening) === 'do' ? 'we you i' : SUBJECTS)
    );
  }
}
