// Splits an instruction file into paragraphs and list items, each with the headings and lead-ins that it stands under.
import { LIST_MARKER, readProseLines } from '../../lib/text/markdown-prose';

// A longer paragraph is pasted data, and not an instruction.
const MAX_PASSAGE_CHARACTERS = 3000;
const LEAD_IN = /:$|\b(?:these|following|below|this section)\b/i;

export interface Passage {
  /** Its lines, without list markers and emphasis. */
  lines: string[];
  /** The number of its first line, from 1. */
  line: number;
  /** The file's first heading, which usually names the project. */
  title: string;
  /** The other headings, the lead-in and the list items that it stands under, outermost first. */
  above: string[];
}

interface Parent {
  text: string;
  /** A heading's level, or an item's indentation. */
  depth: number;
}

export function listPassages(text: string): Passage[] {
  const passages: Passage[] = [];
  let title: string | undefined;
  let headings: Parent[] = [];
  let items: Parent[] = [];
  let leadIn: string[] = [];
  let headingLine = 0;
  let open: Passage | undefined;
  const lines = readProseLines(text);
  for (const [index, line] of lines.entries()) {
    const heading = readHeading(line, lines[index + 1]);
    const marker = LIST_MARKER.exec(line)?.[0];
    const content = removeMarkup(line.slice(marker?.length));
    if (heading) {
      const isTitle = heading.depth === 1 && title === undefined && headings.length === 0;
      if (isTitle) title = heading.text;
      else headings = [...headings.filter(({ depth }) => depth < heading.depth), heading];
      [items, leadIn, open, headingLine] = [[], [], undefined, index + 1];
    } else if (!/[^\s=|:_-]/.test(content) || content.startsWith('|')) open = undefined;
    else if (open && !marker) open.lines.push(content);
    else {
      const indent = line.search(/\S/);
      const previous = passages.at(-1);
      const lastLine = previous && items.length === 0 && previous.line > headingLine ? previous.lines.at(-1) : '';
      if (lastLine && LEAD_IN.test(lastLine)) leadIn = [lastLine];
      else if (!marker && indent === 0) leadIn = [];
      items = items.filter(({ depth }) => depth < indent);
      const above = [...headings.map(({ text }) => text), ...leadIn, ...items.map(({ text }) => text)];
      open = { lines: [content], line: index + 1, title: title ?? '', above };
      passages.push(open);
      if (marker) items.push({ text: content, depth: indent });
    }
  }
  return passages.filter((passage) => passage.lines.join(' ').length <= MAX_PASSAGE_CHARACTERS);
}

/** A line that is all bold and is no sentence serves as a heading too, and so does an XML tag. */
function readHeading(line: string, next = ''): Parent | undefined {
  const hashes = /^ {0,3}(#{1,6})\s/.exec(line)?.[1];
  if (hashes) return { text: removeMarkup(line.replace(/^[\s#]+/, '')), depth: hashes.length };
  if (/^\w/.test(line) && /^(?:={3,}|-{3,})\s*$/.test(next))
    return { text: removeMarkup(line), depth: next.startsWith('=') ? 1 : 2 };
  const tag = /^<(\/?)([\w-]{1,40})>\s*$/.exec(line);
  if (tag) return { text: tag[1] ? '' : (tag[2] ?? '').replace(/[_-]/g, ' '), depth: 7 };
  const isLabel = /^\*\*(?!(?:always|never|use|no|do not|don't) \w)[^*.!]{1,50}\*\*:?\s*$/i.test(line);
  return isLabel ? { text: removeMarkup(line), depth: 8 } : undefined;
}

/** Code spans stay as they are, since an asterisk in one is part of a glob. */
function removeMarkup(line: string): string {
  if (line.length > MAX_PASSAGE_CHARACTERS) return line;
  return line
    .replace(/^[\s>]+/, '')
    .replace(/(`[^`]*`)|(?<![\w/*])(\*{1,3}|_{1,2})(?=[^\s*/.])(.{1,300}?)\2(?![\w/*])/g, '$1$3')
    .replace(/\[([^[\]]{1,200})\]\([^()\s]{1,300}\)/g, '$1')
    .trim();
}
