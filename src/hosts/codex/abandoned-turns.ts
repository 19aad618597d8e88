// Finds the turns that the user has taken back by going to an earlier point of a thread.
import type { Abandoned } from '../../facts/turns/authorship';
import { readNewLines } from '../../lib/files/json-lines';
import { parseObject } from '../../lib/text/json';
import { readRow } from './rows';
import { listEarlierFiles } from './session-files';

export interface PastTurn {
  key: string;
  wasAnswered: boolean;
}

export function asAbandoned(turns: PastTurn[]): Abandoned {
  return { rowIds: turns.map(({ key }) => key), wasAnswered: turns.some(({ wasAnswered }) => wasAnswered) };
}

/** A paginated thread goes on in a new file, whose first row takes the ordinal of the first row that was dropped. */
export function findRevertedTurns(path: string, firstOrdinal: number): PastTurn[] {
  const turns: PastTurn[] = [];
  for (const file of listEarlierFiles(path)) {
    for (const { text } of readNewLines(file, 0)) {
      const fields = parseObject(text ?? '');
      if (typeof fields?.ordinal !== 'number' || fields.ordinal < firstOrdinal) continue;
      const [row, last] = [readRow(fields), turns.at(-1)];
      if (row.is === 'turn-start' && row.turnId) turns.push({ key: row.turnId, wasAnswered: false });
      else if (last && (row.is === 'message' || row.is === 'call')) last.wasAnswered = true;
    }
  }
  return turns;
}
