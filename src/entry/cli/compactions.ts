import { type Compaction, listCompactions, type NamedFact } from '../../features/compactions/compactions';
import { toOneLine } from '../../lib/text/controls';
import { formatCount, formatLocalTime, shorten } from '../../lib/text/display';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { createLimitOption } from '../terminal/options';
import { type CommonOptions, colours, printResult, withEmptyMessage } from '../terminal/output';

export function addCompactionsCommand(program: ForgeCommand): void {
  addCommand(program, 'compactions', 'show what each compaction dropped, and what Forge gave back')
    .addOption(createLimitOption(undefined))
    .actionInProject((project, options: CommonOptions & { limit?: number }) => {
      const found = project.db.read(() => listCompactions(project)).slice(-(options.limit ?? 0));
      printResult(options, found, () =>
        withEmptyMessage(found.flatMap(formatCompaction).slice(1), 'No compaction yet.'),
      );
    });
}

function formatCompaction({ sessionId, at, live, summarised, kept, dropped, restored }: Compaction): string[] {
  const restoredIds = new Set(restored.map(({ id }) => id));
  const formatRow = (label: string, { id, text }: NamedFact) =>
    `  ${label}  ${colours.cyan(id)}  ${shorten(toOneLine(text), 110)}`;
  const formatDropped = (fact: NamedFact) =>
    formatRow(restoredIds.has(fact.id) ? colours.yellow('dropped, restored') : colours.red('dropped'.padEnd(17)), fact);
  const stated = kept.length + dropped.length;
  const verdict = `The summary kept ${kept.length} of ${formatCount(stated, 'fact')} and dropped ${dropped.length}.`;
  const summary = !summarised
    ? 'Its summary has not been seen.'
    : stated > 0
      ? verdict
      : 'No fact had been stated in the session.';
  const droppedAndRestored = dropped.filter(({ id }) => restoredIds.has(id)).length;
  const restoration = live
    ? `Forge restored ${formatCount(restored.length, 'fact')}${dropped.length > 0 ? `, ${droppedAndRestored} of the dropped among them` : ''}.`
    : 'No brief is on record.';
  return [
    '',
    `${colours.bold(formatLocalTime(at))}  ${colours.dim(`session ${toOneLine(sessionId).slice(0, 8)}`)}  ${summary} ${restoration}`,
    ...dropped.map(formatDropped),
    ...kept.map((fact) => formatRow(colours.green('kept'.padEnd(17)), fact)),
  ];
}
