import { type Position, parsePosition, parseWordList } from '../../../facts/compare/position';
import { findRelation } from '../../../facts/compare/relation';
import { extractTerms, findCommonTerms, measureCoverage } from '../../../lib/text/terms';

/** These verbs make a clause a ban ("skip the tests"), unless they are negated ("never skip the tests"). */
const REVERSING = /^(?:(?:never|do not|don['’]t)\s+)?(?:stop|disable|skip|omit|forget|ignore|turn off)\b(?: to\b)?/i;
const NEGATION = /^(?:never|do not|don['’]t)\s/i;
const LIGHT_VERBS = 'run wrap put add write inside within prefer avoid enable every';
const PROVISOS = 'without unless until except';
const MIN_SUBJECT_COVERAGE = 0.4;

/** One clause of advice: what it is for or against, as terms in their order. */
interface Stance {
  position: Position;
  isBan: boolean;
  terms: string[];
  /** The terms after "instead of", "rather than" or ", not". */
  rejected: string[];
}

export interface Advice {
  /** One sentence, as it was written. */
  text: string;
  stances: Stance[];
}

/** Splits the first line of a takeaway or of a skill's item into sentences. */
export function parseAdvice(text: string): Advice[] {
  const [lead = ''] = text.split('\n');
  return lead.split(/(?<=[.!]\*{0,2})\s+/).map((sentence) => ({
    text: sentence,
    stances: sentence
      .replaceAll('**', '')
      .split(/[;:]\s+|\s+[—–]\s+/)
      .map(parseStance),
  }));
}

function parseStance(clause: string): Stance {
  const position = parsePosition({ kind: 'constraint', text: clause });
  const dropLightVerbs = (terms: string[]) => terms.filter((term) => !parseWordList(LIGHT_VERBS).includes(term));
  const [reversing] = REVERSING.exec(clause) ?? [];
  const [, alternative = ''] = clause.split(/ instead of | rather than |, not /);
  const rejected = findCommonTerms(dropLightVerbs(extractTerms(alternative)), position.terms);
  const dropped = [...extractTerms(reversing ?? ''), ...rejected];
  const terms = dropLightVerbs(position.terms).filter((term) => !dropped.includes(term));
  return { position, terms, rejected, isBan: reversing ? !NEGATION.test(reversing) : position.negative };
}

export function contradicts(newer: Advice, older: Advice): boolean {
  return newer.stances.some((one) => older.stances.some((other) => areOpposed(one, other)));
}

function areOpposed(newer: Stance, older: Stance): boolean {
  if (findCommonTerms(newer.position.terms, older.position.terms).length === 0) return false;
  // "Never deploy without a backup" forbids only some deploys.
  if ([newer, older].some(({ position }) => position.sentence.hasWord(PROVISOS))) return false;
  if (newer.isBan !== older.isBan) return newer.isBan ? forbids(newer, older) : forbids(older, newer);
  return (
    !newer.isBan &&
    (isOtherChoice(newer, older) || rejectsAlternative(newer, older) || rejectsAlternative(older, newer))
  );
}

function forbids(ban: Stance, advice: Stance): boolean {
  const isAboutTool = ban.position.opposes.some(({ whole, technology }) => whole && technology);
  if (isAboutTool) return findRelation(ban.position, advice.position, false) === 'opposes';
  // A different action ("force push", "push") or object ("unit tests", "integration tests") is no contradiction.
  const countUnshared = (one: Stance, other: Stance) =>
    one.terms.length - findCommonTerms(one.terms, other.terms).length;
  const isSameAction = ban.terms[0] === advice.terms[0] && ban.terms.length > 1;
  const isBroader =
    countUnshared(ban, advice) === 0 && measureCoverage(advice.terms, ban.terms) >= MIN_SUBJECT_COVERAGE;
  // A narrower ban contradicts advice only if that is nearly as specific, or says "always".
  const isExact = countUnshared(ban, advice) === 1 && advice.terms.length > 2;
  const isException = countUnshared(advice, ban) === 0 && (isExact || advice.position.sentence.hasWord('always'));
  return isSameAction && (isBroader || isException);
}

/** Another tool for the same job, or another number for the same thing. */
function isOtherChoice(newer: Stance, older: Stance): boolean {
  const relation = findRelation(newer.position, older.position, false);
  return relation === 'updates' || relation === 'opposes';
}

/** "Run tests serially, not in parallel" against "run tests in parallel". */
function rejectsAlternative({ terms, rejected }: Stance, other: Stance): boolean {
  const context = other.terms.filter((term) => !rejected.includes(term));
  return (
    measureCoverage(rejected, other.terms) === 1 && (context.length === 0 || measureCoverage(context, terms) > 0.6)
  );
}
