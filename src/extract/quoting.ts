// How a turn of the user's is quoted in the record and in a review.
import { sentenceOf } from '../language/sentence';
import { oneLine, shorten } from '../text/display';
import { offerIn } from './offers';
import { optionLabelled, pickedLabel } from './picks';
import { proseOf } from './prose';

const PASTE_MARK = '[paste cut]';
// One short line among the user's sentences is as often their own, oddly worded, as it is pasted.
const MAX_KEPT_LINE = 160;
// Past this length no brief has room for a prompt, so only its two ends are read.
const MAX_READ_WHOLE = 30_000;
const MAX_ANSWER_CHARACTERS = 100;
const QUESTION_CHARACTERS = 160;

/** The text on one line, word for word, with each paste, log and code block cut to a mark. */
export function withoutPastes(text: string): string {
  const pieces: string[] = [];
  let position = 0;
  const skipTo = (start: number) => {
    const gap = text.slice(position, start);
    // The last line of a gap holds the number or bullet of the sentence that follows.
    const markerAt = start < text.length ? gap.lastIndexOf('\n') + 1 : gap.length;
    const between = gap.slice(0, markerAt).trim();
    const isPaste = between.length > MAX_KEPT_LINE || /\n|```|~~~|"""|<\/[a-z]/.test(between);
    pieces.push(isPaste ? ` ${PASTE_MARK} ${gap.slice(markerAt)}` : gap);
  };
  for (const { start, end } of proseOf(text, text.length <= MAX_READ_WHOLE)) {
    skipTo(start);
    pieces.push(text.slice(start, end));
    position = end;
  }
  skipTo(text.length);
  return oneLine(pieces.join(''));
}

/** Whether a turn says too little to be understood without the agent's question. */
export function isShortAnswer(text: string): boolean {
  if (text.length > MAX_ANSWER_CHARACTERS || text.startsWith('/')) return false;
  const answer = sentenceOf(text);
  if (answer.isQuestion) return false;
  return answer.length <= 4 || answer.at(0, ['yes', 'no']) !== undefined || pickedLabel(answer) !== undefined;
}

/** The question at the end of the agent's message, with the option or the advice that the answer refers to. */
export function questionAnswered(answer: string, agentSaid: string): string | undefined {
  const { question, advice, items } = offerIn(agentSaid);
  const label = pickedLabel(sentenceOf(answer));
  const picked = label && optionLabelled(label, items);
  const asked = picked ? [question, `${label}: ${picked}`] : question && [advice, question];
  return asked ? asked.flatMap((part) => (part ? shorten(part, QUESTION_CHARACTERS) : [])).join(' ') : undefined;
}
