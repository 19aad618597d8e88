import { oneLine } from '../text/display';

const BULLET = /^\s*(?:[-*+•–]|\d+[.)])\s+(?:\[[ x]\]\s+)?/;
const HEADING = /^\s*(?:(#{1,6})\s*(.+?)[\s#]*|\*\*([^*]+?):?\*\*:?\s*)$/;
const PLACEHOLDER = /^[\W_]*(?:none(?: yet)?|n\/?a|nothing|tbd|todo)[\W_]*$|^[\s\p{P}]*$/iu;
const INLINE_CODE_CHARACTERS = 200;

export interface Item {
  /** The headings that it stands under, outermost first, in lower case. */
  headings: string[];
  text: string;
}

/** The list items and paragraphs of a document, each as one line. Comments and quotations are left out. */
export function itemsOf(markdown: string): Item[] {
  const prose = markdown
    .replace(/\r\n?/g, '\n')
    .replace(/<!--[\s\S]*?-->/g, '')
    .replace(/\s*^[ \t]*(```|~~~).*\n([\s\S]*?)^[ \t]*\1.*$/gm, (_, _fence, code: string) =>
      code.length <= INLINE_CODE_CHARACTERS ? ` \`${code.trim().replace(/\n\s*/g, '; ')}\`` : '',
    );
  const items: Item[] = [];
  let path: { level: number; title: string }[] = [];
  let open: Item | undefined;
  for (const line of prose.split('\n')) {
    const [, hashes, title, bold] = HEADING.exec(line) ?? [];
    const level = hashes?.length ?? 7;
    if (title ?? bold) path = [...path.filter((outer) => outer.level < level), { level, title: title ?? bold ?? '' }];
    if (title ?? bold ?? /^\s*(?:>|\||$)/.test(line)) open = undefined;
    else if (open && !BULLET.test(line)) open.text += ` ${line}`;
    else {
      open = { headings: path.map((heading) => heading.title.toLowerCase()), text: line.replace(BULLET, '') };
      items.push(open);
    }
  }
  return items.map((item) => ({ ...item, text: oneLine(item.text) })).filter(({ text }) => !PLACEHOLDER.test(text));
}

/** Claude Code runs !`command`, and a fence that opens with !, when it loads a skill. A lesson's words must stay words. */
export function inert(markdown: string): string {
  return markdown.replace(/!(?=`)/g, '! ').replace(/(```|~~~)[ \t]*!/g, '$1');
}

export function listed(words: string[]): string {
  return new Intl.ListFormat('en', { type: 'disjunction' }).format(words);
}
