import type { Command } from 'commander';
import { type Compaction, listCompactions, type NamedFact } from '../../features/compactions/compactions';
import { formatCount, formatLocalTime, shorten, toOneLine } from '../../lib/text/display';
import { atOneMoment } from '../../workspace/open';
import { inProject, limitOption, subcommand } from './options';
import { colours, type JsonOption, orElse, report } from './output';

export function addCompactionsCommand(program: Command): void {
  subcommand(program, 'compactions', 'show what each summary kept and dropped, and what Forge restored')
    .addOption(limitOption(undefined, Number.MAX_SAFE_INTEGER))
    .action((options: JsonOption & { limit?: number }) =>
      inProject((project) => {
        const found = atOneMoment(project, () => listCompactions(project)).slice(-(options.limit ?? 0));
        report(options, found, () => orElse(found.flatMap(compactionLines).slice(1), 'No compaction yet.'));
      }),
    );
}

function compactionLines({ sessionId, at, live, summarised, kept, dropped, restored }: Compaction): string[] {
  const restoredIds = new Set(restored.map(({ id }) => id));
  const row = (label: string, { id, text }: NamedFact) =>
    `  ${label}  ${colours.cyan(id)}  ${shorten(toOneLine(text), 110)}`;
  const droppedRow = (fact: NamedFact) =>
    row(restoredIds.has(fact.id) ? colours.yellow('dropped, restored') : colours.red('dropped'.padEnd(17)), fact);
  const stated = kept.length + dropped.length;
  const verdict = `The summary kept ${kept.length} of ${formatCount(stated, 'fact')} and dropped ${dropped.length}.`;
  const summary = !summarised
    ? 'Its summary has not been seen.'
    : stated > 0
      ? verdict
      : 'No fact had been stated in the session.';
  const mended = dropped.filter(({ id }) => restoredIds.has(id)).length;
  const answer = live
    ? `Forge restored ${formatCount(restored.length, 'fact')}${dropped.length > 0 ? `, ${mended} of the dropped among them` : ''}.`
    : 'No brief is on record.';
  return [
    '',
    `${colours.bold(formatLocalTime(at))}  ${colours.dim(`session ${toOneLine(sessionId).slice(0, 8)}`)}  ${summary} ${answer}`,
    ...dropped.map(droppedRow),
    ...kept.map((fact) => row(colours.green('kept'.padEnd(17)), fact)),
  ];
}
