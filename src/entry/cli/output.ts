import { createColors } from 'picocolors';
import type { Fact } from '../../facts/facts';
import { listFactDetails } from '../../facts/format';
import type { Change } from '../../features/edit/by-user';
import { toOneLine, toTerminalSafeJson } from '../../lib/text/display';

export const colours = createColors(
  process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
);

/** What was done to a file. */
export const DONE = { create: 'created', update: 'updated', remove: 'removed', keep: 'kept' };

export interface JsonOption {
  json?: boolean;
}

export function print(...lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`);
}

export function warn(...lines: string[]): void {
  process.stderr.write(`${lines.join('\n')}\n`);
}

/** Prints `value` for `--json`, else the lines. */
export function report({ json }: JsonOption, value: unknown, lines: () => string[]): void {
  print(json ? toTerminalSafeJson(value, 2) : lines().join('\n'));
}

export function orElse(lines: string[], empty: string): string[] {
  return lines.length > 0 ? lines : [colours.dim(empty)];
}

export function factRow(fact: Fact): string {
  const notes = [
    ...(fact.status === 'active' || fact.state ? [] : [fact.removed ? 'no longer shared' : fact.status]),
    ...listFactDetails(fact, null),
  ];
  if (fact.commitment === 'leaning') notes.push('leaning');
  if (fact.sharedIn && !fact.source.author) notes.push('shared');
  if (fact.state && fact.status === 'forgotten') notes.push('forgotten');
  const detail = notes.length > 0 ? colours.dim(` (${notes.join(', ')})`) : '';
  return `${colours.cyan(fact.id)}  ${colours.bold(fact.kind.padEnd(11))}  ${toOneLine(fact.text)}${detail}`;
}

export function tensionRows({ id, severity, status, facts }: Change['tensions'][number]): string[] {
  const colour = severity === 'blocking' ? colours.red : colours.yellow;
  return [
    `${colours.cyan(id)}  ${colour(`${severity} tension`)} ${colours.dim(`(${status})`)}`,
    ...facts.map((fact) => `  ${factRow(fact)}`),
  ];
}

export function changeLines({ facts, tensions, toApprove }: Change, ifNone: string): string[] {
  const lines = [
    ...facts.map(({ event, fact }) => `${colours.green(event.padEnd(10))}  ${factRow(fact)}`),
    ...tensions.flatMap(tensionRows),
    ...toApprove.map(({ id }) => `That sounds final. To mark it as decided, run \`forge approve ${id}\`.`),
  ];
  return orElse(lines, ifNone);
}

/** For a command about one fact, `--json` prints that fact as it is now. */
export function reportChange(options: JsonOption, change: Change, ifNone = 'Nothing changed: it is so already.'): void {
  report(
    options,
    change.tensions.length > 0 && change.facts[0]?.event !== 'added'
      ? change.tensions[0]
      : (change.facts[0]?.fact ?? null),
    () => changeLines(change, ifNone),
  );
}
