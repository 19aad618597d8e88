import { type Command, Option } from 'commander';
import { describeEventType, type MemoryEvent, quoteOf } from '../../facts/events';
import { KINDS, type Kind } from '../../facts/facts';
import { type LogEntry, type Provenance, readFacts, readLog, readProvenance } from '../../features/browse/read';
import { LIMITS, type Occasion } from '../../features/recall/brief/brief';
import { briefLimitOf, previewBrief } from '../../features/recall/recall';
import { describeNoteTaking } from '../../features/review/status';
import { formatDay, formatLocalTime, shorten, toOneLine } from '../../lib/text/display';
import { atOneMoment } from '../../workspace/open';
import { addCompactionsCommand } from './compactions';
import { inProject, kindOption, limitOption, subcommand } from './options';
import { colours, factRow, type JsonOption, orElse, print, report } from './output';
import { addSearchCommand } from './search';

export function addReadingCommands(program: Command): void {
  subcommand(program, 'brief', 'show the brief exactly as the model gets it')
    .addOption(new Option('--for <occasion>', 'which brief').choices(Object.keys(LIMITS)).default('start'))
    .action((options: JsonOption & { for: Occasion }) =>
      inProject((project) => {
        const brief = atOneMoment(project, () => previewBrief(project, options.for));
        const styled = () => brief.text.split('\n').map((line) => (line.startsWith('#') ? colours.bold(line) : line));
        if (options.json || brief.text)
          report(options, { ...brief, limit: briefLimitOf(project, options.for) }, styled);
        else if (process.stdout.isTTY)
          print(colours.dim('Nothing yet. Talk to Claude Code here, or try `forge remember`.'));
      }),
    );

  subcommand(program, 'list', 'list the active facts')
    .addOption(kindOption('only this kind'))
    .option('--all', 'also superseded, resolved and forgotten facts')
    .action((options: JsonOption & { kind?: Kind; all?: boolean }) =>
      inProject((project) => {
        const found = readFacts(project, options);
        const byKind = () => found.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
        report(options, found, () => orElse(byKind().map(factRow), 'No facts yet.'));
      }),
    );

  subcommand(program, 'why <id>', "show a fact's quote, time, session and history").action(
    (id: string, options: JsonOption) =>
      inProject((project) => {
        const found = readProvenance(project, id);
        const { fact, history, replaces } = found;
        report(options, { ...fact, supersedes: replaces.map((old) => old.id), history }, () => whyLines(found));
      }),
  );

  addSearchCommand(program);
  addCompactionsCommand(program);

  subcommand(program, 'log', 'show the latest turns and changes')
    .addOption(limitOption(50, Number.MAX_SAFE_INTEGER))
    .action((options: JsonOption & { limit: number }) =>
      inProject((project) => {
        const entries = readLog(project, options.limit);
        report(options, entries, () => [
          ...orElse(entries.map(logRow), 'Nothing has been captured yet.'),
          colours.dim(`Notes: ${describeNoteTaking(project)}.`),
        ]);
      }),
    );
}

function logRow(entry: LogEntry): string {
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

function whyLines({ fact, history, replaces, replacedBy }: Provenance): string[] {
  const { speaker, at, sessionId, author } = fact.source;
  const where = sessionId ? `in session ${toOneLine(sessionId)}` : 'in a terminal or through MCP';
  const field = (name: string, value: string) => `  ${colours.dim(name.padEnd(14))}${value}`;
  return [
    factRow(fact),
    field('Quote', `"${toOneLine(fact.quote)}"`),
    field(
      'Said',
      author ? `by ${toOneLine(author)}, ${formatDay(at)}` : `by the ${speaker}, ${formatLocalTime(at)}, ${where}`,
    ),
    ...(fact.sharedIn ? [field(fact.removed ? 'Was shared in' : 'Shared in', toOneLine(fact.sharedIn))] : []),
    ...replaces.map((old) => field(old.status === 'resolved' ? 'Settles' : 'Supersedes', factRow(old))),
    ...(replacedBy ? [field(fact.status === 'resolved' ? 'Settled by' : 'Superseded by', factRow(replacedBy))] : []),
    ...history.map((event, index) =>
      field(index === 0 ? 'History' : '', `${formatLocalTime(event.at)}  ${described(event)}`),
    ),
  ];
}

function described(event: MemoryEvent): string {
  const words = event.type === 'edited' || event.type === 'reworded' ? event.amendment.text : quoteOf(event);
  const what = describeEventType(event) + (event.model ? ` (${toOneLine(event.model)})` : '');
  return `${what}${'by' in event && event.by ? ` by ${event.by}` : ''}${words ? `: "${shorten(toOneLine(words), 160)}"` : ''}`;
}
