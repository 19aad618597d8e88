// Facts and tensions as the rows that commands print, in a terminal or in the chat.

import { toOneLine } from '../lib/text/controls';
import type { Fact } from './facts';
import { isOverdue, listFactDetails } from './format';
import type { TensionInFull } from './tables/tensions';

/** How each part of a row is highlighted. A terminal passes its colours. */
export type Styles = Record<'bold' | 'dim' | 'cyan' | 'green' | 'yellow' | 'red', (text: string) => string>;

export const PLAIN: Styles = { bold: String, dim: String, cyan: String, green: String, yellow: String, red: String };

export function formatFactRow(fact: Fact, styles = PLAIN): string {
  const labels = [
    ...(fact.status === 'active' || fact.state ? [] : [fact.removed ? 'no longer shared' : fact.status]),
    ...listFactDetails(fact, null),
  ];
  if (isOverdue(fact)) labels.push('overdue');
  if (fact.commitment === 'leaning') labels.push('leaning');
  if (fact.sharedIn && !fact.source.author) labels.push('shared');
  if (fact.state && ['forgotten', 'superseded'].includes(fact.status)) labels.push(fact.status);
  const detail = labels.length > 0 ? styles.dim(` (${labels.join(', ')})`) : '';
  return `${styles.cyan(fact.id)}  ${styles.bold(fact.kind.padEnd(11))}  ${toOneLine(fact.text)}${detail}`;
}

export function formatTensionRows({ id, severity, status, facts }: TensionInFull, styles = PLAIN): string[] {
  const highlight = severity === 'blocking' ? styles.red : styles.yellow;
  return [
    `${styles.cyan(id)}  ${highlight(`${severity} tension`)} ${styles.dim(`(${status})`)}`,
    ...facts.map((fact) => `  ${formatFactRow(fact, styles)}`),
    ...(status === 'active'
      ? [styles.dim(`  These conflict. To keep one, run \`forge tensions resolve ${id} --keep <its id>\`.`)]
      : []),
  ];
}
