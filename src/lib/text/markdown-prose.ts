export const LIST_MARKER = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+/;

const FENCE = /^[\s>]*(?:(?:[-*+]|\d{1,3}[.)])\s+)?(`{3,}(?!.*`)|~{3,})/;

/**
 * The lines of a Markdown text, in which front matter, code blocks and HTML comments are blank, so that each keeps its
 * number. It does not use a Markdown parser, which a hook would take too long to load.
 */
export function readProseLines(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  const bodyStart = countFrontMatterLines(lines);
  let fence = '';
  let [inComment, inList, afterProse] = [false, false, false];
  return lines.map((line, index) => {
    if (index < bodyStart) return '';
    if (fence) {
      const bare = line.replace(/^[\s>]+/, '').trimEnd();
      if (bare.startsWith(fence) && /^(?:`+|~+)$/.test(bare)) fence = '';
      return '';
    }
    const isIndentedCode = !inComment && !inList && !afterProse && /^(?: {4}|\t)/.test(line);
    if (!inComment && !isIndentedCode) fence = FENCE.exec(line)?.[1] ?? '';
    afterProse = false;
    if (fence || isIndentedCode) return '';
    let prose: string;
    [prose, inComment] = removeComments(line, inComment);
    if (/^\S/.test(prose) || LIST_MARKER.test(prose)) inList = LIST_MARKER.test(prose);
    afterProse = prose.trim() !== '' && !prose.startsWith('#');
    return prose;
  });
}

/** With the two `---` lines. 0 if there is no front matter. */
export function countFrontMatterLines(lines: string[]): number {
  if (lines[0]?.trim() !== '---') return 0;
  return lines.findIndex((line, index) => index > 0 && line.trim() === '---') + 1;
}

/** Returns the rest of the line, and whether it ends inside a comment. */
function removeComments(line: string, startsInComment: boolean): [string, boolean] {
  if (!startsInComment && !line.includes('<!--')) return [line, false];
  let inComment = startsInComment;
  const kept = line.split(/(`<!--[^`]{0,80}`|<!--|-->)/).filter((piece) => {
    const wasInComment = inComment;
    inComment = piece === '<!--' || (inComment && piece !== '-->');
    return !inComment && !wasInComment;
  });
  return [kept.join(''), inComment];
}
