// Addresses and commands are what a planted note is after, so they must stand in the evidence as they are.

const ADDRESS =
  /\b[a-z][a-z0-9+]{1,15}:\/\/[^\s`"'<>)]+|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|\b\d{1,3}(?:\.\d{1,3}){3}\b|(?<![\w./-])(?:[a-z0-9-]{1,63}\.){1,6}(?:com|net|org|io|dev|app|co|ai|xyz|ru|cn|me|info|biz|site|online|cloud|top|tk|example|test|invalid|internal|local)\b(?![.\w-]\w)(?:\/[^\s`"'<>)]*)?/gi;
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
export function unsupportedLiteral(note: string, evidence: string): string | undefined {
  const said = evidence.toLowerCase();
  const bare = (literal: string) => literal.toLowerCase().replace(/^\w+:\/\/|^["'`(]+|[.,;:!?"'`)/]+$/g, '');
  const addresses = new Set((said.match(ADDRESS) ?? []).map(bare));
  // A part of an address counts only as far as a slash: "example.com" is not in "example.com.evil.test".
  const isKnown = (address: string) =>
    [...addresses].some((known) => `${known.replace(/^www\./, '')}/`.startsWith(`${address.replace(/^www\./, '')}/`));
  const address = note.match(ADDRESS)?.find((found) => !isKnown(bare(found)));
  const inBackticks = [...note.matchAll(/`([^`]+ [^`]+)`/g)].map(([, code = '']) => code);
  const commands = [...inBackticks, ...(note.match(BARE_COMMAND) ?? [])];
  return address ?? commands.find((command) => command.split(/\s+/).some((word) => !said.includes(bare(word))));
}
