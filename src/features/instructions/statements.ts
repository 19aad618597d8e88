// The statements in the instruction files that hold as they stand.
import type { InstructionFile } from '../../hosts/instruction-files';
import { memoise } from '../../lib/text/memo';
import { technologyNamed, technologyNames } from '../../lib/text/technologies';
import { type Context, findReach, parseContext, type Reach } from './context';
import { listPassages, type Passage } from './passages';
import { parseWording, parseWordings, removeReason, splitPlainWords, splitSentences, type Wording } from './wording';

export interface FileStatement extends Wording {
  file: InstructionFile;
  line: number;
  /** As the file has it. */
  quote: string;
  /** As a sentence of its own: "Use pnpm" for "Package manager: pnpm". */
  sentence: string;
  reach: Exclude<Reach, 'limited'>;
}

// These keep a hook quick. What lies beyond them neither replaces a fact nor contradicts one.
const MAX_PARSED_CHARACTERS = 40_000;
const MAX_CONTEXTS = 12;

const LABELLED = /^([^:`]{2,40}?)(?::| [—–]) +(\S.*)$/;
const TAKES_BACK =
  /^\W*(?:except|exceptions?|unless|but|however|only|otherwise|(?:the )?(?:one|only) exception|(?:this|that|it)(?: rule)? (?:only|applies|is only|does not apply|no longer|was))\b/i;
// Struck out, a checklist's item, or marked as wrong.
const NOT_MEANT = /~~|^\[[ x]\]|^(?:❌|🚫|⛔|✗|✘) *(?!never|no |do not|don't)\w|^["“].*["”]\W*$/i;

interface CachedPassage {
  passage: Passage;
  words: string[];
  statements?: FileStatement[];
}

// A session's start looks at each file twice: for the facts that it states, and for those that it contradicts.
const passagesByFile = new WeakMap<InstructionFile, CachedPassage[]>();

/** Only passages that have every word of one of the groups are parsed, since a file may be very long. */
export function listStatements(files: InstructionFile[], keywordGroups: string[][]): FileStatement[] {
  const groupsByWord = new Map<string, string[][]>();
  for (const [longest = '', ...others] of keywordGroups)
    groupsByWord.set(longest, [...(groupsByWord.get(longest) ?? []), others]);
  const isRelevant = (words: string[]) =>
    words.some((word) => groupsByWord.get(word)?.some((others) => others.every((other) => words.includes(other))));
  let charactersLeft = MAX_PARSED_CHARACTERS;
  return files.flatMap((file) =>
    listCachedPassages(file).flatMap((entry) => {
      if (charactersLeft <= 0 || !isRelevant(entry.words)) return [];
      charactersLeft -= entry.passage.lines.join(' ').length;
      entry.statements ??= readPassage(entry.passage, file);
      return entry.statements;
    }),
  );
}

function listCachedPassages(file: InstructionFile): CachedPassage[] {
  const entries =
    passagesByFile.get(file) ??
    listPassages(file.text)
      .filter((_, index, passages) => !TAKES_BACK.test(passages[index + 1]?.lines[0] ?? ''))
      .map((passage) => ({ passage, words: splitPlainWords(passage.lines.join(' ')) }));
  passagesByFile.set(file, entries);
  return entries;
}

const listToolNames = memoise((job) => technologyNames(({ family }) => family === job).map(({ name }) => name));

/** A passage can say what a text says, or its plain opposite, only if it has all the words of one of these groups. */
export function listOwnKeywords(text: string): string[][] {
  return listWordsBySentence(text).flatMap((words) => {
    const tool = words.map(technologyNamed).find(Boolean);
    // A file may spell a tool's name otherwise, as in "PostgreSQL".
    const spellings = tool ? technologyNames(({ name }) => name === tool.name).map(({ name }) => name) : [];
    return [words.filter((word) => !/^\d/.test(word)).join(' '), ...spellings].map(pickLongestWords);
  });
}

/** The names of all tools that do the same job as one that the text names, each as a group of words. */
export function listToolKeywords(text: string): string[][] {
  const families = listWordsBySentence(text)
    .flat()
    .flatMap((word) => technologyNamed(word)?.family ?? []);
  return families.flatMap((family) => listToolNames(family)).map(pickLongestWords);
}

function listWordsBySentence(text: string): string[][] {
  return splitSentences(text).flatMap((sentence) => parseWordings(removeReason(sentence)).map(({ words }) => words));
}

/** Short words and "should" may be spelled otherwise in the file, as in "won't" and "shouldn't". */
function pickLongestWords(phrase: string): string[] {
  const words = splitPlainWords(phrase).sort((a, b) => b.length - a.length);
  return words.filter((word, index) => index === 0 || (word.length > 4 && word !== 'should'));
}

function readPassage(passage: Passage, file: InstructionFile): FileStatement[] {
  if (passage.above.length > MAX_CONTEXTS) return [];
  const sentences = listSentences(passage);
  if (sentences.some(({ quote }) => TAKES_BACK.test(quote) && !/^only use/i.test(quote))) return [];
  const contexts = [{ ...parseContext(passage.title), topic: [] }, ...passage.above.map(parseContext)];
  return sentences.flatMap(({ quote, line }) => {
    if (contexts.length > MAX_CONTEXTS) return [];
    if (NOT_MEANT.test(quote) || /[:?]$/.test(quote)) {
      contexts.push(parseContext(quote));
      return [];
    }
    const statements = listReadings(quote, contexts).flatMap(({ sentence, above }) => {
      const reach = findReach(sentence, above);
      if (reach === 'limited') return [];
      return parseWordings(sentence).map((wording) => ({ ...wording, file, line, quote, sentence, reach }));
    });
    // "The docs site is built apart. Use npm." is about the docs site.
    if (!parseWording(quote).isDirective && !LABELLED.test(quote))
      contexts.push({ ...parseContext(quote), forbids: undefined });
    return statements;
  });
}

/** A line that starts with a capital starts a sentence too, as in a list that is written without bullets. */
function listSentences({ lines, line }: Passage): { quote: string; line: number }[] {
  const text = lines.join('\n');
  let offset = 0;
  return splitSentences(text)
    .flatMap((sentence) =>
      sentence.split(/(?<=:)\n|(?<!,)\n(?=(?:Always|Never|Use|No|Do|Don't|We|[A-Z][\w ]{1,25}:) )/),
    )
    .map((sentence) => {
      offset = text.indexOf(sentence, offset);
      return { quote: sentence.replaceAll('\n', ' '), line: line + text.slice(0, offset).split('\n').length - 1 };
    });
}

/** The sentence itself, and what it also says: the same without its label or its reason, and each of two orders. */
function listReadings(quote: string, contexts: Context[]): { sentence: string; above: Context[] }[] {
  const [, label, value = ''] = LABELLED.exec(quote) ?? [];
  const forms = [{ text: quote, above: contexts }];
  if (label) forms.push({ text: value, above: [...contexts, parseContext(label)] });
  return forms.flatMap(({ text, above }) => {
    const sentence = applyBan(text, above);
    if (!sentence) return [];
    const [head = '', ...rest] = removeReason(sentence).split(/; | [—–] | - |: /);
    const isOrder = (clause: string) => parseWording(clause).isDirective;
    const mayBeCut =
      isOrder(head) && rest.every((clause) => !parseContext(clause).isLimiting && isOrderOrReason(clause));
    const clauses = mayBeCut ? [head, ...rest.filter(isOrder)] : [removeReason(sentence)];
    const choice = label && text === value ? readChoice(label, sentence) : [];
    return [...new Set([sentence, ...clauses, ...choice])].map((reading) => ({ sentence: reading, above }));
  });
}

function isOrderOrReason(clause: string): boolean {
  return parseWording(clause).isDirective || /^(?:it|it's|they|they're|nobody|there|we|ops|the)\b/i.test(clause);
}

/** Under "Never:", "Use npm" is a ban. Under "Dos and don'ts" it is unclear, and this returns nothing. */
function applyBan(sentence: string, contexts: Context[]): string | undefined {
  const forbids = contexts.findLast((context) => context.forbids)?.forbids;
  if (!forbids || parseWording(sentence).isNegative) return sentence;
  return forbids === 'plainly' && !/^(?:always|we)\b|\binstead\b/i.test(sentence) ? `Never ${sentence}` : undefined;
}

/** "Package manager: pnpm" chooses pnpm, since its label names the tool's job. */
function readChoice(label: string, value: string): string[] {
  const [first] = parseWordings(`Use ${value}`);
  const family = technologyNamed(first?.words[0] ?? '')?.family.split(' ') ?? [];
  const namesJob = splitPlainWords(label).some((word) => family.includes(word.replace(/s$/, '')));
  return namesJob ? [`Use ${value}`, `Use ${value.replace(/\.$/, '')} for ${label}`] : [];
}
