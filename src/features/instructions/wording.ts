// Reduces a sentence to what it asserts, so that "We'll use pnpm" and "Always use `pnpm`." come out the same.
import { memoise } from '../../lib/text/memo';
import { technologyNamed } from '../../lib/text/technologies';

export interface Wording {
  isNegative: boolean;
  /** Every word, number and sign after the opening, in order and without articles. */
  words: string[];
  /** It opens as an order or a choice does, and not as a description. */
  isDirective: boolean;
}

// Ranges, because a hook takes several milliseconds to compile each Unicode property.
const LETTERS = 'a-z0-9\\u00c0-\\u1fff\\u3040-\\ud7ff';
const WORD = new RegExp(`[${LETTERS}]+`, 'g');
const TOKEN = new RegExp(
  `[${LETTERS}]+(?:['._/@-]+[${LETTERS}]+)*|[^\\s\`"'.,;:!()。—–-]|(?<=^|[\\s\`])(?:-+|\\.+)(?=[\\w/])`,
  'g',
);
const DECORATION = new RegExp(`[“”]|^[^${LETTERS}\`~@./$<>]+`, 'g');
const PREFACE =
  /^(?:(?:please|ok|okay|also|remember that|remember|from now on|going forward|in this (?:project|repo)) )+/;
const SUBJECT = /^(?:we|you|this (?:project|repo|repository|codebase)|project) (?=\S)/;
const NEGATION = /^(?:(?:will|must|should|do|does) )?(?:never|not|no(?! (?:more|less|fewer|longer|later) ))(?: ever)? /;
const OBLIGATION = /^(?:(?:will|must|should|always|lets|are going to|make sure to) )+/;
const USE = /^(?:uses?|are using|go with) /;
const ENDING = / (?:in this (?:project|repo|repository|codebase)|from now on|going forward|please)$/;
// "Use pnpm, never npm" says two things. Only a bare name may follow, since "not npm, in CI" would limit both.
const CONTRAST =
  /^(.+?)(?:(?:,| [-–—]+) (?:and )?| \(| )(?:never|not|instead of|rather than)(?: use)? ([^,;()]{1,60})\)?$/i;
const REASON = /,? (?:because|since) | \(because /i;

export function splitPlainWords(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

export function splitSentences(text: string): string[] {
  return text.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=。)/).filter(Boolean);
}

/** The statements in a sentence: usually one, and more for "Use pnpm, never npm or yarn". */
export function parseWordings(sentence: string): Wording[] {
  const [, wanted = '', others = ''] = CONTRAST.exec(sentence.replace(/[.!]$/, '')) ?? [];
  const refused = others.split(/ or | and |\//).map((name) => parseWording(`never ${name}`));
  const first = parseWording(wanted);
  if (first.isDirective && !first.isNegative && refused.every(isBareTool)) return [first, ...refused];

  const whole = parseWording(sentence);
  const names = whole.words.filter((word) => !['or', 'nor', '/'].includes(word));
  const isListOfBans =
    whole.isNegative && names.length > 1 && whole.words.includes('or') && names.every(technologyNamed);
  return isListOfBans ? names.map((name) => ({ ...whole, words: [name] })) : [whole];
}

export function removeReason(sentence: string): string {
  return sentence.split(REASON, 1)[0] ?? sentence;
}

/** Equal for two statements that say the same. */
export function keyOf({ isNegative, words }: Omit<Wording, 'isDirective'>): string {
  return `${isNegative ? '-' : '+'}${words.join(' ')}`;
}

export const parseWording = memoise((sentence): Wording => {
  const spelled = sentence
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(DECORATION, '')
    .replace(/\b(do|does|must|should)n'?t\b/g, '$1 not')
    .replace(/\bwon't\b/g, 'will not')
    .replace(/\b(we|you)'ll\b/g, '$1 will')
    .replace(/\bwe're\b/g, 'we are')
    .replace(/\blet's\b/g, 'lets');
  const tokens = (spelled.match(TOKEN) ?? []).filter((word) => !['a', 'an', 'the'].includes(word));
  const plain = tokens.join(' ').replace(PREFACE, '').replace(ENDING, '');
  const predicate = plain.replace(SUBJECT, '');
  const isNegative = NEGATION.test(predicate);
  const rest = predicate.replace(isNegative ? NEGATION : OBLIGATION, '').replace(USE, '');
  return {
    isNegative,
    words: rest.split(' ').map((word) => technologyNamed(word)?.name ?? word),
    isDirective: rest !== predicate || /^(?:avoid|prefer|only use|stick (?:to|with)) /.test(rest),
  };
});

function isBareTool({ words }: Wording): boolean {
  return words.length === 1 && words.every(technologyNamed);
}
