// "Forget the rule about tabs", "the ban on Redis no longer applies": sentences about the memory itself.
import type { Sentence } from '../../lib/language/sentence';

const NOUNS = `rule ban constraint restriction requirement policy convention guideline instruction prohibition veto
  decision choice rejection`;
const VERBS = `forget drop lift scrap scratch strike remove delete withdraw revoke retract rescind repeal cancel ditch
  ignore disregard discard abandon retire kill undo reverse`;
const LEADS = `i we you am are have will would can may lets let us just now please go ahead and want like to going hereby
  actually also could should`;
const ENDED =
  /^(?:no longer (?:appl(?:y|ies)|holds?|stands?|matters?)|do(?:es)? not (?:apply|hold|stand|matter) (?:any ?more|any longer|now)|(?:is|are) no longer (?:valid|needed|relevant|true|in (?:force|effect|place)|a rule)|(?:is|are|has been|have been) (?:now |hereby )?(?:lifted|dropped|scrapped|withdrawn|revoked|rescinded|cancell?ed|obsolete|void|gone|off|over)|can go)$/;
const LONGEST_ENDING_TOKENS = 7;

export interface Withdrawal {
  /** The words that say which fact is meant. */
  about: string;
  /** The token at which it ends, and the sentence may go on to something else. */
  end: number;
}

export function parseWithdrawal(sentence: Sentence): Withdrawal | undefined {
  if (sentence.isQuestion || sentence.has('hedge')) return undefined;
  return parseOrderedWithdrawal(sentence) ?? parseAnnouncedWithdrawal(sentence);
}

function parseOrderedWithdrawal(sentence: Sentence): Withdrawal | undefined {
  let verb = sentence.opening;
  while (sentence.wordIs(verb, LEADS)) verb++;
  const object = skipWithdrawingVerb(sentence, verb);
  if (object === undefined) return undefined;
  let end = object;
  while (end < sentence.length && !endsObject(sentence, end)) end++;
  const said =
    /^(?:what|that|everything) (?:i|we) (?:said|told you|decided|agreed|chose|rejected|banned|ruled out) (?=\S)/;
  const isRecalled = said.test(sentence.phrase({ from: object, to: end }));
  if (!isRecalled && !namesFact(sentence, object, end)) return undefined;
  return { about: sentence.slice(object, end), end };
}

function skipWithdrawingVerb(sentence: Sentence, verb: number): number | undefined {
  const phrase =
    /^(?:(?:forget|never mind) about|get(?:ting)? rid of|tak(?:e|ing) back|do away with|never mind)\b/.exec(
      sentence.phrase({ from: verb, to: verb + 3 }),
    );
  if (phrase) return verb + phrase[0].split(' ').length;
  const stem = sentence.word(verb).replace(/(?:ing|ed)$/, '');
  return [stem, `${stem}e`, stem.slice(0, -1)].some((base) => VERBS.split(/\s+/).includes(base)) ? verb + 1 : undefined;
}

/** A colon or a quotation mark may stand before the rule's own words. */
function endsObject(sentence: Sentence, index: number): boolean {
  if (sentence.isPause(index)) return sentence.word(index) !== ':' || !sentence.wordIs(index - 1, NOUNS);
  const startsOrder = sentence.word(index) === 'and' && sentence.frames.some(({ from }) => from === index + 1);
  return startsOrder || sentence.wordIs(index, 'because since but so');
}

/** "The rule about X" and "our X rule", but not "the rule engine" or "the logging from the rule". */
function namesFact(sentence: Sentence, from: number, to: number): boolean {
  const noun = sentence.tokens.findIndex((_, index) => index >= from && sentence.wordIs(index, NOUNS));
  if (noun < 0 || noun >= to || !sentence.wordIs(from, 'the that this my our')) return false;
  if (sentence.hasWord('from in of the', from + 1, noun)) return false;
  const links = 'about on against that to of not never saying regarding forbidding banning for i we where which :';
  return noun + 1 === to || sentence.wordIs(noun + 1, links) || sentence.tokens[noun + 1]?.shape === 'quoted';
}

function parseAnnouncedWithdrawal(sentence: Sentence): Withdrawal | undefined {
  const { opening } = sentence;
  for (let from = opening + 1; from < sentence.length; from++) {
    if (!sentence.wordIs(from, 'no do does is are has have can')) continue;
    const limit = Math.min(from + LONGEST_ENDING_TOKENS, sentence.nextPause(from));
    let end = from;
    while (end < limit && !sentence.wordIs(end, 'because since so and')) end++;
    const ending = sentence.phrase({ from, to: end });
    if (!ENDED.test(ending)) continue;
    const isPlain = /appl|rule/.test(ending) && !sentence.hasBetween(0, from, 'condition');
    if (isPlain || namesFact(sentence, opening, from)) return { about: sentence.slice(opening, from), end };
  }
  return undefined;
}
