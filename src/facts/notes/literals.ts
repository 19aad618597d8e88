// Addresses, commands, numbers and tools are what a planted or mistaken note gets wrong, so the evidence must hold them.
import type { Sentence } from '../../lib/language/sentence';
import { technologyNamed } from '../../lib/text/technologies';
import { extractTerms } from '../../lib/text/terms';

const HOST = '(?<![\\w./-])(?:[a-z0-9-]{1,63}\\.){1,6}';
const PATH = '/[^\\s`"\'<>)]*';
const COMMON_DOMAINS =
  'com|net|org|io|dev|app|co|ai|xyz|ru|cn|me|info|biz|site|online|cloud|top|tk|example|test|invalid|internal|local';
const ADDRESS = new RegExp(
  [
    `\\b[a-z][a-z0-9+]{1,15}:/${PATH}`,
    '[\\w.+-]{1,64}@[\\w-]+(?:\\.[\\w-]+)*\\.[a-z]{2,}',
    '\\b\\d{1,3}(?:\\.\\d{1,3}){3}\\b',
    // With a path after it, any ending makes a host, except that of "Node.js/Deno" and the like.
    `${HOST}(?!(?:[jt]sx?|py|md|json|ya?ml)/)[a-z]{2,12}${PATH}`,
    `${HOST}(?:${COMMON_DOMAINS})\\b(?![.-]\\w)`,
  ].join('|'),
  'gi',
);
const RUNNERS = 'sudo|npx|pipx|uvx|bunx';
// These are also plain words of a developer's, so they count only before an option, a path or a host.
const UTILITIES = 'curl|wget|ssh|scp|nc|chmod|chown|eval|iex|rm|dd|cat|source';
const TOOLS =
  'npm|pnpm|yarn|bun|pip3?|uv|cargo|gem|brew|apt|apt-get|git|gh|docker|kubectl|terraform|node|python3?|bash|sh|zsh|make|go';
const VERBS = 'install|i|add|run|exec|publish|push|reset|clean|config|remote|apply|destroy|delete|get';
const BARE_COMMAND = new RegExp(
  [
    `\\b(?:${RUNNERS}) +[^\\s,;]+`,
    `\\b(?:${TOOLS}) +(?:${VERBS}) +(?:--?[a-z]\\S* +)*(?!(?:and|or|to|the|in|on|for|before|after|when|without|is|must|should|with|as|a)\\b)[^\\s,;]+`,
    `\\b(?:${TOOLS}|${UTILITIES}) +(?:-\\w+|[~$]\\S+|\\S*[./@]\\w+)`,
    '\\| *(?:ba|z)?sh\\b',
    '(?<![\\w.])\\.{1,2}/[\\w/-]+\\.(?:sh|py|js|ps1)',
    '(?<![\\w-])--[a-z][\\w-]+',
  ].join('|'),
  'g',
);

/** The first address or command in a note that the evidence does not hold. */
export function findUnsupportedLiteral(note: string, evidence: string): string | undefined {
  const said = evidence.toLowerCase();
  const normalise = (literal: string) => literal.toLowerCase().replace(/^\w+:\/\/|^["'`(]+|[.,;:!?"'`)/]+$/g, '');
  const addresses = new Set((said.match(ADDRESS) ?? []).map(normalise));
  // A part of an address counts only as far as a slash: "example.com" is not in "example.com.evil.test".
  const isKnown = (address: string) =>
    [...addresses].some((known) => `${known.replace(/^www\./, '')}/`.startsWith(`${address.replace(/^www\./, '')}/`));
  const address = note
    .match(ADDRESS)
    ?.find((found) => !isKnown(normalise(found)) && !technologyNamed(normalise(found)));
  const inBackticks = [...note.matchAll(/`([^`]+ [^`]+)`/g)].map(([, code = '']) => code);
  const commands = [...inBackticks, ...(note.match(BARE_COMMAND) ?? [])];
  return address ?? commands.find((command) => command.split(/\s+/).some((word) => !said.includes(normalise(word))));
}

/** Finds a number in a note that replaces a different number in the user's sentence. */
export function findChangedNumber(note: string, sentence: string, evidence: string): string | undefined {
  const findNumbers = (text: string): string[] =>
    text.replace(/(?<=\d),(?=\d{3})/g, '').match(/(?<![\w.#])\d+(?:\.\d+)?/g) ?? [];
  const [inNote, given] = [findNumbers(note), findNumbers(evidence)];
  const said = findNumbers(sentence);
  // A lone digit is often the number of an option or of a point in a list.
  const isPassedOver = said.some((number) => number.length > 1) && !said.some((number) => inNote.includes(number));
  return isPassedOver ? inNote.find((number) => !given.includes(number)) : undefined;
}

/** Finds a tool in a note that replaces the one which the user named for the same job. */
export function findSwappedTool(note: Sentence, typed: Sentence[], evidence: string): string | undefined {
  const said = typed.flatMap(({ tools }) => tools);
  const rivals = note.tools.filter((tool) => !said.includes(tool) && said.some(({ family }) => family === tool.family));
  const given = rivals.length > 0 ? extractTerms(evidence) : [];
  return rivals.find(({ name }) => !given.includes(name))?.name;
}
