// Finds secrets that have no name beside them, by their position in a URL, a command or a statement.
import { judgeShape, SHAPE } from './shape';
import type { Span } from './span';
import { readValue } from './value';

interface Position {
  /** Tested first, so that `prefix` is compiled only when it could match. Compiling patterns slows a hook. */
  quickCheck: RegExp;
  /** What comes just before the value. */
  prefix: RegExp;
  lowestShape: number;
}

const POSITIONS: Position[] = [
  {
    quickCheck: /authorization/i,
    prefix: /authorization["':= ]{1,6}(?:bearer|basic|token|bot|apikey) {1,4}(?=\S{8})/gi,
    lowestShape: SHAPE.word,
  },
  {
    quickCheck: /identified/i,
    prefix: /\bidentified (?:with \w{1,40} )?by (?=['"]|\w{1,40};)/gi,
    lowestShape: SHAPE.word,
  },
  // user:password as an option's value
  {
    quickCheck: /\s-/,
    prefix: /\b(?:curl|wget|https?)\b[^\n]{0,200}?\s(?:-[uUa]|--(?:proxy-)?user|--auth)[ =]?["']?[^\s:]{1,64}:/g,
    lowestShape: SHAPE.word,
  },
  { quickCheck: /\s-/, prefix: /\s(?:-u|--user)[ =]["']?[^\s:]{1,64}:(?!\d{1,6}\b)/g, lowestShape: SHAPE.unusual },
  // A one-letter option means a password only to some programs. To any other, the value's shape decides.
  {
    quickCheck: /\s-/,
    prefix:
      /\b(?:sshpass -p ?|login\b[^\n]{0,120}? -p |(?:mysql|mariadb)\w{0,8} (?:[^\n]{0,120}? )?-p(?! )|redis-cli\b[^\n]{0,120}? -a )/g,
    lowestShape: SHAPE.word,
  },
  { quickCheck: /\s-/, prefix: /\s-[uU] ?[^\s-]\S{0,63} -[pPw] (?![\d:]{1,11}\b)/g, lowestShape: SHAPE.unusual },
  { quickCheck: /\s-/, prefix: /\s-[pPwak] /g, lowestShape: SHAPE.scrambled },
  {
    quickCheck: /passwd|SecureString/,
    prefix: /\b(?:htpasswd -\w{1,4} \S{1,64} \S{1,64}|ConvertTo-SecureString) /g,
    lowestShape: SHAPE.word,
  },
  // A user's name and then a value: admin / value, me@example.com:value, user bob value
  {
    quickCheck: /[/:]/,
    prefix: /(?:\b(?:admin|root|user\w{0,4}:? [\w.-]{1,32})|\w@[\w-]{1,40}\.[a-z.]{2,20})(?: \/ |[/:])/gi,
    lowestShape: SHAPE.scrambled,
  },
  {
    quickCheck: /cred|log ?in/i,
    prefix: /\b(?:cred(?:ential)?s|log ?in)(?::| is| are| with| as) [\w.@-]{1,64}(?: ?\/ ?|:)/gi,
    lowestShape: SHAPE.unusual,
  },
  {
    quickCheck: /auth|cred|login/i,
    prefix: /(?:auth\w{0,12}|credentials?|login)(?: ?= ?)?\(["'][^"'\n]{1,64}["'], ?(?=["'])/gi,
    lowestShape: SHAPE.word,
  },
  { quickCheck: /AUTH/, prefix: /AUTH\w{0,16}=["']?[\w.-]{1,64}:/g, lowestShape: SHAPE.word },
];

// A port followed by a path is no password: http://localhost:3000/@someone
const ADDRESS_PASSWORD =
  /(:\/\/[^\s:/]{0,128}:)(?!\d{1,5}[/?#])([^\s"'`]{1,256})@(?=[\w[])|(\w:)([^\s:"'`]{1,128})@(?:tcp|unix)\(|(\bsqlplus \w{1,32}\/)([^\s@]{1,128})@/g;

export function findPlacedValues(text: string): Span[] {
  return POSITIONS.filter(({ quickCheck }) => quickCheck.test(text)).flatMap(({ prefix, lowestShape }) =>
    [...text.matchAll(prefix)].flatMap((match) => {
      const value = readValue(text, match.index + match[0].length);
      return value && value.shape >= lowestShape ? value : [];
    }),
  );
}

export function findAddressPasswords(text: string): Span[] {
  if (!text.includes('@')) return [];
  return [...text.matchAll(ADDRESS_PASSWORD)].flatMap((match) => {
    const [prefix = '', password = ''] = match.slice(1).filter((group) => group !== undefined);
    const start = match.index + prefix.length;
    return judgeShape(password) > SHAPE.placeholder ? { start, end: start + password.length } : [];
  });
}
