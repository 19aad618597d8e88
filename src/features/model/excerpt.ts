import { findProse } from '../../facts/extract/prose';
import { shorten, takeEnd } from '../../lib/text/display';

const USER_CHARACTERS = 2500;
const AGENT_CHARACTERS = 700;
const FIELD = /^\s{0,12}(?:- )?[\p{L}_][\p{L}\d_ .-]{0,24}(?:: | ?= ?)\S+(?: \S+){0,3}$/u;
const TIGHT_SEPARATORS = /\S\t+\S|[^\s,;|][,;|](?=[^\s,;|])/g;
const PERSONAL_OR_NUMERIC = /\w@\w|\d{3}/;
const MAX_ROW_CHARACTERS = 2000;

export interface Excerpt {
  agent?: string;
  user: string;
}

/** What a model may see of a turn and the message before it: prose, with no code, logs or pastes. `share` scales the limits. */
export function buildExcerpt(userText: string, agentText: string | undefined, share = 1): Excerpt {
  const agent = takeEnd(keepProse(agentText ?? ''), Math.ceil(share * AGENT_CHARACTERS));
  const prose = keepProse(userText);
  // Keeps the start and the end, since the request often follows a long background.
  const half = Math.ceil((share * USER_CHARACTERS) / 2);
  const user = prose.length > 2 * half ? `${shorten(prose, half)}\n${takeEnd(prose, half)}` : prose;
  return { agent: agent || undefined, user };
}

function keepProse(message: string): string {
  const text = blankDataRows(message);
  const pieces = findProse(text).map(({ start, end, line, item }, index, spans) => {
    const previous = spans[index - 1];
    if (previous?.line === line) return text.slice(previous.end, end);
    return `\n${item ? (item === '-' ? '- ' : `${item}. `) : ''}${text.slice(start, end)}`;
  });
  return pieces.join('').trim();
}

/** Blanks the rows of a pasted table or form, which have no fence and do not look like code. */
function blankDataRows(text: string): string {
  const lines = text.split('\n');
  const shapes = lines.map((line) => classifyRow(line.slice(0, MAX_ROW_CHARACTERS).trimEnd()));
  const isData = (index: number) =>
    shapes[index] !== undefined && [shapes[index - 1], shapes[index + 1]].includes(shapes[index]);
  return lines.map((line, index) => (isData(index) ? '' : line)).join('\n');
}

/** The kind of row that a line looks like; undefined for a sentence. Two adjacent rows of one kind count as data. */
function classifyRow(line: string): string | undefined {
  const words = line.trim().split(/\s+/).length;
  const separators = line.replace(/^\s*(?:[-*•]|\d+[.)])\t/, '').match(TIGHT_SEPARATORS)?.length ?? 0;
  if (separators > 0 && words <= 6 * separators) return 'cells';
  if (FIELD.test(line) && !/\b(?:always|never|must|should|use|no|not|don't|only)\b/i.test(line)) return 'field';
  const cells = line.split(/[,;|]/).length;
  const isTerse = cells > 2 ? words <= 3 * cells : words <= 4 && line.includes('@');
  return isTerse && PERSONAL_OR_NUMERIC.test(line) ? 'cells' : undefined;
}
