// Values in a column whose heading names a secret: Markdown, CSV, aligned text, or an INSERT statement.
import type { SecretName } from './names';
import { SHAPE } from './shape';
import type { Span } from './span';
import { readValue } from './value';

const CELL = /(?:[^\s|,;]| (?=[^\s|,;]))+/g;
const MAX_HEADING_CHARACTERS = 24;
const INSERT = /\(([\w\s,"`]{1,400})\)\s{0,8}values\s{0,8}\(([^\n]{1,1000})/gi;

export function findColumnValues(text: string, names: SecretName[]): Span[] {
  const kinds = new Map(names.filter(({ kind }) => kind !== 'hint').map(({ end, kind }) => [end, kind]));
  if (kinds.size === 0) return [];
  const listSecretColumns = (cells: Span[]) =>
    cells.flatMap(({ start, end }, column) => (kinds.has(end) && end - start <= MAX_HEADING_CHARACTERS ? column : []));
  const readCells = (cells: Span[], columns: number[]) =>
    columns.flatMap((column) => {
      const cell = cells[column];
      const value = cell && readValue(text.slice(0, cell.end), cell.start);
      return value && value.shape >= SHAPE.unusual && (value.isQuoted || value.end >= cell.end - 1) ? value : [];
    });

  const found: Span[] = [];
  let heading = { width: 0, columns: [] as number[] };
  for (const { 0: line, index } of text.matchAll(/^.*$/gm)) {
    const cells = splitCells(line, index);
    if (cells.length === heading.width && heading.columns.length > 0)
      for (const value of readCells(cells, heading.columns)) found.push(value);
    else if (/\w|^$/.test(line))
      heading = { width: cells.length, columns: cells.length > 1 ? listSecretColumns(cells) : [] };
  }
  const inserted = [...text.matchAll(INSERT)].flatMap(({ 0: whole, 1: headings = '', 2: row = '', index }) =>
    readCells(splitCells(row, index + whole.length - row.length), listSecretColumns(splitCells(headings, index + 1))),
  );
  return [...found, ...inserted];
}

function splitCells(line: string, offset: number): Span[] {
  return [...line.matchAll(CELL)].map(({ 0: cell, index }) => ({
    start: offset + index + cell.length - cell.trimStart().length,
    end: offset + index + cell.length,
  }));
}
