import { type Position, parsePosition, parseWordList } from '../../../facts/compare/position';
import { findRelation } from '../../../facts/compare/relation';
import { extractTerms, findCommonTerms, measureCoverage } from '../../../lib/text/terms';

/** These turn advice round, and "never skip" turns it back. */
const REVERSING = /^(?:(?:never|do not|don['’]t)\s+)?(?:stop|disable|skip|omit|forget|ignore|turn off)\b(?: to\b)?/i;
const NEGATION = /^(?:never|do not|don['’]t)\s/i;
const LIGHT_VERBS = 'run wrap put add write inside within prefer avoid enable every';
const PROVISOS = 'without unless until except';
const SAME_SUBJECT = 0.4;

/** One clause of advice: what it is for or against, as terms in their order. */
interface Stance {
  position: Position;
  isBan: boolean;
  terms: string[];
  /** What "instead of …" or ", not …" passes over. */
  passedOver: string[];
}

export interface Advice {
  /** One sentence, as it was written. */
  text: string;
  stances: Stance[];
}

/** The advice of a takeaway or of a skill's item, sentence by sentence. Only its first line counts. */
export function parseAdvice(text: string): Advice[] {
  const [lead = ''] = text.split('\n');
  return lead.split(/(?<=[.!]\*{0,2})\s+/).map((sentence) => ({
    text: sentence,
    stances: sentence
      .replaceAll('**', '')
      .split(/[;:]\s+|\s+[—–]\s+/)
      .map(stanceOf),
  }));
}

function stanceOf(clause: string): Stance {
  const position = parsePosition({ kind: 'constraint', text: clause });
  const telling = (terms: string[]) => terms.filter((term) => !parseWordList(LIGHT_VERBS).includes(term));
  const [reversing] = REVERSING.exec(clause) ?? [];
  const [, alternative = ''] = clause.split(/ instead of | rather than |, not /);
  const passedOver = findCommonTerms(telling(extractTerms(alternative)), position.terms);
  const dropped = [...extractTerms(reversing ?? ''), ...passedOver];
  const terms = telling(position.terms).filter((term) => !dropped.includes(term));
  return { position, terms, passedOver, isBan: reversing ? !NEGATION.test(reversing) : position.negative };
}

export function contradicts(newer: Advice, older: Advice): boolean {
  return newer.stances.some((one) => older.stances.some((other) => areOpposed(one, other)));
}

function areOpposed(newer: Stance, older: Stance): boolean {
  if (findCommonTerms(newer.position.terms, older.position.terms).length === 0) return false;
  // "Never deploy without a backup" forbids only some deploys.
  if ([newer, older].some(({ position }) => position.sentence.hasWord(PROVISOS))) return false;
  if (newer.isBan !== older.isBan) return newer.isBan ? forbids(newer, older) : forbids(older, newer);
  return !newer.isBan && (isOtherChoice(newer, older) || passesOver(newer, older) || passesOver(older, newer));
}

function forbids(ban: Stance, advice: Stance): boolean {
  const isAboutTool = ban.position.opposes.some(({ whole, technology }) => whole && technology);
  if (isAboutTool) return findRelation(ban.position, advice.position, false) === 'opposes';
  // Another deed ("force push", "push") or a word on each side ("unit tests", "integration tests") makes two cases.
  const own = (one: Stance, other: Stance) => one.terms.length - findCommonTerms(one.terms, other.terms).length;
  const isSameDeed = ban.terms[0] === advice.terms[0] && ban.terms.length > 1;
  const isBroader = own(ban, advice) === 0 && measureCoverage(advice.terms, ban.terms) >= SAME_SUBJECT;
  // A ban on a special case contradicts advice that is just as exact, or that allows no exception.
  const isExact = own(ban, advice) === 1 && advice.terms.length > 2;
  const isException = own(advice, ban) === 0 && (isExact || advice.position.sentence.hasWord('always'));
  return isSameDeed && (isBroader || isException);
}

/** Another tool for the same job, or another number for the same thing. */
function isOtherChoice(newer: Stance, older: Stance): boolean {
  const relation = findRelation(newer.position, older.position, false);
  return relation === 'updates' || relation === 'opposes';
}

/** "Run tests serially, not in parallel" against "run tests in parallel". */
function passesOver({ terms, passedOver }: Stance, other: Stance): boolean {
  const context = other.terms.filter((term) => !passedOver.includes(term));
  return (
    measureCoverage(passedOver, other.terms) === 1 && (context.length === 0 || measureCoverage(context, terms) > 0.6)
  );
}
