import { judgeShape } from './shape';
import type { Span } from './span';

export interface Value extends Span {
  text: string;
  isQuoted: boolean;
  shape: number;
  /** Where the text goes on, after any closing quotation mark. */
  next: number;
}

const QUOTED = /(\\?["'`])([^\n]{0,200}?)\1|[“«„‘「]([^\n”»“’」]{1,200})[”»“’」]/y;
// Text in another script ends a value, and so does the next setting of a query or a connection string.
const BARE = /(\\?["'`])?((?:(?![;&,][\w ]{1,24}=|\\["n]|<\/|\]\()[!#-&(-_a-~\u00a1-\u04ff]){1,2000})/y;

/** The quoted or bare value that starts at `index`, without the sentence's punctuation. */
export function readValue(text: string, index: number): Value | undefined {
  QUOTED.lastIndex = index;
  const quoted = QUOTED.exec(text);
  if (quoted) {
    const content = quoted[2] ?? quoted[3] ?? '';
    return makeValue(content, index + (quoted[1]?.length ?? 1), true, QUOTED.lastIndex);
  }
  BARE.lastIndex = index;
  const [, quote = '', run] = BARE.exec(text) ?? [];
  if (!run) return undefined;
  let length = run.length;
  while (length > 1 && '.,;:?)]}*'.includes(run.charAt(length - 1))) length--;
  const start = index + quote.length;
  return makeValue(run.slice(0, length), start, false, start + length);
}

function makeValue(text: string, start: number, isQuoted: boolean, next: number): Value {
  return { text, start, end: start + text.length, isQuoted, next, shape: judgeShape(text) };
}
