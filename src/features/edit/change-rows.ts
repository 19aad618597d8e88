import { formatFactRow, formatTensionRows, PLAIN } from '../../facts/rows';
import type { Change } from './change';

/** What a command did, with a line for each fact that it touched. Empty if it did nothing. */
export function formatChangeRows({ facts, tensions, toApprove }: Change, styles = PLAIN): string[] {
  return [
    ...facts.map(({ event, fact }) => `${styles.green(event.padEnd(10))}  ${formatFactRow(fact, styles)}`),
    ...tensions.flatMap((tension) => formatTensionRows(tension, styles)),
    ...toApprove.map(({ id }) => `That sounds final. To mark it as decided, run \`forge approve ${id}\`.`),
  ];
}
