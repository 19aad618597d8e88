import { formatFactRow, PLAIN, type Styles } from '../../facts/rows';
import { toOneLine } from '../../lib/text/controls';
import { formatLocalTime } from '../../lib/text/display';
import type { Opened, OpenedTurn } from './show';
import { formatExplanation, quoteLines } from './why';

/** The fact or the facts of the turn, and then the conversation in order, with an arrow at the turn itself. */
export function formatOpened(opened: Opened, styles = PLAIN): string[] {
  const { turn, before, after } = opened;
  const facts =
    opened.type === 'fact'
      ? formatExplanation(opened.explanation, styles)
      : opened.facts.map((fact) => formatFactRow(fact, styles));
  const nextOffset = opened.type === 'turn' ? opened.nextOffset : undefined;
  const blocks = [...before, ...(turn ? [turn] : []), ...after].map((one) => {
    const lines = [
      `${one === turn ? '→' : ' '} ${formatHeading(one, styles)}`,
      ...quoteLines(one.text).map((line) => `  ${line}`),
    ];
    if (one === turn && nextOffset) lines.push(`  \`forge show ${one.id} --offset ${nextOffset}\` shows what follows.`);
    return lines;
  });
  return [facts, ...blocks]
    .filter(({ length }) => length > 0)
    .flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}

function formatHeading(turn: OpenedTurn, styles: Styles): string {
  const { id, speaker, kind, at, branch, scripted, cancelled, outdated, wholeLength } = turn;
  const labels = [
    branch && `on ${toOneLine(branch)}`,
    scripted && "a script's run",
    cancelled && 'cancelled',
    outdated && 'outdated: some of it no longer holds',
    wholeLength && `part of ${wholeLength} characters`,
  ].filter(Boolean);
  const details = `${formatLocalTime(at)}${labels.length > 0 ? ` (${labels.join(', ')})` : ''}`;
  return `${styles.cyan(id)}  ${styles.bold(`${speaker}'s ${kind}`)}  ${styles.dim(details)}`;
}
