import type { Sentence } from '../../lib/language/sentence';
import type { Kind } from '../facts';

const MAX_TOKENS = 32;
// These point at something that only the conversation shows.
const POINTERS = 'this these those above below previous following same';
const NAMED_BY_THIS = 'project repo repository codebase app';

/** Whether a sentence can serve as a fact as it is: it names its own subject, and is not limited to the moment. */
export function isSelfContained(sentence: Sentence, kind: Kind): boolean {
  if (sentence.length > MAX_TOKENS || sentence.terms.length === 0 || sentence.text.endsWith(':')) return false;
  if (sentence.has('passing') && kind !== 'exploration' && kind !== 'task') return false;
  // A reason may say "it": "No Redis, ops won't run it".
  const statementEnd = sentence.nextPause(sentence.frames[0]?.object ?? sentence.opening);
  const pointsElsewhere = sentence.tokens.slice(0, statementEnd).some((_, index) => {
    if (sentence.wordIs(index, POINTERS))
      return !sentence.wordIs(index + 1, NAMED_BY_THIS) && sentence.tokens[index + 1]?.shape !== 'number';
    if (sentence.wordIs(index, 'that'))
      return isObjectOrSubject(sentence, index) && !sentence.at(index - 1, ['remember']);
    return sentence.wordIs(index, 'it them they') && !namesSubjectBefore(sentence, index);
  });
  return !pointsElsewhere;
}

function isObjectOrSubject({ frames, opening }: Sentence, index: number): boolean {
  return (
    index === opening ||
    frames.some(({ object, lead, verb }) => object === index && (lead !== 'settled' || verb < object))
  );
}

/** "Zustand it is" and "keep the API stable and never break it" have said what "it" is. */
function namesSubjectBefore(sentence: Sentence, index: number): boolean {
  const [first] = sentence.frames;
  const from = first && first.from <= sentence.opening ? first.object : sentence.opening;
  return sentence.hasContent(from, index);
}
