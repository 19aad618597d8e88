import { lexer, type Token, type Tokens } from 'marked';
import { toOneLine } from '../../../lib/text/controls';

const PLACEHOLDER = /^[\W_]*(?:none(?: yet)?|n\/?a|nothing|tbd|todo)[\W_]*$|^[\s\p{P}]*$/iu;
// A heading such as "Never share ports" is advice in itself, while "Ports" only labels what follows.
const ADVICE_HEADING = /^(?:\S+\s+){3}|\b(?:never|always|not|avoid|don['’]?ts?)\b/i;
// A paragraph that is all bold counts as a heading below level 6.
const BOLD_LEVEL = 7;

/** A list item or a paragraph, with what belongs to it. */
export interface Item {
  /** The heading of its section, in lower case. */
  section: string;
  /** The item's own text, on one line. */
  lead: string;
  /** The lists, code and tables under it, as they were written. */
  details: string[];
}

/** A subheading starts a section only if `isSection` accepts it; otherwise it is content. Quotations are left out. */
export function parseItems(markdown: string, isSection: (title: string) => boolean = () => true): Item[] {
  const items: Item[] = [];
  let section = { title: '', level: BOLD_LEVEL };
  /** The item that the next block may belong to. One made from a heading takes all blocks up to the next heading. */
  let open: { item: Item; takesAll: boolean } | undefined;
  const add = (lead: string, details: string[], takesAll = false) => {
    open = { item: { section: section.title, lead: toOneLine(lead), details }, takesAll };
    items.push(open.item);
  };
  for (const token of lexer(markdown.replace(/<!--[\s\S]*?-->/g, '').replace(/^([ \t]*)[•–] /gm, '$1- '))) {
    const heading = parseHeading(token);
    if (heading) {
      const title = heading.text.toLowerCase();
      const isInner = heading.level === BOLD_LEVEL || heading.level > section.level;
      open = undefined;
      // A heading that is a whole sentence is advice, even if it contains a section's name.
      if (!isInner || (isSection(title) && !/[.!]$/.test(title))) section = { title, level: heading.level };
      else if (ADVICE_HEADING.test(title)) add(heading.text, [], true);
    } else if (!['paragraph', 'list', 'code', 'table'].includes(token.type)) continue;
    else if (open && belongsTo(open, token)) open.item.details.push(token.raw.trimEnd());
    else if (token.type === 'list') for (const item of (token as Tokens.List).items) add(...splitListItem(item));
    else if (token.type === 'paragraph') add(token.raw, []);
    else add('As follows:', [token.raw.trimEnd()]);
  }
  return items.filter(({ lead, details }) => details.length > 0 || !PLACEHOLDER.test(lead));
}

function parseHeading(token: Token): { text: string; level: number } | undefined {
  if (token.type === 'heading') return { text: token.text, level: token.depth };
  const bold = token.type === 'paragraph' && /^\*\*([^*\n]+?)\*\*:?\s*$/.exec(token.raw)?.[1];
  return bold ? { text: bold, level: BOLD_LEVEL } : undefined;
}

function belongsTo({ item, takesAll }: { item: Item; takesAll: boolean }, { type }: Token): boolean {
  const isIntroduced = item.lead.endsWith(':') && item.details.length === 0;
  return takesAll || type === 'code' || (type !== 'paragraph' && isIntroduced);
}

function splitListItem({ tokens }: Tokens.ListItem): [lead: string, details: string[]] {
  const [first, ...rest] = tokens.filter(({ type }) => type !== 'checkbox' && type !== 'space');
  return [first?.raw.replace(/^\[[ x]\] /i, '') ?? '', rest.map(({ raw }) => raw.trimEnd())];
}

/** Claude Code runs !`command`, and a fence that opens with !, when it loads a skill. This breaks up both forms. */
export function disarmCommands(markdown: string): string {
  return markdown.replace(/!(?=`)/g, '! ').replace(/(```|~~~)[ \t]*!/g, '$1');
}
