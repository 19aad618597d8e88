import { Refusal } from '../project/errors';
import { nameInMemory } from '../project/locate';
import type { Project } from '../project/open';
import { type PurgePlan, planPurge, purge } from '../project/purge';
import { localTime, oneLine, shorten } from '../text/display';
import { factRow, type JsonOption, print, report } from './output';
import { canAsk, confirmed } from './terminal';

export async function purgeCommand(
  project: Project,
  id: string,
  options: JsonOption & { yes?: boolean },
): Promise<void> {
  if (canAsk(options)) {
    print('This erases, for good:', ...planLines(planPurge(project, id)));
    if (!(await confirmed('Go on?'))) throw new Refusal('nothing was erased', 'Answer y to go on.');
  }
  const others = process.stdin.isTTY || options.yes ? [] : planPurge(project, id).facts.slice(1);
  if (others.length > 0) {
    const ids = others.map((fact) => fact.id).join(', ');
    throw new Refusal(`this would also erase ${ids}, which came from the same words`, 'Add --yes to erase them all.');
  }
  const result = purge(project, id);
  const unreached = [
    "Claude Code's own transcripts, under ~/.claude/projects/",
    ...result.files.others.map((path) => `${oneLine(path)}, which is not yours alone: edit it`),
    ...(result.facts.some(({ sharedIn }) => sharedIn) || result.files.own.length > 0
      ? ["git's history and other checkouts, if its files were ever committed"]
      : []),
    ...result.damagedFiles.map((file) => `the damaged database that was set aside, ${file}`),
    ...(result.scrubbed
      ? []
      : [
          `${nameInMemory(project, 'forge.db')} and its write-ahead log, which were in use or had no room to be rewritten`,
        ]),
  ];
  const turns = result.turns.map(({ kind, at, sessionId }) => ({ kind, at, sessionId }));
  report(options, { facts: result.facts.map((fact) => fact.id), turns, files: result.files.own, unreached }, () => [
    'Erased:',
    ...planLines(result),
    'Forge cannot reach, and these may still hold it:',
    ...unreached.map((place) => `  ${place}`),
  ]);
  if (!result.scrubbed) process.exitCode = 1;
}

function planLines({ facts, turns, files }: PurgePlan): string[] {
  return [
    ...facts.map((fact) => `  ${factRow(fact)}`),
    ...turns.map(({ kind, at, text }) => `  ${kind.padEnd(8)}  ${localTime(at)}  ${shorten(oneLine(text), 70)}`),
    ...files.own.map((path) => `  ${'file'.padEnd(8)}  ${oneLine(path)}`),
  ];
}
