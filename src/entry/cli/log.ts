import { type LogEntry, readLog } from '../../features/browse/read';
import { describeNoteTaking } from '../../features/review/status';
import { toOneLine } from '../../lib/text/controls';
import { formatLocalTime, shorten } from '../../lib/text/display';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { createLimitOption } from '../terminal/options';
import { type CommonOptions, colours, printResult, withEmptyMessage } from '../terminal/output';

export function addLogCommand(program: ForgeCommand): void {
  addCommand(program, 'log', 'show the latest turns, notes and changes')
    .description(
      'The last line counts the notes that were kept and refused, and the prompts on which the agent was asked for one.',
    )
    .addOption(createLimitOption(50))
    .actionInProject((project, options: CommonOptions & { limit: number }) => {
      const entries = readLog(project, options.limit);
      printResult(options, entries, () => [
        ...withEmptyMessage(entries.map(formatLogEntry), 'Nothing has been captured yet.'),
        colours.dim(`Notes: ${describeNoteTaking(project)}.`),
      ]);
    });
}

function formatLogEntry(entry: LogEntry): string {
  if (entry.type === 'note') {
    const outcome = entry.id
      ? `${colours.green('noted'.padEnd(10))}  ${colours.cyan(entry.id)}`
      : colours.red('refused'.padEnd(10));
    const reason = entry.refusal
      ? colours.dim(` (${entry.id ? `does not replace ${entry.replaces}: ` : ''}${toOneLine(entry.refusal)})`)
      : '';
    return `${colours.dim(formatLocalTime(entry.at))}  ${outcome}  ${shorten(toOneLine(entry.text), 160)}${reason}`;
  }
  const excerpt = shorten(toOneLine(entry.text ?? ''), 160);
  const label = entry.type === 'turn' ? colours.bold(entry.kind.padEnd(10)) : colours.green(entry.type.padEnd(10));
  const id = entry.text ? `${colours.cyan(entry.id)}  ` : '';
  return `${colours.dim(formatLocalTime(entry.at))}  ${label}  ${id}${excerpt}`.trimEnd();
}
