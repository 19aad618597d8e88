import { Sentence } from '../../lib/language/sentence';
import { toOneLine } from '../../lib/text/controls';
import { capitalise, shorten, takeEnd, takeStart } from '../../lib/text/display';
import { precompile } from '../../lib/text/patterns';
import { findProse } from './prose';

/** The question, proposal and options at the end of the agent's message. */
export interface Offer {
  /** The last question, if it ends with one. */
  question?: string;
  /** What a "yes" would choose, worded as a choice. Undefined if it would only start a chore. */
  proposal?: string;
  /** The last list, by number or lower-case letter. Bullets are numbered. */
  items: Map<string, string>;
  /** The line that introduces that list. */
  topic?: string;
}

const TAIL_CHARACTERS = 3000;
const MAX_CHOICE_CHARACTERS = 200;
const ITEM = /^\s{0,3}(?:#{1,4} |[-*] )?(?:option |approach )?\(?(\d{1,2}|[a-f])(?:[.):]| [-–—])\s+(.+)$/i;
const TABLE_ROW = /^\| ?(\d|[a-f]) ?\| ?([^|]+)/i;
const BULLET = /^[-*•] +(.+)$/;

const ASKINGS = [
  '(?:shall|should|can|could|do) (?:we|i)(?: want to)?',
  '(?:do you |would you )?(?:want|like|prefer)(?: me| us)?(?: to)?',
  '(?:how|what) about(?: we)?',
  'why not',
  '(?:is it |are you )?(?:ok|okay|happy|fine)(?: to| with| if (?:i|we))',
];
const ADVISINGS = [
  "i(?:['’]d| would)? (?:suggest|recommend|propose)(?: that)?(?: we)?",
  '(?:my )?(?:recommendation|suggestion|proposal|pick)(?::| is| would be)(?: to)?',
  '(?:i think )?we (?:should|could|can)',
  "i(?:['’]d| would| could| can)",
  "let['’]s",
];
const ASKING = new RegExp(
  `(?:^|[,:] )(?:(?:so|and|or|ok|also) )?(?:${ASKINGS.join('|')}) (?:go ahead and |just |also )?`,
  'i',
);
const ADVISING = new RegExp(`(?:^|[,:] )(?:${ADVISINGS.join('|')}) `, 'i');
const GO_AHEAD = /\b(?:sounds?|agreed?|ok|okay|ahead|proceed|for you|think|sense|good|that|it|this)\b[ a-z]{0,8}\?$/i;

export function parseOffer(reply: string): Offer {
  const tail = takeEnd(reply, TAIL_CHARACTERS).replace(/\*\*|__/g, '');
  const sentences = findProse(tail).map(({ start, end }) => toOneLine(tail.slice(start, end)));
  const question = sentences.slice(-2).findLast((sentence) => /[?？]$/.test(sentence));
  // "Sound good?" and "Shall I go ahead?" point back at the advice before them.
  const pointsBack = !question || (question.length < 45 && GO_AHEAD.test(question));
  const advised = (pointsBack ? sentences.slice(question ? -4 : -2) : []).map((text) =>
    parseProposedChoice(text, ADVISING),
  );
  return {
    question,
    proposal: (question && parseProposedChoice(question)) ?? advised.findLast(Boolean),
    ...parseLastList(tail),
  };
}

/** Turns "Shall we use X for Y?" into "Use X for Y", if it is a choice of design and not a chore or an either-or. */
export function parseProposedChoice(text: string, opening = ASKING): string | undefined {
  const lead = precompile(opening).exec(text);
  if (!lead) return undefined;
  const rest = shorten(text.slice(lead.index + lead[0].length).replace(/[?.]$/, ''), MAX_CHOICE_CHARACTERS);
  const command = rest.replace(/^(us|mov|stor)ing\b/, '$1e').replace(/^(go|switch|adopt|keep)ing\b/, '$1');
  const sentence = new Sentence(command);
  if (sentence.hasWord('or') || sentence.has('passing')) return undefined;
  if (sentence.frames[0]?.from === 0)
    return isDesign(sentence, /\bwe\b/i.test(lead[0])) ? capitalise(sentence.text) : undefined;
  return sentence.hasTool(0, 3) || /^[A-Z]\w/.test(rest) ? `Use ${rest}` : undefined;
}

/** `isJoint` is true if the agent said "we", as it does about the product. It says "I" about its own next step. */
function isDesign(sentence: Sentence, isJoint: boolean): boolean {
  const [frame] = sentence.frames;
  if (!frame || (sentence.isPronoun(frame.object) && !sentence.hasName())) return false;
  if (sentence.wordIs(frame.object, 'this that')) return false;
  switch (frame.action) {
    case 'adopt':
      return !sentence.text.includes('--');
    case 'switch':
      return sentence.hasTool();
    case 'replace':
    case 'drop':
    case 'build':
      return sentence.hasTool()
        ? sentence.word(0) !== 'install'
        : isJoint && !sentence.wordIs(0, 'add create implement build generate refactor make');
    case 'shape':
      return !sentence.wordIs(0, 'remove delete') && (sentence.hasTool() || isJoint);
    default:
      return false;
  }
}

export function parseLastList(text: string): Pick<Offer, 'items' | 'topic'> {
  let list: Pick<Offer, 'items' | 'topic'> = { items: new Map() };
  let isBulleted = true;
  let previous: string | undefined;
  for (const line of text.split('\n').map((whole) => takeStart(whole, 400).trimEnd())) {
    const [, label, item] = ITEM.exec(line) ?? TABLE_ROW.exec(line) ?? [];
    const bullet = isBulleted ? BULLET.exec(line)?.[1] : undefined;
    if (label ? /^[1a]$/i.test(label) : bullet && previous !== undefined) list = { items: new Map(), topic: previous };
    if (label) isBulleted = false;
    if (item || bullet)
      list.items.set(label?.toLowerCase() ?? String(list.items.size + 1), toOneLine(item ?? bullet ?? ''));
    if (line) previous = item || bullet || line.startsWith('|') ? undefined : toOneLine(line);
  }
  return list;
}
