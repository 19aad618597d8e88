import type { Fact } from '../../facts/facts';
import { formatFactRow, PLAIN } from '../../facts/rows';
import type { ShownTurn } from '../../facts/shown-turn';
import type { Closeness } from '../../facts/tables/matches';
import { toOneLine } from '../../lib/text/controls';
import { formatDay, formatLocalTime } from '../../lib/text/display';

export type Hit = (
  | ({ type: 'fact' } & Fact)
  /** `outdated`: something that was said in the turn no longer holds. */
  | (ShownTurn & { outdated: boolean })
) & { snippet: string; at: string; project: string; match: Closeness };

export function formatHitRow(hit: Hit, styles = PLAIN): string {
  const origin = styles.dim(`${formatDay(formatLocalTime(hit.at))}  ${toOneLine(hit.project)}`);
  if (hit.type === 'fact') return `${origin}  ${formatFactRow({ ...hit, text: hit.snippet }, styles)}`;
  const label = hit.outdated ? styles.dim(' (outdated)') : '';
  return `${origin}  ${styles.cyan(hit.id)}  ${styles.bold(hit.kind.padEnd(8))}  ${hit.snippet}${label}`;
}
