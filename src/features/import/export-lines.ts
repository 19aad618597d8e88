import { parseObject } from '../../lib/text/json';
import { type ExportLine, parseExportLine } from './export-schema';
import { readWholeLines } from './lines';
import type { ExportFile } from './sources';
import type { Tally } from './tally';

/** An export file's valid lines. The others are counted. */
export function* readExportLines(file: ExportFile, tally: Tally): Generator<ExportLine> {
  for (const { text, number } of readWholeLines(file, tally)) {
    const value = parseObject(text);
    const line = value && parseExportLine(value);
    if (line) yield line;
    else tally.skipDamaged(value ? 'invalid' : 'unreadable', file.path, number);
  }
}
