import type { Command } from 'commander';
import { describeEventType, type MemoryEvent, quoteOf } from '../../facts/events';
import { type Provenance, readProvenance } from '../../features/browse/read';
import { formatDay, formatLocalTime, shorten, toOneLine } from '../../lib/text/display';
import { addCommand, inProject } from './options';
import { colours, formatFact, type JsonOption, printResult } from './output';

export function addWhyCommand(program: Command): void {
  addCommand(program, 'why <id>', "show a fact's quote, time, session and history").action(
    (id: string, options: JsonOption) =>
      inProject((project) => {
        const found = readProvenance(project, id);
        const { fact, history, replaces } = found;
        printResult(options, { ...fact, supersedes: replaces.map((old) => old.id), history }, () =>
          formatProvenance(found),
        );
      }),
  );
}

function formatProvenance({ fact, history, replaces, replacedBy }: Provenance): string[] {
  const { speaker, at, sessionId, author } = fact.source;
  const where = sessionId ? `in session ${toOneLine(sessionId)}` : 'in a terminal or through MCP';
  const formatField = (name: string, value: string) => `  ${colours.dim(name.padEnd(14))}${value}`;
  return [
    formatFact(fact),
    formatField('Quote', `"${toOneLine(fact.quote)}"`),
    formatField(
      'Said',
      author ? `by ${toOneLine(author)}, ${formatDay(at)}` : `by the ${speaker}, ${formatLocalTime(at)}, ${where}`,
    ),
    ...(fact.sharedIn ? [formatField(fact.removed ? 'Was shared in' : 'Shared in', toOneLine(fact.sharedIn))] : []),
    ...replaces.map((old) => formatField(old.status === 'resolved' ? 'Settles' : 'Supersedes', formatFact(old))),
    ...(replacedBy
      ? [formatField(fact.status === 'resolved' ? 'Settled by' : 'Superseded by', formatFact(replacedBy))]
      : []),
    ...history.map((event, index) =>
      formatField(index === 0 ? 'History' : '', `${formatLocalTime(event.at)}  ${describeEvent(event)}`),
    ),
  ];
}

function describeEvent(event: MemoryEvent): string {
  const words = event.type === 'edited' || event.type === 'reworded' ? event.amendment.text : quoteOf(event);
  const what = describeEventType(event) + (event.model ? ` (${toOneLine(event.model)})` : '');
  return `${what}${'by' in event && event.by ? ` by ${event.by}` : ''}${words ? `: "${shorten(toOneLine(words), 160)}"` : ''}`;
}
