import { hasGlobalMemory } from '../../features/edit/global';
import { planPurgeAcross, purgeAcross } from '../../features/purge/across-stores';
import type { PurgePlan } from '../../features/purge/plan';
import type { PurgeResult } from '../../features/purge/purge';
import { readSyncTarget } from '../../features/sync/target';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { formatLocalTime, shorten } from '../../lib/text/display';
import { type Turn, turnId } from '../../store/turn';
import { nameInMemory } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { inGlobalMemory } from '../terminal/command';
import { type CommonOptions, colours, formatFact, print, printResult } from '../terminal/output';
import { askYesOrNo, canAsk } from './prompts';

/** `names` are ids of facts and turns, or one string. */
export function runPurge(project: Project, names: string[], options: CommonOptions): Promise<void> {
  if (!hasGlobalMemory()) return purgeAndReport([project], names, options);
  return inGlobalMemory((global) => purgeAndReport([project, global], names, options));
}

async function purgeAndReport(stores: [Project, ...Project[]], names: string[], options: CommonOptions): Promise<void> {
  const [project] = stores;
  const plan = planPurgeAcross(stores, names);
  const erasesOffered = (await askToPurge(plan, names.length, options)) && plan.offered.length > 0;
  const result = purgeAcross(stores, names, erasesOffered);
  const alsoErased = erasesOffered ? plan.offered : [];
  const unreached = listUnreached(project, result);
  const value = {
    facts: result.facts.map(({ id }) => id),
    turns: result.turns.map(({ turn, rest }) => ({ ...toTurnJson(turn), whole: !rest })),
    restored: result.restored.map(({ id }) => id),
    offered: result.offered.map(toTurnJson),
    left: { facts: result.left.facts.map(({ id }) => id), turns: result.left.turns.map(toTurnJson) },
    files: result.files.own,
    unreached,
  };
  printResult(options, value, () => [
    'Erased:',
    ...formatErased(result),
    ...(options.yes && alsoErased.length > 0
      ? [
          `--yes also took it out of the other turns that held it: ${alsoErased.map(({ key }) => turnId(key)).join(', ')}.`,
        ]
      : []),
    ...formatSection('What it had replaced holds again:', result.restored.map(formatFact)),
    ...formatSection(
      'These other turns still hold it. `forge forget --purge` takes their ids, or the words to erase:',
      result.offered.map(formatTurn),
    ),
    ...formatSection('These have some of its words, and stay unless you purge them by id:', [
      ...result.left.facts.map(formatFact),
      ...result.left.turns.map(formatTurn),
    ]),
    ...formatSection('Forge cannot reach, and these may still hold it:', unreached),
  ]);
  if (!result.scrubbed) process.exitCode = 1;
}

/** Throws unless the purge may go on. Returns whether to erase the text from the other turns that hold it, too. */
async function askToPurge(plan: PurgePlan, namedCount: number, options: CommonOptions): Promise<boolean> {
  if (options.yes) return true;
  if (!canAsk(options)) {
    const userFacts = plan.facts.filter(({ status, source }) => status === 'active' && source.speaker === 'user');
    if (userFacts.length <= namedCount) return false;
    throw new Refusal(
      `this would erase ${userFacts.length} facts: ${userFacts.map(({ id }) => id).join(', ')}`,
      'Add --yes to erase them all, or name one by its id.',
    );
  }
  if (formatErased(plan).length === 0) return false;
  print('This erases, for good:', ...formatErased(plan));
  if (!(await askYesOrNo('Go on?'))) throw new Refusal('nothing was erased', 'Answer Yes to go on.');
  if (plan.offered.length === 0) return false;
  print(...formatSection('These other turns hold it too:', plan.offered.map(formatTurn)));
  return askYesOrNo('Erase it from them as well?');
}

function listUnreached(project: Project, { facts, files, damagedFiles, scrubbed }: PurgeResult): string[] {
  return [
    "Claude Code's own transcripts, under ~/.claude/projects/",
    ...(readSyncTarget(project)
      ? ['the sync remote and your other machines, until you run `forge sync` here and there']
      : []),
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

function formatErased({ facts, turns, files }: PurgePlan): string[] {
  return [
    ...facts.map(formatFact),
    ...turns.map(({ turn, rest }) =>
      rest ? formatTurn({ ...turn, text: `in part, leaving: ${rest}` }) : formatTurn(turn),
    ),
    ...files.own.map((path) => `${'file'.padEnd(8)}  ${toOneLine(path)}`),
  ].map((line) => `  ${line}`);
}

function formatSection(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
}

function formatTurn({ key, kind, at, text }: Turn): string {
  return `${colours.cyan(turnId(key))}  ${kind.padEnd(8)}  ${formatLocalTime(at)}  ${shorten(toOneLine(text), 70)}`;
}

function toTurnJson({ key, kind, at, sessionId }: Turn) {
  return { id: turnId(key), kind, at, sessionId };
}
