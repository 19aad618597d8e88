import { Sentence } from '../../lib/language/sentence';
import { shorten, takeEnd } from '../../lib/text/display';
import { extractTerms, measureCoverage } from '../../lib/text/terms';
import { type Offer, parseProposedChoice } from './offers';

const MAX_OPTION_TOKENS = 8;
const MAX_DETAIL_CHARACTERS = 45;
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];
const BEFORE_PICK =
  'lets we i will would go going do take use pick choose prefer like with for the definitely option approach number opcion opcao variante 方案';
const AFTER_PICK = 'please because since then is sounds looks works seems for it';
const SESSION_WORDS =
  /\b(?:commit|push|pr|proceed|continue|next|first|start|rerun|review|fix|look|investigate|merge|branch|execution|tackle|(?:are|did|were|have) you|which (?:file|test|bug))\b/i;

/** A question about how to go on, or about what the user did, whose answer decides nothing about the project. */
export function isAboutSession(question: string): boolean {
  return SESSION_WORDS.test(question);
}

export function appendQuestion(choice: string, question: string): string {
  return `${choice} (asked: ${shorten(question, 140)})`;
}

/** The option that an answer picks, by number, letter, ordinal or (if `byName`) name, worded as a choice. */
export function readPickedOption(
  { items, question = '', topic = '' }: Offer,
  answer: Sentence,
  byName: boolean,
): string | undefined {
  const either = items.size < 2 ? /([^,:?–—]{2,60}),? or ([^,?]{2,60})\?/.exec(takeEnd(question, 200)) : null;
  const options = either ? either.slice(1).map((option) => option.trim()) : [...items.values()];
  const { label, remark } = parsePick(answer) ?? {};
  const named = options.filter(
    (option) =>
      byName && question && answer.terms.length <= 3 && measureCoverage(answer.terms, extractTerms(option)) === 1,
  );
  const picked = label ? findOptionByLabel(label, items, options) : named.length === 1 ? named[0] : undefined;
  if (!picked || picked.endsWith('?')) return undefined;

  const [name = picked, ...details] = shorten(picked, 200)
    .replace(/\.$/, '')
    .split(/ [-–—] |: /);
  const option = new Sentence(name);
  const startsWithVerb = option.frames[0]?.from === 0;
  const isChore = startsWithVerb && option.frames[0]?.action === 'chore' && !option.wordIs(0, 'run do take go');
  if (isChore || !namesDesign(option) || (isAboutSession(`${question} ${topic.slice(-60)}`) && !option.hasTool()))
    return undefined;
  if (either) {
    if (answer.at(0, ['yes']) && !label) return undefined;
    const wording = label ? picked : answer.slice(answer.opening).replace(/,$/, '');
    return parseProposedChoice(`${picked}?`) ?? appendQuestion(wording, question);
  }

  const purpose = /\b(?:for|to) [^.:?]{3,60}(?=[.:?]?$)/i.exec(topic.slice(-120))?.[0];
  // An option that needs a paragraph of the agent's to explain it makes no sense alone.
  if (!option.hasTool() && details.join().length > MAX_DETAIL_CHARACTERS) return undefined;
  const choice = [
    startsWithVerb ? name : `Go with ${name}`,
    purpose && purpose.charAt(0).toLowerCase() + purpose.slice(1),
  ];
  return choice.filter(Boolean).join(' ') + (remark ? `, ${remark}` : '');
}

/** The option that a number, a letter or an ordinal such as "second" or "latter" stands for. */
export function findOptionByLabel(
  label: string,
  items: Offer['items'],
  options = [...items.values()],
): string | undefined {
  if (label === 'last' || label === 'latter') return options.at(-1);
  const position = label === 'former' ? 0 : ORDINALS.indexOf(label);
  return position >= 0 ? options[position] : items.get(label);
}

/** "UUIDv7 keys" and "soft deletes" name a design. "Both", "skip it" and a whole plan of work do not. */
function namesDesign(option: Sentence): boolean {
  if (option.length > MAX_OPTION_TOKENS || option.hasWord('it this that above both all session now')) return false;
  const [frame] = option.frames;
  return frame?.from !== 0 || option.hasTool() || frame.action === 'adopt' || frame.action === 'shape';
}

/** The "2" of "let's go with option 2, it's simpler", and the remark after it. */
export function parsePick(answer: Sentence): { label: string; remark: string } | undefined {
  const isLabel = (index: number) =>
    /^(?:\d|[a-f]|last|latter|former)$/.test(answer.word(index)) || ORDINALS.includes(answer.word(index));
  let index = 0;
  while (index < answer.length && !isLabel(index)) {
    const filler = answer.at(index, ['filler']);
    if (!filler && !answer.isPause(index) && !answer.wordIs(index, BEFORE_PICK)) return undefined;
    index = filler?.to ?? index + 1;
  }
  const after = index + (answer.wordIs(index + 1, 'one option approach') ? 2 : 1);
  if (!isLabel(index) || !(answer.isPause(after) || answer.wordIs(after, AFTER_PICK))) return undefined;
  const from = answer.afterFillers(after);
  const isReason =
    answer.hasContent(from) &&
    !answer.hasWord('this that', from) &&
    !answer.wordIs(from, 'is sounds looks works seems');
  return { label: answer.word(index), remark: isReason ? answer.slice(from) : '' };
}
