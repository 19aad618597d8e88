import { startsClause } from '../../lib/language/frames';
import { parseSentence, type Sentence } from '../../lib/language/sentence';
import type { Kind } from '../facts';
import { classifyChange, classifyLabel, classifyOutrightForm } from './forms';
import { type LimitedClause, readLimits } from './limits';
import { findProse, type Span } from './prose';
import { parseWithdrawal } from './withdrawal';

/** A sentence of the user's, or one of the statements in a sentence that makes several. */
export interface Passage {
  span: Span;
  sentence: Sentence;
  /** Set if it has an outright form. */
  kind: Kind | undefined;
  /** Set if it withdraws a fact: the words that say which. Such a passage is never a fact itself. */
  withdraws?: string;
}

/** A passage without the words that limit it. */
export interface LimitedPassage extends Passage {
  limits: LimitedClause;
  /** As it was typed, with those words. */
  quote: string;
}

// Of more prose than this, the start and the end are read; the turn itself is still stored and searchable.
const FIRST_CHARACTERS = 8000;
const LAST_CHARACTERS = 2000;
const MIN_SENTENCE_COST = 60;
// Each attempt to split a sentence parses both halves, so a turn gets a limited number.
const MAX_CUTS_TRIED = 24;

export function splitPassages(text: string): Passage[] {
  return readPassages(text, null).asTyped;
}

/** The passages as they were typed, and again with their limits taken out of their words. */
export function readPassages(text: string, branch: string | null): { asTyped: Passage[]; limited: LimitedPassage[] } {
  const rest = findProse(text);
  const first = rest.splice(0, countSpansWithin(rest, FIRST_CHARACTERS));
  const spans = [...first, ...rest.slice(rest.length - countSpansWithin(rest.toReversed(), LAST_CHARACTERS))];
  const tries = { left: MAX_CUTS_TRIED };
  const split = (words: string, span: Span) =>
    splitStatements(parsePassage(words, span), words, tries).map(applyKindOfHeading);
  const bySentence = spans.map((span) => split(text, span));
  const clauses = readLimits(text, { branch }, spans);
  const limited = spans.flatMap((span, index) =>
    (clauses[index] ?? []).flatMap((limits) => {
      const isAsTyped = limits.rest === text.slice(span.start, span.end);
      const own = isAsTyped
        ? (bySentence[index] ?? [])
        : split(limits.rest, { ...span, start: 0, end: limits.rest.length });
      return own.map((passage) => {
        const isOwnQuote = isAsTyped || (own.length > 1 && limits.text.includes(passage.sentence.text));
        const kind = passage.kind ?? (forbidsOnBranch(passage, limits) ? 'constraint' : undefined);
        return { ...passage, kind, limits, quote: isOwnQuote ? passage.sentence.text : limits.text };
      });
    }),
  );
  return { asTyped: bySentence.flat(), limited };
}

/** "Don't add any tests" is about one request. With "for this hotfix only" it is a rule for as long as that lasts. */
function forbidsOnBranch({ sentence, withdraws }: Passage, { branch, text, rest }: LimitedClause): boolean {
  const [frame] = sentence.frames;
  return branch !== undefined && rest !== text && !withdraws && frame?.lead === 'command' && frame.negated;
}

function countSpansWithin(spans: Span[], characters: number): number {
  let used = 0;
  const over = spans.findIndex(({ start, end }) => {
    used += Math.max(MIN_SENTENCE_COST, end - start);
    return used > characters;
  });
  return over < 0 ? spans.length : over;
}

function parsePassage(text: string, span: Span): Passage {
  const sentence = parseSentence(text.slice(span.start, span.end));
  return { span, sentence, kind: classifyOutrightForm(sentence) };
}

/** An item under "Rules:" is a rule. */
function applyKindOfHeading(passage: Passage): Passage {
  const { item, heading } = passage.span;
  if (!item || !heading || passage.kind || passage.withdraws || passage.sentence.isQuestion) return passage;
  const label = parseSentence(heading);
  return { ...passage, kind: classifyLabel(label, label.length - 1) };
}

/** Splits "use pnpm and never push to main" into two statements, and a statement from a one-off request beside it. */
function splitStatements(whole: Passage, text: string, tries: { left: number }): Passage[] {
  const { sentence, span } = whole;
  const withdrawal = parseWithdrawal(sentence);
  if (withdrawal) {
    const { about, end } = withdrawal;
    const own = parsePassage(text, { ...span, end: span.start + (sentence.tokens[end - 1]?.end ?? 0) });
    const next = sentence.tokens.find(
      (_, index) => index >= end && !sentence.isPause(index) && !sentence.wordIs(index, 'and but so'),
    );
    const rest = next && parsePassage(text, { ...span, start: span.start + next.start });
    const hasMore =
      rest && (rest.kind || classifyChange(rest.sentence) || parseWithdrawal(rest.sentence)) && tries.left-- > 0;
    return [
      { ...(hasMore ? own : whole), kind: undefined, withdraws: about },
      ...(hasMore ? splitStatements(rest, text, tries) : []),
    ];
  }
  if (!whole.kind && !sentence.isQuestion) return [whole];
  for (const cut of findCutPoints(sentence)) {
    if (tries.left-- <= 0) break;
    let end = cut;
    while (end > 0 && (sentence.isPause(end - 1) || sentence.wordIs(end - 1, 'and but so then also btw'))) end--;
    if (end === 0) continue;
    const left = parsePassage(text, { ...span, end: span.start + (sentence.tokens[end - 1]?.end ?? 0) });
    const right = parsePassage(text, { ...span, start: span.start + (sentence.tokens[cut]?.start ?? 0) });
    if (areSeparateStatements(left, right)) return [left, ...splitStatements(right, text, tries)];
  }
  return [whole];
}

/** Where another clause, a "no …" or a question begins. */
function findCutPoints(sentence: Sentence): number[] {
  const clauses = sentence.frames.flatMap(({ from, clause, lead, indirect }) => {
    if (indirect) return [];
    return lead === 'command' || lead === 'intent' ? from : sentence.afterFillers(clause);
  });
  const others = sentence.tokens.flatMap((_, index) =>
    sentence.word(index - 1) === ';' ||
    (startsClause(sentence, index) &&
      sentence.wordIs(index, sentence.isQuestion ? 'no where what how which why is does' : 'no'))
      ? index
      : [],
  );
  return [...new Set([...clauses, ...others])].filter((cut) => cut > sentence.opening).sort((a, b) => a - b);
}

function areSeparateStatements(left: Passage, right: Passage): boolean {
  if (left.kind === 'lesson' || left.kind === 'exploration') return false;
  if (left.kind && right.kind) {
    const refersBack = right.sentence.hasWord('it that them instead this') && !right.sentence.has('standing');
    const isAlternative = right.kind === 'decision' && left.kind === 'constraint' && !right.sentence.hasName();
    return !refersBack && !isAlternative;
  }
  if (right.kind) return isOneOffRequest(left) && !right.sentence.has('deferral');
  // A request after a rule is often part of it: "never push to main, open a PR".
  const isSeparate = right.sentence.isQuestion || left.kind === 'decision' || left.kind === 'goal';
  return left.kind !== undefined && isOneOffRequest(right) && isSeparate;
}

function isOneOffRequest({ sentence: { frames, isQuestion } }: Passage): boolean {
  const [frame] = frames;
  return (
    isQuestion || frame?.lead === 'request' || (frame?.lead === 'command' && frame.action === 'chore' && !frame.negated)
  );
}
