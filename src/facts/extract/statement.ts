import { parseClaim } from '../../lib/language/claim';
import { parseSentence, type Sentence } from '../../lib/language/sentence';
import { toOneLine } from '../../lib/text/controls';
import { capitalise, shorten } from '../../lib/text/display';
import type { Category, Kind, Statement } from '../facts';
import { parseDueDate } from './due-date';
import { classifyOutrightForm } from './forms';

const MAX_FACT_CHARACTERS = 420;

// The first category with a word in the sentence wins. With none, it is technical.
const CATEGORY_WORDS: Partial<Record<Category, string>> = {
  business: 'price pricing revenue budget charge subscription fees cost invoice contract license legal gdpr investors',
  market: 'market competitor competitors audience segment b2b b2c marketing seo',
  brand: 'brand branding logo tone voice tagline palette colour colours color colors font',
  operational: 'deploy deploys release commit commits push branch pr prs merge review ci backup deadline production',
  product: 'user users customer customers feature onboarding screen page ux button mvp v1 signup',
};

/** Makes a statement of the user's sentence: tidied, and with the fields of its kind. */
export function buildStatement(kind: Kind, wording: string, quote: string, at: string): Statement {
  const text = tidyWording(wording);
  return { kind, text, quote, confidence: 1, origin: 'outright', ...readKindFields(kind, parseSentence(text), at) };
}

function tidyWording(wording: string): string {
  const sentence = parseSentence(toOneLine(wording).replace(/\*\*|\[Image #\d+\]/g, ''));
  let from = sentence.word(1) === ':' && sentence.wordIs(0, 'todo decision rule note fyi') ? 2 : 0;
  for (;;) {
    const skipped = sentence.at(from, ['filler', 'no', 'reversal', 'correction', 'retraction']);
    const isSetOff = skipped && sentence.tokens[skipped.to]?.shape === 'mark';
    // "Right" and "next" may be the sentence's first real word; "I think" says how firmly it is meant.
    const isEmpty =
      skipped?.cue === 'filler' &&
      /^(?:ok|okay|so|and|but|also|btw|oh|hmm|yes|yeah|actually|please|anyway|alright)$/.test(sentence.word(from));
    const isMark = sentence.tokens[from]?.shape === 'mark' && sentence.word(from) !== '(';
    const next = isMark ? from + 1 : (isSetOff || isEmpty) && skipped.to;
    if (!next || next >= sentence.tokens.length) break;
    from = next;
  }
  let text = sentence.text.slice(from === 0 ? 0 : sentence.tokens[from]?.start).replace(/[,;:] ?$/, '');
  if (!text.includes('(')) text = text.replace(/\)([.!]?)$/, '$1');
  const startsWithWord = sentence.tokens[from]?.shape === 'word' && !sentence.isName(from);
  return shorten(startsWithWord ? capitalise(text) : text, MAX_FACT_CHARACTERS);
}

/** The kind of a sentence that the user has asked to have remembered, where they named none. */
export function inferKind(sentence: Sentence): Kind {
  const announced = classifyOutrightForm(sentence);
  if (announced) return announced;
  const [frame] = sentence.frames;
  if (sentence.isQuestion || sentence.has('hedge', 'open')) return 'exploration';
  if (sentence.has('dismissal') || sentence.word(sentence.opening) === 'no') return 'rejection';
  if (!frame) return sentence.hasWord('is are was does not has') ? 'lesson' : 'decision';
  if (frame.negated ? frame.action === 'adopt' : frame.action === 'drop') return 'rejection';
  const isRule = frame.negated || frame.absolute || frame.lead === 'must' || frame.lead === 'should';
  if (sentence.has('deferral') && !frame.negated) return 'task';
  return isRule || sentence.has('standing') ? 'constraint' : 'decision';
}

export function readKindFields(kind: Kind, sentence: Sentence, at: string): Partial<Statement> {
  const { reason, favours, opposes } = parseClaim(sentence);
  const listLabels = (things: typeof favours) => (things.length > 0 ? things.map(({ label }) => label) : undefined);
  switch (kind) {
    case 'decision': {
      const commitment = sentence.has('hedge', 'open') ? 'exploring' : 'leaning';
      return { commitment, category: inferCategory(sentence), reason, alternatives: listLabels(opposes) };
    }
    case 'constraint': {
      const isSoft = sentence.has('softness', 'preference') && !sentence.has('absolute', 'must');
      return { strength: isSoft ? 'soft' : 'hard', category: inferCategory(sentence), reason };
    }
    case 'rejection': {
      const condition = /\b(?:unless|until|as long as|except)\b.*[^.!]/i.exec(sentence.text)?.[0];
      if (condition) return { scope: 'conditional', condition };
      const isDeferred = sentence.has('deferral') || /\b(?:for now|yet|v1|mvp)\b/i.test(sentence.text);
      return { scope: isDeferred ? 'deferred' : 'categorical', reason };
    }
    case 'exploration':
      return { options: listOptions(sentence) };
    case 'task': {
      const priority = sentence.has('slack') ? 'low' : sentence.has('urgency') ? 'high' : 'normal';
      return { state: 'pending', priority, due: parseDueDate(sentence.text, at) };
    }
    default:
      return {};
  }
}

function listOptions(sentence: Sentence): string[] {
  const named = sentence.tokens.filter((_, index) => sentence.isName(index));
  // "GitHub Actions" is one option, not two.
  const options: string[] = [];
  for (const [index, { start, raw }] of named.entries()) {
    const isSameName = named[index - 1]?.end === start - 1 && sentence.text[start - 1] === ' ';
    options.push(isSameName ? `${options.pop()} ${raw}` : raw);
  }
  return [...new Set(options)];
}

function inferCategory(sentence: Sentence): Category {
  const categories = Object.keys(CATEGORY_WORDS) as Category[];
  return categories.find((category) => sentence.hasWord(CATEGORY_WORDS[category] ?? '')) ?? 'technical';
}
