import { listEssentialTerms, listPurposeTerms, type Position, parsePosition } from '../../../facts/compare/position';
import type { Thing } from '../../../lib/language/claim';
import type { Sentence } from '../../../lib/language/sentence';
import { extractTerms, findCommonTerms, measureCoverage } from '../../../lib/text/terms';
import { dropEverydayUses, isUsedAsName } from './everyday-names';

const READING_VERBS = 'read look show explain open see check search grep find list review tell describe';

/** Whether the sentence asks for what the fact refuses, or for a rival of what it chooses. */
export function goesAgainstFact(sentence: Sentence, fact: Position): boolean {
  if (findCommonTerms(sentence.terms, fact.terms).length === 0 && !sentence.hasTool()) return false;
  const refused = parsePosition({ kind: 'lesson', text: sentence.text }).opposes.flatMap(({ terms }) => terms);
  if (!asksForSomething(sentence)) return fact.favours.some((thing) => dropsChoice(sentence, thing, refused));
  const purpose = listPurposeTerms(fact);
  const isSamePurpose = purpose.length === 0 || measureCoverage(purpose, sentence.terms) >= 0.5;
  const wanted = fact.opposes.filter((thing) => findCommonTerms(listEssentialTerms(thing), refused).length === 0);
  return (
    wanted.some((thing) =>
      thing.whole ? asksForThing(sentence, thing, fact, isSamePurpose) : asksForAction(sentence, fact),
    ) ||
    fact.favours.some(
      (thing) => dropsChoice(sentence, thing, refused) || (isSamePurpose && asksForRival(sentence, thing, refused)),
    )
  );
}

/** Whether the sentence names the fact's tool or path, or shares most of its words. */
export function touchesFact(sentence: Sentence, fact: Position): boolean {
  const terms = dropEverydayUses(
    sentence,
    [...fact.favours, ...fact.opposes].flatMap(({ names }) => names),
  );
  const isNamed = [...fact.favours, ...fact.opposes].some(
    (thing) => thing.whole && thing.names.length > 0 && measureCoverage(listEssentialTerms(thing), terms) === 1,
  );
  if (isNamed || touchesPath(terms, fact)) return true;
  const common = findCommonTerms(fact.terms, terms).length;
  return common >= 2 && common >= fact.terms.length * 0.5;
}

function asksForSomething(sentence: Sentence): boolean {
  if (sentence.frames.some(({ negated }) => !negated) || sentence.has('foreignUse')) return true;
  // An order whose verb is not in the lexicon, as opposed to a remark or a report.
  const isRemark =
    sentence.isQuestion || sentence.has('fault', 'report') || sentence.hasWord('used uses was were is are had');
  return sentence.frames.length === 0 && !isRemark;
}

function asksForThing(sentence: Sentence, thing: Thing, fact: Position, isSamePurpose: boolean): boolean {
  const removes = sentence.tokens.some(({ word }) => /^(?:remov|uninstall|delet|replac|rip)/.test(word));
  const isOutright = thing.names.length > 0 && fact.kind === 'rejection' && !fact.sentence.hasWord('for');
  return (
    measureCoverage(listEssentialTerms(thing), dropEverydayUses(sentence, thing.names)) === 1 &&
    !removes &&
    (isSamePurpose || isOutright)
  );
}

function asksForAction(sentence: Sentence, fact: Position): boolean {
  if (touchesPath(sentence.terms, fact)) return !sentence.wordIs(sentence.frames[0]?.verb ?? 0, READING_VERBS);
  return fact.terms.length > 1 && measureCoverage(fact.terms, sentence.terms) > 0.65;
}

/** Whether the sentence drops or replaces the chosen thing. */
function dropsChoice(sentence: Sentence, { whole, names }: Thing, refused: string[]): boolean {
  if (!whole || measureCoverage(names, dropEverydayUses(sentence, names)) < 1 || sentence.has('fault')) return false;
  return measureCoverage(names, refused) === 1 || sentence.hasWord('replace replacing');
}

function asksForRival(sentence: Sentence, { whole, names, technology }: Thing, refused: string[]): boolean {
  if (!whole || !technology || measureCoverage(names, sentence.terms) === 1) return false;
  return sentence.tokens.some((_, index) => {
    const tool = sentence.toolAt(index);
    return tool?.family === technology.family && !refused.includes(tool.name) && isUsedAsName(sentence, index);
  });
}

function touchesPath(terms: string[], { sentence, terms: own }: Position): boolean {
  const paths = sentence.tokens.filter(({ shape }) => shape === 'code').map(({ word }) => extractTerms(word));
  return paths.some((path) => measureCoverage(path, own) === 1 && measureCoverage(path, terms) === 1);
}
