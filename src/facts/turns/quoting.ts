// How a turn of the user's is quoted in the record and in a review.

import { toOneLine } from '../../lib/text/controls';
import { shorten, takeEnd } from '../../lib/text/display';
import { precompile } from '../../lib/text/patterns';
import { parseLastList } from '../extract/offers';
import { findOptionByLabel } from '../extract/picks';
import { findProse } from '../extract/prose';

const PASTE_MARK = '[paste cut]';
// One short line among the user's sentences is as often their own, oddly worded, as it is pasted.
const MAX_KEPT_LINE = 160;
// Past this length no brief has room for a prompt, so only its two ends are read.
const MAX_READ_WHOLE = 30_000;
const MAX_ANSWER_CHARACTERS = 100;
const QUESTION_CHARACTERS = 160;
const BARE_QUESTION_CHARACTERS = 30;
const TAIL_CHARACTERS = 800;

/** The text on one line, word for word, with each paste, log and code block cut to a mark. */
export function cutPastes(text: string): string {
  if (text.length <= MAX_KEPT_LINE && !/[\n<]|```|~~~|"""/.test(text)) return toOneLine(text);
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
  for (const { start, end } of findProse(text, text.length <= MAX_READ_WHOLE)) {
    skipTo(start);
    pieces.push(text.slice(start, end));
    position = end;
  }
  skipTo(text.length);
  return toOneLine(pieces.join(''));
}

// A brief quotes hundreds of turns, so patterns are used here: parsing each as a sentence would double its time.
const YES_OR_NO =
  /^\W*(?:y(?:es|eah|ep|up)?|no(?:pe)?|nah|ok(?:ay)?|sure|agreed?|sounds|go ahead|do (?:it|that)|s[ií]m?|oui|non|ja|nein)\b/i;
const PICK =
  /^(?:[a-z', ]{0,24} )?#?(\d|[a-f]|first|second|third|fourth|last|former|latter)(?: one| option| please)?(?:[,.!)]|$| because)/i;
export const SENTENCE_BREAK = /\n+|(?<=[.!?])\s+|(?<=[。！？])/;

/** Whether a turn says too little to be understood without the agent's question. */
export function isShortAnswer(text: string): boolean {
  if (text.length > MAX_ANSWER_CHARACTERS || /^\/|[?？]$/.test(text)) return false;
  return text.split(' ').length <= 4 || precompile(YES_OR_NO).test(text) || readPickedLabel(text) !== undefined;
}

/** The "2" of "go with 2", or the "second" of "the second one". */
export function readPickedLabel(answer: string): string | undefined {
  return precompile(PICK).exec(answer)?.[1]?.toLowerCase();
}

/** The question at the end of the agent's message, with the option or the advice that the answer refers to. */
export function quoteAnsweredQuestion(answer: string, agentSaid: string): string | undefined {
  const message = agentSaid.replaceAll('**', '');
  const sentences = takeEnd(message, TAIL_CHARACTERS).trim().split(SENTENCE_BREAK).slice(-4);
  const position = sentences.findLastIndex(
    (sentence, index) => index >= sentences.length - 2 && /[?？]$/.test(sentence),
  );
  const question = sentences[position];
  const label = readPickedLabel(answer);
  const picked = label && findOptionByLabel(label, parseLastList(message).items);
  // "Sound good?" says nothing without the sentence before it.
  const advice = question && question.length < BARE_QUESTION_CHARACTERS ? sentences[position - 1] : undefined;
  const asked = picked ? [question, `${label}: ${picked}`] : [advice, question];
  return asked.flatMap((part) => (part ? shorten(toOneLine(part), QUESTION_CHARACTERS) : [])).join(' ') || undefined;
}
