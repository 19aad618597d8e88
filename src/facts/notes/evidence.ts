import { parseSentence, type Sentence } from '../../lib/language/sentence';
import type { Turn } from '../../store/turn';
import { findYesOrNo } from '../extract/answers';
import { parseOffer } from '../extract/offers';
import { findOptionByLabel, parsePick } from '../extract/picks';
import { findProse } from '../extract/prose';
import { removeNotes } from './parse';

/** What a note may rest on. */
export interface Evidence {
  turn: Turn;
  /** The sentences that the user typed. Pasted text is not among them. */
  typed: Sentence[];
  /** The end of the agent's message, if the user's turn responds to it. */
  proposal: Sentence[];
  /** Whether the user agreed to the proposal, declined it, or answered in words of their own. */
  stance: 'accepts' | 'declines' | 'answers' | undefined;
  /** All the text of both, where an address or a command is looked up. */
  wholeText: string;
}

const MAX_TYPED_SENTENCES = 120;
const PROPOSAL_CHARACTERS = 2500;
const PROPOSING =
  /[?？]|\b(?:recommend|suggest|propos|option|approach|alternativ|prefer|plan\b|(?:we|i) (?:should|could|can|would|will)|i['’](?:d|ll)|let['’]s|let me know|if you (?:want|like|agree)|your call)/i;
const PICK =
  /^\W*(?:(?:let'?s|i'?d|i|we|go|do|use|try|take|want|allow|prefer|like|with|for|the|option|approach)\s+){0,5}#?(?:\d{1,2}|[a-f](?! [a-z]{3})|first|second|third|last|latter|former|both)\b/i;

/** `agentSaid` is the message that the turn answers. `text` may leave out sentences that no longer hold. */
export function buildEvidence(turn: Turn, agentSaid?: string, text = turn.text): Evidence {
  const spans = findProse(text);
  const typed = spans.slice(0, MAX_TYPED_SENTENCES).map(({ start, end }) => parseSentence(text.slice(start, end)));
  const tail = removeNotes(agentSaid ?? '').slice(-PROPOSAL_CHARACTERS);
  const isNumbered = spans.some(({ item }) => item !== undefined && item !== '-');
  const stance = tail ? readStance(turn, typed, tail, isNumbered) : undefined;
  const proposal = stance ? splitProposal(removeUnpickedOptions(tail, typed)) : [];
  return { turn, typed, proposal, stance, wholeText: stance && stance !== 'declines' ? `${text}\n${tail}` : text };
}

function readStance(turn: Turn, typed: Sentence[], agentSaid: string, isNumbered: boolean): Evidence['stance'] {
  const [first] = typed;
  if (!first) return undefined;
  const opening = findYesOrNo(first);
  if (opening?.cue === 'no' && first.isPause(opening.to)) return 'declines';
  if (turn.kind === 'answer' || isNumbered || PICK.test(first.text) || parsePick(first)) return 'accepts';
  // "OK, now run the tests" moves on without agreeing to anything.
  const movesOn = opening && first.hasContent(opening.to) && first.wordIs(opening.from, 'ok okay fine great perfect');
  // A message that only reports, perhaps what a stranger's file says, offers nothing to agree to.
  if (opening?.cue === 'yes' && !movesOn && PROPOSING.test(agentSaid)) return 'accepts';
  const wasAsked = /[?？]/.test(agentSaid.slice(-600));
  const refersBack = first.has('reversal') || (!first.isQuestion && first.hasWord('it that', 0, first.opening + 6));
  return wasAsked || opening || refersBack ? 'answers' : undefined;
}

/** If the user picked one option, the others are no evidence. */
function removeUnpickedOptions(message: string, typed: Sentence[]): string {
  const label = typed.length === 1 && typed[0] ? parsePick(typed[0])?.label : undefined;
  const { items } = parseOffer(label ? message : '');
  const picked = label && findOptionByLabel(label, items);
  const others = [...items].filter(([name, option]) => picked && option !== picked && !typed[0]?.hasWord(name));
  const isOther = (line: string) =>
    others.some(([, option]) => line.replaceAll('**', '').includes(option.slice(0, 40)));
  return message
    .split('\n')
    .filter((line) => !isOther(line))
    .join('\n');
}

/** Lists and tables hold the options, so only code blocks and quotations are left out. */
function splitProposal(message: string): Sentence[] {
  return message
    .replace(/```[^`]*```|^\s*>.*$/gm, '')
    .replaceAll('**', '')
    .split(/\n+|(?<=[.!?])\s+|(?<=[。！？])/)
    .filter((part) => part.trim())
    .map(parseSentence);
}
