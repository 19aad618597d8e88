import { Sentence } from '../../lib/language/sentence';
import { shorten } from '../../lib/text/display';
import type { Kind } from '../facts';
import { type Offer, parseOffer, parseProposedChoice } from './offers';
import type { Passage } from './passages';
import { appendQuestion, isAboutSession, readPickedOption } from './picks';

/** A short answer, reworded so that it includes what it answers. */
export interface ResolvedAnswer {
  passage: Passage;
  kind: Kind;
  wording: string;
  /** The passage also states a fact of its own. */
  alongside?: true;
}

type AnswerReading = Omit<ResolvedAnswer, 'passage'> | undefined;

const MAX_ANSWER_TOKENS = 30;

/** "Yes", "no, too heavy", "option 2" and numbered answers, read against the agent's last message. */
export function resolveAnswers(passages: Passage[], agentSaid: string): ResolvedAnswer[] {
  const [first, second] = passages;
  const numbered = passages.filter(
    ({ span }, index) => span.item && span.item !== '-' && span.line !== passages[index - 1]?.span.line,
  );
  if (!first || (numbered.length === 0 && !mayAnswer(first.sentence))) return [];
  const offer = parseOffer(agentSaid);
  const resolved = (passage: Passage, reading: AnswerReading) => (reading ? [{ passage, ...reading }] : []);
  if (numbered.length === 0) return resolved(first, readAnswerToOffer(offer, first, second));

  return numbered.flatMap((passage) => {
    const item = offer.items.get(passage.span.item?.toLowerCase() ?? '');
    const question = item && /[^.?!]{8,}\?/.exec(item.slice(0, 300))?.[0].trim();
    if (!question) return [];
    const reading = readAnswerToOffer({ question, proposal: parseProposedChoice(question), items: new Map() }, passage);
    const namesTool = !passage.kind && passage.sentence.hasTool() && passage.sentence.length <= 3;
    return resolved(passage, reading ?? (namesTool ? readDirectAnswer(question, passage.sentence) : undefined));
  });
}

/** A quick test that saves parsing the agent's message for most prompts. */
function mayAnswer(sentence: Sentence): boolean {
  if (sentence.isQuestion || sentence.length > MAX_ANSWER_TOKENS) return false;
  const opensBriefly = sentence.nextPause(sentence.opening) - sentence.opening <= 8;
  return opensBriefly || findYesOrNo(sentence) !== undefined || sentence.hasWord('option because');
}

/** What the user picked or typed for a question that the agent put to them directly. */
export function readDirectAnswer(question: string, answer: Sentence): AnswerReading {
  if (answer.isQuestion || answer.has('hedge') || /\b(?:know|care|up to you|whatever|later|skip)\b/i.test(answer.text))
    return undefined;
  if (answer.at(0, ['yes', 'no'])) return readYesOrNo(parseProposedChoice(question), answer);
  const isChore = isAboutSession(question) || answer.frames[0]?.action === 'chore';
  const asksForChoice = /\b(?:should|shall|want|prefer|use|which|like)\b|[\u3040-\u9fff]/i.test(question);
  if (isChore || !asksForChoice || !answer.hasContent()) return undefined;
  const choice = answer.text.replace(/ ?\(recommended\)/i, '').replace(/\.$/, '');
  return { kind: 'decision', wording: appendQuestion(shorten(choice, 220), question) };
}

function readAnswerToOffer(offer: Offer, { sentence, kind }: Passage, next?: Passage): AnswerReading {
  if (sentence.isQuestion || sentence.has('hedge', 'open')) return undefined;
  const picked = readPickedOption(offer, sentence, kind === undefined);
  if (picked) return { kind: 'decision', wording: picked };
  // "Yes, but never cache private pages" agrees, and then states a rule of its own.
  if (kind)
    return offer.proposal && kind === 'constraint' && sentence.at(0, ['yes']) && sentence.hasWord('but and just', 1, 4)
      ? { kind: 'decision', wording: offer.proposal, alongside: true }
      : undefined;
  // "No. Too heavy." is one answer.
  const goesOn =
    sentence.length <= 2 && next && !next.kind && next.sentence.frames.length === 0 && !next.sentence.isQuestion;
  return readYesOrNo(offer.proposal, goesOn ? new Sentence(`${sentence.slice(0)}, ${next.sentence.text}`) : sentence);
}

function readYesOrNo(proposal: string | undefined, answer: Sentence): AnswerReading {
  const stance = findYesOrNo(answer);
  if (!proposal || !stance || answer.has('hedge')) return undefined;
  let from = answer.afterFillers(stance.to);
  for (let more = answer.at(from, ['yes', 'no']); more; more = answer.at(from, ['yes']))
    from = answer.afterFillers(more.to);
  const remark = answer.slice(from);

  if (stance.cue === 'no') {
    // Not "no idea" or "no, show me the diff first".
    const isOtherNo = remark && !answer.isPause(stance.to) && !answer.has('judgement');
    if (isOtherNo || (answer.has('passing') && !answer.hasWord('now yet'))) return undefined;
    return {
      kind: 'rejection',
      wording: `Do not ${proposal.charAt(0).toLowerCase()}${proposal.slice(1)}${remark && `: ${remark}`}`,
    };
  }
  // "OK, now run the tests" moves on without agreeing.
  const isAcknowledgement =
    answer.wordIs(stance.from, 'ok okay fine great perfect') && !answer.hasBetween(stance.to, from, 'yes');
  const movesOn = isAcknowledgement || answer.hasWord('now wait first', stance.to, from);
  if (remark && (movesOn || answer.wordIs(from, 'no not'))) return undefined;
  const isOneOffRequest = answer.frames.some((frame) => frame.from >= from && frame.action === 'chore');
  const addition = remark && !isOneOffRequest ? `, ${answer.hasWord('but', 0, from) ? 'but ' : ''}${remark}` : '';
  return { kind: 'decision', wording: proposal + addition };
}

/** The "yes" or "no" with which an answer opens. */
export function findYesOrNo(answer: Sentence) {
  return answer.at(0, ['yes', 'no']) ?? answer.at(answer.opening, ['yes', 'no']);
}
