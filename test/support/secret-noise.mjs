import fc from 'fast-check';

export const keyLine = (edge, kind) => `-----${edge} ${kind}PRIVATE ${'KEY'}-----`;

/** Fragments that the redactor's patterns start to match. */
export const PIECES = [
  ...['password', 'token', 'key', 'secret_', ' is ', ' for a', '=', ':', '$A', '"', '\\', ' ', '\t', '\n', '@', '-'],
  ...['://', 'a:', 'sk-', 'SG.', 'eyJ', 'a', '1', '.', 'Bearer ', ' -u ', 'mysql ', '<token>', '\x1b]', '\x1b['],
  ...['<private>', '`', '|', ',', '(', 'login ', 'curl ', 'values', '</private>', keyLine('BEGIN', ''), '-----END '],
];
export const noise = (maxLength) =>
  fc.array(fc.constantFrom(...PIECES), { maxLength }).map((pieces) => pieces.join(''));
