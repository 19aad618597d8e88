// What the wording of a prompt or a reply says about the progress of the work.
// A brief reads dozens of turns, so patterns are used here and no sentence is parsed.

import { SENTENCE_BREAK } from '../../../facts/turns/quoting';
import { precompile } from '../../../lib/text/patterns';
import { extractTerms, measureCoverage } from '../../../lib/text/terms';

const MAX_SHORT_PROMPT = 80;
const MAX_ACKNOWLEDGEMENT = 160;
// A question counts as open if no more than this follows it, such as a list of options.
const MAX_AFTER_QUESTION = 500;

const FILLER = "ok(?:ay)?|alright|right|great|good|nice|cool|perfect|awesome|now|so|and|then|please|pls|let'?s|just";
const THANKS = `thanks?(?: you)?(?: a lot| so much| very much)?|thx|ty|cheers|bye|good ?night|hi|hello|hey|see you|brb|afk|lunch|(?:i'?m |i am )?back|(?:good )?morning|call it a (?:day|night)|(?:stop|stopping|pause|leave it) (?:here|there)|we'?ll (?:continue|carry on|finish|pick (?:it|this) up)|(?:that'?s|thats) (?:all|it|enough)|(?:for )?(?:today|tomorrow|tonight|later|now)|danke|merci|gracias|obrigad[oa]|спасибо|谢谢|ありがとう`;
const GO_ON = `y(?:es|eah|ep|up)?|sure|go(?: on| ahead| for it)?|carry on|continue|proceed|resume|keep (?:going|at it|working)|get back to (?:it|work)|where were we|what'?s (?:next|left)|(?:(?:with|on to|do) )?(?:step|part|phase) \\d+|(?:from )?(?:yesterday|last time)|next(?: one| step)?|do (?:it|that)|finish(?: it| up| that| this)?|(?:do )?the (?:rest|next (?:one|step))|try again|retry|sounds good|lgtm|pick (?:it )?up|(?:from )?where (?:we|you) (?:left off|stopped)|with (?:it|that|the (?:next step|plan|rest|work))|weiter|continu[aez]{1,2}|sigue|продолжай|дальше|继续|続けて|계속`;
const makeWholePromptPattern = (phrases: string) => new RegExp(`^(?:(?:${phrases})(?: |$))+$`, 'i');
const COURTESY = makeWholePromptPattern(`${THANKS}|${FILLER}`);
const GOING_ON = makeWholePromptPattern(`${GO_ON}|${THANKS}|${FILLER}`);

const ASKING =
  /^(?:(?:btw|by the way|quick (?:one|question)|unrelated|side question|also|and|so|hey)\W+)*(?:wh(?:at|y|ere|ich|o|en)|how|explain|tell me|remind me|show me|is (?:it|there|this|that)|are (?:we|there)|does)\b/i;
const POLITE_ORDER = /\b(?:can|could|would|will|shall) (?:you|we)\b|\bplease\b|\b(?:how|what) about\b/i;

const UNFINISHED =
  /\b(?:half|part(?:ly|ially)|mostly|nearly|almost)[- ](?:way|done|finished|implemented|wired|complete)|\bhalfway\b|\bin progress\b|\bunfinished\b|\bincomplete\b|\bnext(?: steps?\b| up\b|[:,]| is\b| comes\b| i(?:'ll| will)\b)|\bremaining\b|\bremains?(?:[.:,;]|$| (?:to|open|is)\b)|\bstill (?:to|needs?|ha(?:s|ve) to|missing|open|fail\w*|broken|pending|red)\b|\b(?:left|yet) to\b|\bwhat'?s left\b|\b(?:is|are) (?:left|next|missing)\b|\bnot yet\b|(?:\bnot|n't) (?:\w+ ){1,5}yet\b|(?:\bnot|n't) (?:been )?(?:wired|done|finished|implemented|started|written|tested|hooked|connected)\b|\bto-?do:|\bblocked (?:on|by)\b|\bwaiting (?:on|for) you|\bstopped (?:at|after|before)\b|^\s*[-*] \[ \]/im;
// Work that is left may also be reported without any of the words for that.
const SHORTFALL =
  /\b(?:outstanding|pending|open (?:items|points)|to-?dos?)\W{0,3}[:\n]|\bi (?:haven't|have not) (?!changed|found|seen)|\b(?:didn't|did not|couldn't|could not) (?:get|finish)\b|\bran out of\b|\b(?:tests?|build|checks?) (?:is|are) (?:failing|red|broken)\b|\bi(?:'ll| will) [^.\n]{1,60} (?:next|after|afterwards|later|tomorrow)\b|\bstep \d+ needs\b|\b(?:done|finished|migrated|converted) (\d+) (?:out )?of (?:the )?(?!\1\b)\d+|\b(\d+) (?:out )?of (?!\2\b)\d+ (?:\w+ ){0,2}(?:done|finished|migrated|converted)\b/i;
const NOTHING_LEFT =
  /\b(?:nothing|no(?: \w+){0,3}) (?:else )?(?:is |are )?(?:left|remain\w+|outstanding)(?: to \w+)?/gi;
const DONE =
  /\b(?:done|finished|complete[d]?|fixed|added|implemented|wired|updated|created|removed|renamed|wrote|written|merged|committed|pushed|pass(?:es|ing)?|works)\b/i;
const CLOSING_COURTESY =
  /\b(?:anything|something) else\b|\bwhat(?:'s| is)? next\b|\bhelp (?:you )?with\b|\bmake sense\b/i;

const ANSWER_OPENING =
  /^\W*(?:(?:go with|use|take|option|the) )*(?:y(?:es|eah|ep|up)?|no(?:pe)?|nah|sure|both|neither|either|your call|up to you|first|second|third|former|latter|#?\d+|[a-f](?! \w))\b/i;

type PromptIntent = 'courtesy' | 'go-on' | 'question' | 'request';

export function readIntent(prompt: string): PromptIntent {
  if (prompt.length <= MAX_SHORT_PROMPT) {
    const words = prompt
      .replaceAll('’', "'")
      .replace(/[\s.,!?;:。！，…—-]+/g, ' ')
      .trim();
    if (/^ok(?:ay)?$/i.test(words)) return 'go-on';
    if (precompile(COURTESY).test(words)) return 'courtesy';
    if (precompile(GOING_ON).test(words)) return 'go-on';
  }
  const isQuestion = (precompile(ASKING).test(prompt) || /[?？]$/.test(prompt)) && !POLITE_ORDER.test(prompt);
  return isQuestion ? 'question' : 'request';
}

export function opensWithThanks(prompt: string): boolean {
  return prompt.length <= MAX_SHORT_PROMPT && /^(?:\w+\W+)?(?:thanks|thank you|thx)\b/i.test(prompt);
}

/** Whether a prompt is a short answer: a yes, a no, a pick, or a few words from the question. */
export function answersQuestion(prompt: string, question: string | undefined): boolean {
  if (!question || prompt.length > MAX_SHORT_PROMPT || readIntent(prompt) === 'question') return false;
  return (
    precompile(ANSWER_OPENING).test(prompt) || measureCoverage(extractTerms(prompt), extractTerms(question)) >= 0.5
  );
}

export function saysWorkIsLeft(reply: string): boolean {
  const text = reply.replaceAll('’', "'").replace(precompile(NOTHING_LEFT), '');
  return precompile(UNFINISHED).test(text) || precompile(SHORTFALL).test(text);
}

/** Whether a reply, such as "Understood.", says nothing about the work. */
export function isAcknowledgement(reply: string): boolean {
  return reply.length <= MAX_ACKNOWLEDGEMENT && !DONE.test(reply) && !saysWorkIsLeft(reply) && !findOpenQuestion(reply);
}

/** The question, or run of questions, with which a reply ends. "Anything else?" is none. */
export function findOpenQuestion(reply: string): string | undefined {
  const sentences = splitSentences(reply.replace(/```[\s\S]*?```|\*\*/g, ''));
  const isQuestion = (sentence = '') => /[?？]\)?$/.test(sentence) && !CLOSING_COURTESY.test(sentence);
  const last = sentences.findLastIndex((sentence) => isQuestion(sentence));
  if (last < 0 || sentences.slice(last + 1).join(' ').length > MAX_AFTER_QUESTION) return undefined;
  let first = last;
  while (isQuestion(sentences[first - 1])) first--;
  return sentences.slice(first, last + 1).join(' ');
}

function splitSentences(text: string): string[] {
  return text.split(SENTENCE_BREAK).flatMap((sentence) => sentence.trim() || []);
}
