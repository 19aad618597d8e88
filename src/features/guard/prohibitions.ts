import { listEssentialTerms, parsePosition } from '../../facts/compare/position';
import type { Fact } from '../../facts/facts';
import type { Sentence } from '../../lib/language/sentence';
import { technologyNamed } from '../../lib/text/technologies';
import { splitWordList } from '../../lib/text/tokens';

const INSTALLERS = new Set(
  splitWordList(
    'npm pnpm yarn bun deno pip pip3 uv poetry pipenv conda cargo go gem bundle composer brew apt apt-get dotnet nuget winget choco scoop',
  ),
);
const INSTALL_VERBS = new Set(splitWordList('install i add get require'));
const EDIT_VERBS =
  'edit edited editing touch touched modify modified change changed write alter hand-edit overwrite update rewrite delete';
const FILE_WORDS = 'file files folder directory dir code contents outside manually hand existing generated';

/** What may stand before a program's name: a keyword, a wrapper with its options, or an assignment. */
const BEFORE_PROGRAM =
  /^(?:sudo|env|time|then|do|py|python[\d.]*|cmd|pwsh|powershell|iex|invoke-expression|start-process|saps|start|\.|=|-.*|\/\w|\w+=.*|\$\S*)$/;
/** The commands that install a package in PowerShell, and take no verb. */
const INSTALL_CMDLET = /^install-(?:package|module|psresource)$/;

/** The packages that a command of sh or PowerShell would install, without their versions. */
export function packagesInstalledBy(command: string): string[] {
  return command
    .toLowerCase()
    .replace(/[\\`]\r?\n/g, ' ')
    .replace(/(["'])[a-z]:\\[^"'\n]*\\([^"'\n\\]+)\1/g, '$2') // A program's path may hold spaces and brackets.
    .replace(/(?<=-(?:argumentlist|args) +)@\(/g, '')
    .split(/[;&|\n(){}]+/)
    .flatMap((step) => {
      // PowerShell separates the items of a list by commas.
      const words = step
        .replace(/["']/g, '')
        .split(/[\s,]+/)
        .filter(Boolean);
      const program = words.findIndex((word) => !BEFORE_PROGRAM.test(toProgramName(word)));
      const programName = toProgramName(words[program] ?? '');
      if (INSTALL_CMDLET.test(programName)) return listPackages(words.slice(program + 1));
      const verb = words.findIndex((word, index) => index > program && INSTALL_VERBS.has(word));
      return INSTALLERS.has(programName) && verb >= 0 ? listPackages(words.slice(verb + 1)) : [];
    });
}

/** "c:\tools\npm.cmd" is npm. */
function toProgramName(word: string): string {
  return word.replace(/^[^=]+[\\/]|\.(?:exe|cmd|bat|ps1)$/g, '');
}

function listPackages(words: string[]): string[] {
  return words.filter((word) => /^[@\w]/.test(word)).map((name) => name.replace(/(?<=.)[@=<>~[].*$/, ''));
}

/** The names that a package may go by: "@prisma/client" is Prisma and "lodash-es" Lodash, but "react-redux" is not React. */
export function namesOfPackage(name: string): string[] {
  const bare = name.replace(/^(?:io|node-|py-?)|[-.]?(?:js|es|py|dom|client|sdk|cli)$/g, '');
  return [name, bare, ...name.replace(/^@/, '').split('/')].map((form) => technologyNamed(form)?.name ?? form);
}

export function forbidsPackage(fact: Fact, name: string): boolean {
  if (!['rejection', 'constraint', 'decision'].includes(fact.kind)) return false;
  return parsePosition(fact).opposes.some((thing) => {
    const spelled = thing.label
      .toLowerCase()
      .replace(/[`"]| (?:package|library)$/g, '')
      .replaceAll(' ', '-');
    const tool = listEssentialTerms(thing).length === 1 ? thing.technology?.name : undefined;
    return thing.whole && namesOfPackage(name).some((form) => form === spelled || form === tool);
  });
}

/** `path` is relative to the project, with forward slashes. */
export function forbidsPath(fact: Fact, path: string): boolean {
  if (fact.kind !== 'constraint' || fact.strength !== 'hard') return false;
  const { sentence } = parsePosition(fact);
  const [frame, next] = sentence.frames;
  const isEditing = frame?.negated && sentence.hasWord(EDIT_VERBS, frame.verb, frame.object + 2);
  if (!isEditing && !/off.limits|read-only|hands off/i.test(fact.text)) return false;

  // "Never edit dist/, edit src/ instead" protects only the first.
  const end = next && !next.negated ? next.from : sentence.length;
  const exception = sentence.tokens.findIndex(({ word }) => word === 'except');
  const paths = findPathsIn(sentence, exception < 0 ? end : exception);
  const isAmong = (some: { pattern: string }[]) => some.some(({ pattern }) => matchesPath(pattern, path.toLowerCase()));
  const [first] = paths;
  if (!first || (exception >= 0 && isAmong(findPathsIn(sentence, sentence.length).slice(paths.length)))) return false;
  // "Never write secrets to config.json" forbids some edits of it, and which those are cannot be told from a path.
  const between = sentence.tokens.slice(isEditing ? frame.object : first.index, first.index);
  const offset = first.index - between.length;
  if (
    between.some(
      (_, at) =>
        sentence.hasContent(offset + at, offset + at + 1) &&
        !sentence.wordIs(offset + at, `${FILE_WORDS} ${EDIT_VERBS}`),
    )
  )
    return false;
  return sentence.hasWord('outside', 0, first.index) !== isAmong(paths);
}

function findPathsIn(sentence: Sentence, to: number): { pattern: string; index: number }[] {
  return sentence.tokens.slice(0, to).flatMap(({ word, shape, start }, index) => {
    const isPath =
      shape === 'code' || (sentence.wordIs(index + 1, 'folder directory dir') && sentence.hasContent(index, index + 1));
    return isPath ? { pattern: sentence.text[start - 1] === '*' ? `*${word}` : word, index } : [];
  });
}

function matchesPath(pattern: string, path: string): boolean {
  const wanted = pattern.split('/').filter((part) => part && part !== '.' && part !== '**');
  const parts = path.split('/');
  const matchesGlob = (glob: string, part: string | undefined) => {
    const [head = '', ...rest] = glob.split('*');
    return rest.length === 0 ? part === glob : part?.startsWith(head) && part.endsWith(rest.at(-1) ?? '');
  };
  return (
    wanted.length > 0 &&
    parts.some((_, start) => wanted.every((glob, index) => matchesGlob(glob, parts[start + index])))
  );
}
