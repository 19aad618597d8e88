import { describeEventType, type MemoryEvent, quoteOf } from '../../facts/events';
import { type Provenance, readProvenance } from '../../features/browse/read';
import { toOneLine } from '../../lib/text/controls';
import { formatDay, formatLocalTime, shorten } from '../../lib/text/display';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { type CommonOptions, colours, formatFact, printResult } from '../terminal/output';

export function addWhyCommand(program: ForgeCommand): void {
  addCommand(program, 'why <id>', "show a fact's quote, time, session and history").actionInProject(
    (project, id: string, options: CommonOptions) => {
      const found = readProvenance(project, id);
      const supersedes = found.replaces.map((old) => old.id);
      printResult(options, { ...found.fact, supersedes, history: found.history }, () => formatProvenance(found));
    },
  );
}

function formatProvenance({ fact, history, replaces, replacedBy }: Provenance): string[] {
  const { speaker, at, sessionId, author } = fact.source;
  const where = sessionId ? `in session ${toOneLine(sessionId)}` : 'in a terminal or through MCP';
  const by = author ? `${toOneLine(author)}, ${formatDay(at)}` : `the ${speaker}, ${formatLocalTime(at)}, ${where}`;
  const lines = [formatFact(fact)];
  const addField = (name: string, value: string) => lines.push(`  ${colours.dim(name.padEnd(14))}${value}`);
  addField('Quote', `"${toOneLine(fact.quote)}"`);
  addField('Said', `by ${by}`);
  if (fact.sharedIn) addField(fact.removed ? 'Was shared in' : 'Shared in', toOneLine(fact.sharedIn));
  for (const old of replaces) addField(old.status === 'resolved' ? 'Settles' : 'Supersedes', formatFact(old));
  if (replacedBy) addField(fact.status === 'resolved' ? 'Settled by' : 'Superseded by', formatFact(replacedBy));
  for (const [index, event] of history.entries())
    addField(index === 0 ? 'History' : '', `${formatLocalTime(event.at)}  ${describeEvent(event)}`);
  return lines;
}

function describeEvent(event: MemoryEvent): string {
  const words = event.type === 'edited' || event.type === 'reworded' ? event.amendment.text : quoteOf(event);
  const what = describeEventType(event) + (event.model ? ` (${toOneLine(event.model)})` : '');
  return `${what}${'by' in event && event.by ? ` by ${event.by}` : ''}${words ? `: "${shorten(toOneLine(words), 160)}"` : ''}`;
}
