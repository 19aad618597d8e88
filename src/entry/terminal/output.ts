import { createColors } from 'picocolors';
import type { Fact } from '../../facts/facts';
import { formatFactRow, formatTensionRows } from '../../facts/rows';
import type { Change } from '../../features/edit/change';
import { formatChangeRows } from '../../features/edit/change-rows';
import { toTerminalSafeJson } from '../../lib/text/controls';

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

let collected: string[] | undefined;

/** Returns what `work` prints and warns of, instead of writing it. */
export async function collectOutput(work: () => Promise<unknown>): Promise<string> {
  const lines: string[] = [];
  collected = lines;
  await work().finally(() => {
    collected = undefined;
  });
  return lines.join('\n');
}

export function print(...lines: string[]): void {
  if (collected) collected.push(...lines);
  else if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`);
}

export function warn(...lines: string[]): void {
  if (collected) collected.push(...lines);
  else process.stderr.write(`${lines.join('\n')}\n`);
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
  return formatFactRow(fact, colours);
}

export function formatTension(tension: Change['tensions'][number]): string[] {
  return formatTensionRows(tension, colours);
}

export function formatChange(change: Change, ifNone: string): string[] {
  return withEmptyMessage(formatChangeRows(change, colours), ifNone);
}

/** For a command about one fact or tension. `--json` prints it as it is now. */
export function reportChange(
  options: CommonOptions,
  change: Change,
  ifNone = 'Nothing changed: it is so already.',
): void {
  const [first] = change.facts;
  const isAboutFact = first?.event === 'added' || first?.event === 'edited' || change.tensions.length === 0;
  const subject = isAboutFact ? first?.fact : change.tensions[0];
  printResult(options, subject ?? null, () => formatChange(change, ifNone));
}
