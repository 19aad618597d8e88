import { createColors } from 'picocolors';
import type { Fact } from '../../facts/facts';
import { listFactDetails } from '../../facts/format';
import type { Change } from '../../features/edit/change';
import { toOneLine, toTerminalSafeJson } from '../../lib/text/controls';

export const colours = createColors(
  process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
);

const PAST_TENSE = { create: 'created', update: 'updated', remove: 'removed', keep: 'kept' };

export interface CommonOptions {
  json?: boolean;
  yes?: boolean;
  /** Only some commands take it. */
  dryRun?: boolean;
}

export function print(...lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`);
}

export function warn(...lines: string[]): void {
  process.stderr.write(`${lines.join('\n')}\n`);
}

/** Prints `value` as JSON for `--json`, and otherwise the lines. */
export function printResult({ json }: CommonOptions, value: unknown, lines: () => string[]): void {
  print(json ? toTerminalSafeJson(value, 2) : lines().join('\n'));
}

export function withEmptyMessage(lines: string[], empty: string): string[] {
  return lines.length > 0 ? lines : [colours.dim(empty)];
}

export function formatFileAction(action: keyof typeof PAST_TENSE, { dryRun }: CommonOptions = {}): string {
  return dryRun && action !== 'keep' ? `would ${action}` : PAST_TENSE[action];
}

export function formatFact(fact: Fact): string {
  const labels = [
    ...(fact.status === 'active' || fact.state ? [] : [fact.removed ? 'no longer shared' : fact.status]),
    ...listFactDetails(fact, null),
  ];
  if (fact.commitment === 'leaning') labels.push('leaning');
  if (fact.sharedIn && !fact.source.author) labels.push('shared');
  if (fact.state && fact.status === 'forgotten') labels.push('forgotten');
  const detail = labels.length > 0 ? colours.dim(` (${labels.join(', ')})`) : '';
  return `${colours.cyan(fact.id)}  ${colours.bold(fact.kind.padEnd(11))}  ${toOneLine(fact.text)}${detail}`;
}

export function formatTension({ id, severity, status, facts }: Change['tensions'][number]): string[] {
  const colour = severity === 'blocking' ? colours.red : colours.yellow;
  return [
    `${colours.cyan(id)}  ${colour(`${severity} tension`)} ${colours.dim(`(${status})`)}`,
    ...facts.map((fact) => `  ${formatFact(fact)}`),
  ];
}

export function formatChange({ facts, tensions, toApprove }: Change, ifNone: string): string[] {
  const lines = [
    ...facts.map(({ event, fact }) => `${colours.green(event.padEnd(10))}  ${formatFact(fact)}`),
    ...tensions.flatMap(formatTension),
    ...toApprove.map(({ id }) => `That sounds final. To mark it as decided, run \`forge approve ${id}\`.`),
  ];
  return withEmptyMessage(lines, ifNone);
}

/** For a command about one fact or tension. `--json` prints it as it is now. */
export function reportChange(
  options: CommonOptions,
  change: Change,
  ifNone = 'Nothing changed: it is so already.',
): void {
  const [first] = change.facts;
  const subject = change.tensions.length > 0 && first?.event !== 'added' ? change.tensions[0] : first?.fact;
  printResult(options, subject ?? null, () => formatChange(change, ifNone));
}
