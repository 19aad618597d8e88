import { type PurgePlan, planPurge } from '../../features/purge/plan';
import { type PurgeResult, purgeMemory } from '../../features/purge/purge';
import { Refusal } from '../../lib/errors';
import { formatLocalTime, shorten, toOneLine } from '../../lib/text/display';
import { type Turn, turnId } from '../../store/turn';
import { nameInMemory } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { canAsk, confirmed } from './input';
import { colours, factRow, type JsonOption, print, report } from './output';

type Options = JsonOption & { yes?: boolean };

/** `name` is a fact's id, a turn's id, or else a string. */
export async function purgeCommand(project: Project, name: string, options: Options): Promise<void> {
  const plan = planPurge(project, name, false);
  const takesOffered = (await askToPurge(plan, options)) && plan.offered.length > 0;
  const result = purgeMemory(project, name, takesOffered);
  const taken = takesOffered ? plan.offered : [];
  const unreached = listUnreached(project, result);
  const value = {
    facts: result.facts.map(({ id }) => id),
    turns: result.turns.map(({ turn, rest }) => ({ ...turnView(turn), whole: !rest })),
    restored: result.restored.map(({ id }) => id),
    offered: result.offered.map(turnView),
    left: { facts: result.left.facts.map(({ id }) => id), turns: result.left.turns.map(turnView) },
    files: result.files.own,
    unreached,
  };
  report(options, value, () => [
    'Erased:',
    ...erasedLines(result),
    ...(options.yes && taken.length > 0
      ? [`--yes also took it out of the other turns that held it: ${taken.map(({ key }) => turnId(key)).join(', ')}.`]
      : []),
    ...section('What it had replaced holds again:', result.restored.map(factRow)),
    ...section(
      'These other turns still hold it. `forge forget --purge` takes their ids, or the words to erase:',
      result.offered.map(turnRow),
    ),
    ...section('These have some of its words, and stay unless you purge them by id:', [
      ...result.left.facts.map(factRow),
      ...result.left.turns.map(turnRow),
    ]),
    ...section('Forge cannot reach, and these may still hold it:', unreached),
  ]);
  if (!result.scrubbed) process.exitCode = 1;
}

/** Throws unless the purge may go on. Returns whether it also takes the turns that it offers. */
async function askToPurge(plan: PurgePlan, options: Options): Promise<boolean> {
  if (options.yes) return true;
  if (!canAsk(options)) {
    const held = plan.facts.filter(({ status, source }) => status === 'active' && source.speaker === 'user');
    if (held.length < 2) return false;
    throw new Refusal(
      `this would erase ${held.length} facts: ${held.map(({ id }) => id).join(', ')}`,
      'Add --yes to erase them all, or name one by its id.',
    );
  }
  if (erasedLines(plan).length === 0) return false;
  print('This erases, for good:', ...erasedLines(plan));
  if (!(await confirmed('Go on?'))) throw new Refusal('nothing was erased', 'Answer y to go on.');
  if (plan.offered.length === 0) return false;
  print(...section('These other turns hold it too:', plan.offered.map(turnRow)));
  return confirmed('Erase it from them as well?');
}

function listUnreached(project: Project, { facts, files, damagedFiles, scrubbed }: PurgeResult): string[] {
  return [
    "Claude Code's own transcripts, under ~/.claude/projects/",
    ...files.others.map((path) => `${toOneLine(path)}, which is not yours alone: edit it`),
    ...(facts.some(({ sharedIn }) => sharedIn) || files.own.length > 0
      ? ["git's history and other checkouts, if its files were ever committed"]
      : []),
    ...damagedFiles.map((file) => `the damaged database that was set aside, ${file}`),
    ...(scrubbed
      ? []
      : [
          `${nameInMemory(project, 'forge.db')} and its write-ahead log, which were in use or had no room to be rewritten`,
        ]),
  ];
}

function erasedLines({ facts, turns, files }: PurgePlan): string[] {
  return [
    ...facts.map(factRow),
    ...turns.map(({ turn, rest }) => (rest ? turnRow({ ...turn, text: `in part, leaving: ${rest}` }) : turnRow(turn))),
    ...files.own.map((path) => `${'file'.padEnd(8)}  ${toOneLine(path)}`),
  ].map((line) => `  ${line}`);
}

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
}

function turnRow({ key, kind, at, text }: Turn): string {
  return `${colours.cyan(turnId(key))}  ${kind.padEnd(8)}  ${formatLocalTime(at)}  ${shorten(toOneLine(text), 70)}`;
}

function turnView({ key, kind, at, sessionId }: Turn) {
  return { id: turnId(key), kind, at, sessionId };
}
