// Tells a tool from the everyday word that it is named after: "add moment" from "hold on a moment".
import type { Sentence } from '../../../lib/language/sentence';
import { isEverydayName } from '../../../lib/text/technologies';
import { extractTokenTerms } from '../../../lib/text/terms';
import { splitWordList } from '../../../lib/text/tokens';

// Their names are also verbs, so "to react" is no sign of a tool.
const NAMES_THAT_ARE_VERBS =
  'go react render resend fly express bootstrap remix rest spark swarm underscore paddle zoom';
const AMBIGUOUS_NAMES = new Set(
  splitWordList(`react angular flask rails phoenix electron unreal expo rust ruby dart python elixir yarn bun poetry celery
    drizzle prisma diesel mongoose hibernate stripe paddle clerk railway convex nomad sentry honeycomb amplitude soap
    leaflet pandas airflow snowflake chroma jest mocha jasmine cypress playwright puppeteer rollup prettier biome recoil
    bloc ionic capacitor phaser caddy pulsar maven ruff slack notion linear zoom sketch sharp chalk commander request
    passport helmet meteor backbone flow less lit vault segment cursor sequel realm hive storm beam ray ant chef puppet`),
);
const ADOPTING_WORDS =
  'use using add adding install installing import require try adopt prefer pick choose via with reinstall';
const MOVING_VERBS =
  'switch move migrate port convert back upgrade rewrite write build bring pull deploy host store put';
const TOOL_NOUNS =
  'library lib package framework module dependency plugin sdk client api server app component components js install';
const DETERMINERS = 'a an the this that one any some every each no my your our their more';

/** Whether the word at `index` can only be a name, or is used as one there. */
export function isUsedAsName(sentence: Sentence, index: number): boolean {
  const token = sentence.tokens[index];
  if (!token || !(isEverydayName(token.word) || AMBIGUOUS_NAMES.has(token.word)) || token.shape !== 'word') return true;
  if (sentence.wordIs(index + 1, TOOL_NOUNS)) return true;
  const isCapitalised = token.raw !== token.word && sentence.text !== sentence.text.toUpperCase();
  // Any first word has a capital. A name is then the subject: "Moment is", not "Moment please" or "Go on".
  if (sentence.isPause(index - 1))
    return index === 0 ? sentence.wordIs(1, 'is was would has can for') : isCapitalised || sentence.hasTool(0, index);
  if (isCapitalised) return true;
  if (sentence.wordIs(index - 1, DETERMINERS)) return false;
  if (sentence.wordIs(index - 1, 'to')) {
    const isVerb =
      sentence.wordIs(index, NAMES_THAT_ARE_VERBS) &&
      !sentence.isPause(index + 1) &&
      sentence.word(index + 1) !== 'for';
    return !isVerb && sentence.hasWord(MOVING_VERBS, 0, index);
  }
  if (sentence.wordIs(index - 1, 'in on into')) return sentence.hasWord(MOVING_VERBS, 0, index);
  return sentence.wordIs(index - 1, `${ADOPTING_WORDS} replace drop remove`) || sentence.hasTool(index - 2, index);
}

/** The sentence's terms, less each of `names` that it has only as an everyday word, in any of its forms. */
export function dropEverydayUses(sentence: Sentence, names: string[]): string[] {
  const isMeant = (name: string) =>
    sentence.tokens.some((token, index) => {
      if (!extractTokenTerms(token).includes(name)) return false;
      const isInflected = token.shape === 'word' && /^(?:s|es|d|ed|ing|ly|ion|-.*)$/.test(token.word.replace(name, ''));
      return isInflected ? !isEverydayName(name) && !AMBIGUOUS_NAMES.has(name) : isUsedAsName(sentence, index);
    });
  return sentence.terms.filter((term) => !names.includes(term) || isMeant(term));
}
