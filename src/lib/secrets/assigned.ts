// Finds a value that is assigned to a secret's name: after = or a colon, after a verb, as an argument, or on the next line.
import type { SecretName } from './names';
import { SHAPE } from './shape';
import { readLineBefore, type Span } from './span';
import { readValue, type Value } from './value';

const LOOKAHEAD_CHARACTERS = 160;
const MIN_TOKEN_CHARACTERS = 12;
// What may close a name: "password"], **Password**, password (staging), password: str
const NAME_END = /^[\\"'`*\]]{0,3}(?: ?\([\w ]{1,24}\))?(?:: ?&?\w{3,8}(?= =))?/;
const NEXT_LINE = '(?:[|>]-?)?[ \\t]{0,8}(?:\\r?\\n(?:```\\w{0,8})?[ \\t]{0,32}){1,3}';
const CONNECTORS = Object.entries({
  field: /^(?:,?\s{1,32}|,)["']?value["']? ?[:=] ?/i,
  equals: /^[ \t]{0,32}(?::=|\?=|=>|=(?!=))[ \t]{0,32}(?:N(?='))?/,
  line: new RegExp(`^(?:(?: [^\\s:]{1,20}){0,5} ?[:：]\\*{0,2} ?)?${NEXT_LINE}`),
  colon: /^(?: (?:for|of|to)(?: [\w.-]{1,30}){1,4})?[ \t]{0,32}(?:[:：](?<! :(?='))\*{0,2}|->|→|\|(?!\|))[ \t]{0,32}/,
  verb: /^(?:'s |\s?[是为為はが는은]\s?|(?: [^\s.,;:]{1,30}){0,6}? (?:is|was|be|es|é|è|ist|est|lautet|är|er|là|adalah|jest|это)(?: now| still| just)?:? {1,4}| (?:(?:set |changed )?(?:to|as)|[-–—]) )/i,
  argument: /^(?:\(|, ?|>)(?=["'])|^>/,
  space: /^[ \t]{1,32}/,
});

// Words that describe a password, as in "the password is wrong".
const DESCRIPTION =
  /^(?:[a-z]{3,}(?:ed|ing|ly|less|ble)|(?:in)?(?:valid|correct)|wrong|empty|blank|unset|unknown|hidden|set|weak|strong|short|long|fine|ok|good|bad|same|different|there|here|gone|lost|stale|old|safe|secure|secret|private|public|random|unique|mandatory|sent|shown|kept|plaintext|sensitive|default|right|ready|done|broken|it|this|that|not|too|below|above|\w*password)$/i;
const ENDS_LINE = /^[ \t]*(?:\r?\n|$)/;

export function findAssignedValue(text: string, name: SecretName): Span | undefined {
  const ahead = text.slice(name.end, name.end + LOOKAHEAD_CHARACTERS);
  const nameEndLength = NAME_END.exec(ahead)?.[0].length ?? 0;
  for (const [connector, pattern] of CONNECTORS) {
    const connectorText = pattern.exec(ahead.slice(nameEndLength))?.[0];
    const value = connectorText && readValue(text, name.end + nameEndLength + connectorText.length);
    if (!value) continue;
    const phrase = connector === 'colon' && name.kind === 'password' && findPhrase(text, name, value);
    if (phrase) return phrase;
    if (value.shape >= findLowestShape(text, name, connector, connectorText, value)) return value;
    if (connector !== 'verb') return undefined;
  }
  return undefined;
}

/** The lowest `SHAPE` at which a value counts as a secret in this context. */
function findLowestShape(
  text: string,
  name: SecretName,
  connector: string,
  connectorText: string,
  value: Value,
): number {
  const { kind, identifier } = name;
  const after = text.slice(value.next, value.next + 8);
  const isConstant = /^[A-Z][A-Z\d_]*$/.test(identifier);
  const isSetting = connector === 'equals' || connector === 'field';
  if (connector === 'line' && !ENDS_LINE.test(after)) return SHAPE.scrambled;
  if (kind === 'hint') return isSetting && isConstant ? SHAPE.scrambled : SHAPE.random;
  if (connector === 'argument' && connectorText.startsWith(',') && !isConstant && /^\w+$/.test(identifier))
    return SHAPE.scrambled;
  if (kind === 'token') {
    if (value.text.includes(' ') || (/^\d+$/.test(value.text) && !/pin|code|pass|clave/i.test(identifier)))
      return SHAPE.random;
    const isLiteral = isSetting && (value.isQuoted || isConstant) && /secret|key|pass/i.test(identifier);
    if (isLiteral || (isSetting && isConstant && value.text.length >= MIN_TOKEN_CHARACTERS)) return SHAPE.word;
    return connector === 'space' && !identifier.startsWith('-') && !/^pin$/i.test(identifier)
      ? SHAPE.scrambled
      : SHAPE.unusual;
  }
  // A label or a variable of the same name: "password": "Enter your password", password=password
  if (value.shape <= SHAPE.word && /password|passwd/i.test(value.text) && !isConstant) return SHAPE.unusual;
  if (identifier === 'PWD' || /s$/i.test(identifier.replace(/pass$/i, ''))) return SHAPE.unusual;
  if (isSetting) {
    if (value.isQuoted || isConstant) return SHAPE.technical;
    return connectorText === '=' && !/^[,)]/.test(after) ? SHAPE.word : SHAPE.unusual;
  }
  if (value.isQuoted) return /^[ ,]/.test(connectorText) && text[value.start - 1] === '`' ? SHAPE.unusual : SHAPE.word;
  if (DESCRIPTION.test(value.text)) return SHAPE.unusual;
  if (connector === 'space')
    return identifier.startsWith('--') &&
      !/^(?:flag|option|arg\w*|instead|with|from|when|is|and|or|to|in|on)$/.test(value.text)
      ? SHAPE.word
      : SHAPE.unusual;
  if (
    connector === 'argument' ||
    (connector === 'colon' && !connectorText.includes('|')) ||
    (connector === 'line' && /^[:：]/.test(connectorText))
  )
    return ENDS_LINE.test(after) || connector === 'argument' ? SHAPE.word : SHAPE.unusual;
  // Only English descriptions are known, so in another language a plain word is taken for one.
  const endsStatement = /^(?:[.,;]?\s*$|[.,;]\s|\r?\n)/.test(after);
  const isStated = /^ is(?: now)?:? $/.test(connectorText) && endsStatement && value.text.length >= 5;
  const isCondition = /\b(?:if|when|unless|whether|until)\b/i.test(readLineBefore(text, name.start, 24));
  return isStated && !isCondition ? SHAPE.word : SHAPE.unusual;
}

/** A passphrase is several words that run to the end of the line. */
function findPhrase(text: string, name: SecretName, { start, end, isQuoted, shape }: Value): Span | undefined {
  const rest = /^(?: \w{1,20}){2,8}(?=\r?\n|$)/.exec(text.slice(end, end + 200))?.[0];
  if (!rest || isQuoted || shape < SHAPE.word) return undefined;
  const phrase = text.slice(start, end + rest.length);
  // A sentence about a password has short words, or verbs.
  const isWordList =
    /^[a-z]{4,}(?: [a-z]{4,}){3,}$/.test(phrase) &&
    !/(?:ed|ing|must|should|never|always|with|from|only)\b/.test(phrase);
  return isWordList || /phrase/i.test(name.identifier) ? { start, end: start + phrase.length } : undefined;
}
