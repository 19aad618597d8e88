const FIELD = /^\s{0,12}(?:- )?[\p{L}_][\p{L}\d_ .-]{0,24}(?:: | ?= ?)\S+(?: \S+){0,3}$/u;
const TIGHT_SEPARATORS = /\S\t+\S|[^\s,;|][,;|](?=[^\s,;|])/g;
const PERSONAL_OR_NUMERIC = /\w@\w|\d{3}/;
const MAX_ROW_CHARACTERS = 2000;

/** Blanks the lines of a pasted table, list of records or form. They have no fence, and no look of code. */
export function blankDataRows(text: string): string {
  const lines = text.split('\n');
  const shapes = lines.map((line) => findShape(line.slice(0, MAX_ROW_CHARACTERS).trimEnd()));
  const isData = (index: number) =>
    shapes[index] !== undefined && [shapes[index - 1], shapes[index + 1]].includes(shapes[index]);
  return lines.map((line, index) => (isData(index) ? '' : line)).join('\n');
}

/** What a line has in common with the next if both are rows. Undefined for a sentence. */
function findShape(line: string): string | undefined {
  const words = line.trim().split(/\s+/).length;
  const separators = line.replace(/^\s*(?:[-*•]|\d+[.)])\t/, '').match(TIGHT_SEPARATORS)?.length ?? 0;
  if (separators > 0 && words <= 6 * separators) return 'cells';
  if (FIELD.test(line) && !/\b(?:always|never|must|should|use|no|not|don't|only)\b/i.test(line)) return 'field';
  const cells = line.split(/[,;|]/).length;
  const isTerse = cells > 2 ? words <= 3 * cells : words <= 4 && line.includes('@');
  return isTerse && PERSONAL_OR_NUMERIC.test(line) ? 'cells' : undefined;
}
