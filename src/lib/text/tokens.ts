import { precompile } from './patterns';

export interface Token {
  /** Lower case, without accents; a contraction becomes two tokens that share one span. */
  word: string;
  raw: string;
  start: number;
  end: number;
  shape: 'word' | 'number' | 'code' | 'quoted' | 'cjk' | 'mark';
}

const LETTER = '[\\w\\u00c0-\\u024f\\u0300-\\u1fff]';
const CJK = '[\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af]';
/** A character of a script without spaces between its words: CJK, Thai, Lao, Tibetan, Burmese, Khmer and the Tai scripts. */
export const UNSPACED = `(?:${CJK}|[\\u0e00-\\u109f\\u1780-\\u17ff\\u1950-\\u19df\\u1a20-\\u1aaf\\u1b00-\\u1b7f\\ua000-\\ua48f\\ua980-\\ua9ff\\uaa60-\\uaadf])`;

const TOKEN = new RegExp(
  [
    '`[^`\\n]{1,200}`',
    '["“][^"“”\\n]{1,400}["”]',
    "(?<![^\\s(])['‘][^'‘’\\n]{1,200}['’](?!\\w)",
    `(?:[@./~$£€]{1,3}|--)?${LETTER}+(?:(?:['’./:@+#*-]{1,4}|,(?=\\d{3}))${LETTER}+)*(?:/\\*{0,2}|\\+\\+|[#%+])?`,
    `${CJK}+`,
    '[-=]>|[,;:()?=→—–，、：；？-]',
  ].join('|'),
  'g',
);

const SHORT_FORMS = new Map(
  Object.entries({
    "can't": 'can not',
    cant: 'can not',
    cannot: 'can not',
    "won't": 'will not',
    wont: 'will not',
    "ain't": 'are not',
    dont: 'do not',
    doesnt: 'does not',
    didnt: 'did not',
    isnt: 'is not',
    arent: 'are not',
    havent: 'have not',
    shouldnt: 'should not',
    mustnt: 'must not',
    "let's": 'lets',
    "it's": 'it is',
    "that's": 'that is',
    thats: 'that is',
    "there's": 'there is',
    "what's": 'what is',
    whats: 'what is',
    "here's": 'here is',
    im: 'i am',
    ive: 'i have',
    weve: 'we have',
    'w/': 'with',
    youre: 'you are',
    gonna: 'going to',
    wanna: 'want to',
    gotta: 'have to',
    u: 'you',
    pls: 'please',
    plz: 'please',
    bc: 'because',
    cuz: 'because',
  }),
);
const CONTRACTION_ENDINGS = new Map(Object.entries({ ll: 'will', re: 'are', ve: 'have', d: 'would', m: 'am' }));
const PLAIN_PUNCTUATION = new Map(
  Object.entries({ '，': ',', '、': ',', '：': ':', '；': ';', '？': '?', '—': '-', '–': '-', '→': '->', '=>': '->' }),
);

export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  precompile(TOKEN).lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const raw = match[0];
    const shape = classifyToken(raw);
    for (const word of expandToken(raw, shape)) {
      tokens.push({ word, raw, start: match.index, end: match.index + raw.length, shape });
    }
  }
  return tokens;
}

function classifyToken(raw: string): Token['shape'] {
  const first = raw.charCodeAt(0);
  if (raw[0] === '`') return 'code';
  if (`"“'‘`.includes(raw.charAt(0))) return 'quoted';
  if (PLAIN_PUNCTUATION.has(raw) || raw === '->' || ',;:()?=-'.includes(raw)) return 'mark';
  if (first >= 0x3040) return 'cjk';
  if (/^[$~£€]?\d/.test(raw) && !/^\d(?:fa|d)$/i.test(raw)) return 'number';
  if (raw === 'w/') return 'word';
  return /[/_.@]|^--|[a-z][A-Z][a-z]+[A-Z]|^[a-z]{2,}[A-Z]/.test(raw) ? 'code' : 'word';
}

function expandToken(raw: string, shape: Token['shape']): string[] {
  if (shape === 'mark') return [PLAIN_PUNCTUATION.get(raw) ?? raw];
  if (shape === 'cjk') return [raw];
  const lower = foldCaseAndAccents(raw);
  if (shape === 'quoted' || raw[0] === '`') return [lower.slice(1, -1).trim()];
  const spelled = SHORT_FORMS.get(lower);
  if (spelled) return spelled.split(' ');
  const apostrophe = lower.lastIndexOf("'");
  if (apostrophe < 0) return [lower];
  const [head, tail] = [lower.slice(0, apostrophe), lower.slice(apostrophe + 1)];
  if (tail === 't' && head.endsWith('n')) return [head.slice(0, -1), 'not'];
  if (tail === 's') return [head];
  return [head, CONTRACTION_ENDINGS.get(tail) ?? tail];
}

function foldCaseAndAccents(text: string): string {
  const lower = text.toLowerCase();
  if (!/[^ -~]/.test(lower)) return lower;
  return lower
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replaceAll('’', "'");
}

/** Splits a list that is written as one string, which is cheaper to load and easier to read than an array. */
export function splitWordList(list: string): string[] {
  return list.trim().split(/\s+/);
}
