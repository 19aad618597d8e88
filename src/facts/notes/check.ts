// Checks a note against the user's words. Everything that a model writes passes here before it becomes a fact.

import { parseSentence, type Sentence } from '../../lib/language/sentence';
import { shorten } from '../../lib/text/display';
import { findCommonTerms, measureCoverage } from '../../lib/text/terms';
import type { Draft } from '../events';
import { speaksOfChange } from '../extract/extract';
import type { Fact } from '../facts';
import type { Evidence } from './evidence';
import { findChangedNumber, findSwappedTool, findUnsupportedLiteral } from './literals';
import type { Note } from './parse';
import { reversesMeaning } from './polarity';
import { findSwappedName } from './swaps';
import { stemSentences, stemToken } from './words';

/** A brief shows a fact whole up to this length. */
export const MAX_NOTE_CHARACTERS = 600;
// The share of a note's content words that must stand in its evidence.
const MIN_SHARE = 0.3;
// Of several prompts that a note fits, the newest counts unless an older one fits clearly better.
const NEARLY_AS_WELL = 0.7;

export const NOT_ABOUT_FACT = 'your words were not about that fact';
export const NO_EVIDENCE = 'it does not rest on anything that you typed';

export interface NoteOutcome {
  /** The fact that the note made or closed. Undefined if the note was refused. */
  factId?: string;
  /** Why it was refused. With a `factId`, why only its `replaces` was. */
  refusal?: string;
  /** The user's turn that it rests on. */
  turnKey?: string;
  drafts: Draft[];
}

type Verdict = { evidence: Evidence; quote: string } | { refusal: string };

/**
 * Finds the user's words that a note rests on, among `candidates`, which are newest first.
 * `listRestatable` gives the facts whose wording a note on those words may repeat, such as the one that it replaces.
 */
export function checkNote(
  { kind, text }: Note,
  candidates: Evidence[],
  listRestatable: (evidence: Evidence) => Fact[] = () => [],
): Verdict {
  if (text.length > MAX_NOTE_CHARACTERS) return { refusal: `it is longer than ${MAX_NOTE_CHARACTERS} characters` };
  const note = parseSentence(text);
  const words = stemSentences([note]);
  const shares = candidates.map((candidate) => {
    // A note that says the opposite of a fact does not restate it.
    const facts = listRestatable(candidate).map((fact) => parseSentence(fact.text));
    const restated = stemSentences(facts.filter((fact) => !reversesMeaning(note, false, [fact])));
    const fresh = words.filter((word) => !restated.includes(word));
    if (fresh.length === words.length) return measureSupport(words, candidate);
    return Math.max(measureSupport(words, candidate), fresh.length === 0 ? 1 : measureSupport(fresh, candidate));
  });
  const best = Math.max(0, ...shares);
  const fitsWell = (candidate: Evidence, share = 0) =>
    share > 0 && (share >= best * NEARLY_AS_WELL || suppliesChoice(candidate, words, candidates));
  const evidence = candidates.find((candidate, index) => fitsWell(candidate, shares[index]));
  if (!evidence) return { refusal: NO_EVIDENCE };

  const closest = findClosestSentence(words, evidence.typed);
  const given = [
    ...candidates.map(({ wholeText }) => wholeText),
    ...listRestatable(evidence).map((fact) => fact.text),
  ].join('\n');
  const literal =
    findUnsupportedLiteral(text, given) ??
    findSwappedTool(note, evidence.typed, given) ??
    (closest && findSwappedName(note, closest, given)) ??
    findChangedNumber(text, closest?.text ?? '', given);
  if (literal) return { refusal: `you did not give "${shorten(literal, 60)}"` };
  if (kind !== 'done' && kind !== 'exploration' && contradictsEvidence(note, kind === 'rejection', evidence))
    return { refusal: 'it says the opposite of your words' };
  return { evidence, quote: (closest ?? evidence.typed[0])?.text ?? '' };
}

/** Whether the user accepted a proposal that has words of the note which they never stated, as in "go with 2". */
function suppliesChoice({ stance, proposal }: Evidence, words: string[], candidates: Evidence[]): boolean {
  if (stance !== 'accepts') return false;
  const stated = stemSentences(candidates.flatMap(({ typed }) => typed.filter(({ isQuestion }) => !isQuestion)));
  return findCommonTerms(words, stemSentences(proposal)).some((word) => !stated.includes(word));
}

/** Scores how well the evidence supports a note's words. It is 0 if the note does not rest on it. */
function measureSupport(words: string[], { typed, proposal, stance }: Evidence): number {
  // A very short note matches by chance: "don't restart Postgres yet" must not support "No Postgres".
  const own = stemSentences(words.length > 2 ? typed : typed.filter((sentence) => !isPassingRemark(sentence)));
  const common = findCommonTerms(words, own).length;
  const withProposal = measureCoverage(words, [...own, ...stemSentences(proposal)]);
  // One word in common is chance, unless the note or the prompt has hardly any other.
  const isMoreThanChance = common > 1 || (common === 1 && (words.length <= 2 || own.length <= 2));
  const isBacked =
    (isMoreThanChance && common / words.length >= MIN_SHARE) ||
    ((stance === 'answers' ? common > 0 : stance !== undefined) &&
      withProposal >= MIN_SHARE &&
      withProposal * words.length > 1);
  return isBacked ? withProposal + common / words.length : 0;
}

function isPassingRemark(sentence: Sentence): boolean {
  return sentence.isQuestion ? sentence.frames.length === 0 : sentence.has('passing') && !sentence.hasWord('use now');
}

function contradictsEvidence(note: Sentence, isRejection: boolean, { typed, proposal, stance }: Evidence): boolean {
  const words = stemSentences([note]);
  const keepRelevant = (sentences: Sentence[]) =>
    sentences.filter((sentence) => findCommonTerms(stemSentences([sentence]), words).length > 0);
  if (measureCoverage(words, stemSentences(typed)) >= MIN_SHARE || !stance)
    return reversesMeaning(note, isRejection, keepRelevant(typed));
  const isAgainst = isRejection || note.has('negation', 'contrast', 'drop');
  if (stance === 'declines') return !isAgainst && findCommonTerms(words, stemSentences(typed)).length === 0;
  const closest = findClosestSentence(words, proposal);
  const accepted = closest ? [parseSentence(closest.text.replace(/^(?:shall|should) (?:we|i) |\?$/gi, ''))] : [];
  return stance === 'accepts' && reversesMeaning(note, isRejection, [...keepRelevant(typed), ...accepted]);
}

function findClosestSentence(words: string[], sentences: Sentence[]): Sentence | undefined {
  const counts = sentences.map((sentence) => findCommonTerms(stemSentences([sentence]), words).length);
  const most = Math.max(0, ...counts);
  return most > 0 ? sentences[counts.indexOf(most)] : undefined;
}

/** Whether the user's words are about a fact, so that a note on them may replace or close it. */
export function bearsOn({ typed, proposal, stance }: Evidence, fact: Fact): boolean {
  // An answer in the user's own words is about the question at the end, and not about all that came before it.
  const isReply =
    stance === 'answers' &&
    (typed.some(speaksOfChange) || findCommonTerms(stemSentences(typed), stemSentences(proposal.slice(-2))).length > 0);
  const said = [...typed, ...(stance === 'accepts' ? proposal : isReply ? proposal.slice(-2) : [])];
  const stated = parseSentence(fact.text);
  const [words, heard] = [stemSentences([stated]), stemSentences(said)];
  const common = findCommonTerms(words, heard);
  const names = stated.tokens.flatMap((token, index) => (stated.isName(index) ? stemToken(token) : []));
  const listJobs = (sentences: Sentence[]) => sentences.flatMap(({ tools }) => tools.map(({ family }) => family));
  const isChange = typed.some((sentence) =>
    sentence.has('reversal', 'correction', 'switch', 'replace', 'drop', 'permission'),
  );
  return (
    common.length >= (isChange ? 1 : Math.min(2, words.length / 3)) ||
    findCommonTerms(names, heard).length > 0 ||
    findCommonTerms(listJobs([stated]), listJobs(said)).length > 0
  );
}

const OBJECTION =
  /^\W*(?:no|nope|nah|non|nein|não|нет|不)(?![\w ]{2})|\b(?:do ?n['’]?o?t|never|no need to) (?:keep|note|remember|save|record|store)\b|\b(?:forget|drop|remove|delete|undo|scratch|withdraw|cancel|ignore|take back) (?:that|this|it|the (?:last )?note)\b|\b(?:mistake|wrong|incorrect|misunderstood|not (?:a|the) (?:rule|decision)|not what i|did ?n['’]?o?t (?:mean|say|decide)|one-off|just (?:for )?(?:this )?once|i meant)\b|不要记|别记|不对|記録しない|違う/i;

/** Whether the user objects to what was just noted, as in "No, don't keep that." */
export function isObjection({ typed }: Evidence): boolean {
  return typed.slice(0, 3).some(({ text }) => OBJECTION.test(text));
}
