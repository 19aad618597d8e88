import type { Sentence } from '../../lib/language/sentence';
import type { Signal } from '../compare/signals';
import type { Passage } from './passages';

type Remark = Exclude<Signal['type'], 'withdraw'>;

/** Finds what a sentence says about a stored fact: that it is done, cancelled, lifted, changed or final. */
export function findSignals({ sentence, kind, withdraws }: Passage): Signal[] {
  // "Ignore the rule for now" makes an exception, and the rule stands.
  if (withdraws) return isException(sentence) ? [] : [{ type: 'withdraw', quote: sentence.text, about: withdraws }];
  if (sentence.isQuestion || sentence.has('hedge')) return [];
  const retraction = sentence.find('retraction');
  const cancels = kind !== 'task' && isCancellation(sentence);
  const hasNumber = sentence.tokens.some(({ shape }) => shape === 'number');
  const found: Record<Remark, boolean | undefined> = {
    retract: retraction && sentence.isPause(retraction.to),
    cancel: cancels,
    done: !kind && !cancels && isCompletion(sentence),
    lift: kind !== 'decision' && isPermission(sentence),
    renumber:
      hasNumber && (!kind || kind === 'lesson') && sentence.has('adjustment', 'reversal') && !sentence.has('passing'),
    commit: !kind && sentence.has('finality') && !sentence.has('negation') && sentence.length < 14,
  };
  return (Object.keys(found) as Remark[]).filter((type) => found[type]).map((type) => ({ type, quote: sentence.text }));
}

function isException({ text }: Sentence): boolean {
  return /\b(?:for (?:now|today|this|the moment)|this (?:once|time)|just (?:here|today)|temporarily)\b/i.test(text);
}

function dropsSomething(sentence: Sentence): boolean {
  return sentence.frames.some(({ action, negated }) => action === 'drop' && !negated);
}

function isCancellation(sentence: Sentence): boolean {
  const match = sentence.find('cancellation', 'dismissal');
  return dropsSomething(sentence) || (match !== undefined && sentence.word(match.from - 1) !== 'not');
}

/** True for "the export is done", but not for "when it is done", "it is not done" or "get it done". */
function isCompletion(sentence: Sentence): boolean {
  const match = sentence.find('completion');
  if (!match || sentence.hasWord('almost nearly half partly get')) return false;
  return !sentence.hasBetween(0, match.to, 'condition', 'negation', 'must', 'should', 'wish', 'request');
}

/** "Redis is fine now", "forget the rule about tabs". */
function isPermission(sentence: Sentence): boolean {
  if (!sentence.has('permission')) return false;
  if (sentence.hasWord('rule ban'))
    return dropsSomething(sentence) || sentence.hasWord('lift lifting lifted ignore remove longer apply');
  return (sentence.has('reversal') || sentence.hasWord('now again table')) && !sentence.has('negation', 'passing');
}
