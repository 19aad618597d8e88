// Finds the text that the user marked with <private>.
import { readLineBefore, type Span } from './span';

export const PRIVATE_TAG = /<([/\\] ?)?private\s{0,4}>/gi;

// "The log shows <private> on iOS" uses the tag as a noun.
const BEFORE_A_NOUN =
  /\b(?:the|an?|as|of|by|with|use|uses|about|see|shows?|showing|prints?|logs?|says?|displays?|get|gets|got|becomes?)\s$/i;
const AFTER_A_NOUN =
  /^(?:$|[.,;:!?)\]](?:\s|$)|\s(?:tags?|markers?|spans?|blocks?|placeholders?|is|means?|appears?|shows?|and|or|in|on|for|when|instead|everywhere|at|to|but|because|from|if)\b)/i;

/** The spans to remove, tags included. */
export function findPrivateSpans(text: string): Span[] {
  const spans: Span[] = [];
  const open: Span[] = [];
  for (const { 0: written, 1: slash, index } of text.matchAll(PRIVATE_TAG)) {
    const tag = { start: index, end: index + written.length };
    const opening = open.at(-1);
    if (!slash) open.push(tag);
    else if (opening && isQuoted(text, tag) && isQuoted(text, opening)) open.pop();
    else if (opening && !isQuoted(text, tag)) {
      // A tag that is quoted inside a span is part of what is hidden.
      while (open.length > 1 && isQuoted(text, open.at(-1) ?? tag)) open.pop();
      spans.push({ start: (open.pop() ?? tag).start, end: tag.end });
    }
  }
  let hiddenUpTo = 0;
  for (const tag of open) {
    if (tag.start < hiddenUpTo || isMention(text, tag)) continue;
    hiddenUpTo = findUnclosedEnd(text, tag);
    spans.push({ start: tag.start, end: hiddenUpTo });
  }
  return spans;
}

function isQuoted(text: string, { start, end }: Span): boolean {
  return /^["'`“‘]["'`”’]$/.test(text.charAt(start - 1) + text.charAt(end));
}

function isMention(text: string, tag: Span): boolean {
  const before = readLineBefore(text, tag.start, 200);
  const after = text.slice(tag.end, tag.end + 200);
  const isInCode = before.split('`').length % 2 === 0 && /^[^\n`]*`/.test(after);
  if (isQuoted(text, tag) || (isInCode && !/^\w/.test(after)) || AFTER_A_NOUN.test(after)) return true;
  // At the end of a line of pasted log, it stands for a value that the logger left out.
  if (/^\r?\n/.test(after)) return before.trim() !== '' && !/[:.] ?$/.test(before);
  return after.startsWith(' ') && !/^ \S*\d/.test(after) && BEFORE_A_NOUN.test(before);
}

/** A tag that ends its line opens a block, which hides all that follows. Any other hides the rest of its paragraph. */
function findUnclosedEnd(text: string, { end }: Span): number {
  if (/^[ \t]{0,8}\r?\n/.test(text.slice(end, end + 10))) return text.length;
  const blankLine = /\r?\n[ \t\r]{0,32}\n/g;
  blankLine.lastIndex = end;
  return blankLine.exec(text)?.index ?? text.length;
}
