// Tells the agent's own lines from somebody else's text in its Markdown. A hook has no time to load a full parser.

const LIST_MARKERS = /^ *(?:(?:[-*+•]|\d+[.)]) +)*/;
const FENCE_OPENING = /^(?:`{3,}(?!.*`)|~{3,})/;
const QUOTING_TAG = /<(\/?)(?:blockquote|pre)\b/gi;
const CODE_INDENT = 4;

/** The lines outside code blocks and HTML quotations. Those that start with ">" are among them. */
export function listOwnLines(message: string): string[] {
  let fence: { marks: string; indent: number } | undefined;
  let openTags = 0;
  /** Where the text of the latest list item starts. Code inside the item is indented from there. */
  let listIndent = 0;
  let isInParagraph = false;
  return message.split(/\r\n?|\n/).filter((written) => {
    const line = written.replace(/^\t+/, (tabs) => ' '.repeat(tabs.length * CODE_INDENT));
    const indent = line.search(/\S/);
    const continuesParagraph = isInParagraph;
    isInParagraph = false;
    if (indent < 0) return false;
    if (fence) {
      const isClosing = line.startsWith(fence.marks, indent) && /^(?:`+|~+)$/.test(line.trim());
      if (isClosing && indent < fence.indent + CODE_INDENT) fence = undefined;
      return false;
    }
    const textStart = LIST_MARKERS.exec(line)?.[0].length ?? 0;
    const text = line.slice(textStart);
    if (openTags > 0 || /^<(?:blockquote|pre)\b/i.test(text)) {
      for (const [, slash] of text.matchAll(QUOTING_TAG)) openTags = Math.max(0, openTags + (slash ? -1 : 1));
      return false;
    }
    if (indent >= listIndent + CODE_INDENT && !continuesParagraph) return false;
    listIndent = textStart > indent ? textStart : Math.min(listIndent, indent);
    const marks = FENCE_OPENING.exec(text)?.[0];
    if (marks) fence = { marks, indent: textStart - listIndent < CODE_INDENT ? listIndent : textStart };
    isInParagraph = !marks && !text.startsWith('#');
    return !marks;
  });
}
