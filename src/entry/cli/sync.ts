import { planSync, type SyncPlan } from '../../features/sync/plan';
import { type SyncReport, syncMemory } from '../../features/sync/sync';
import { refPrefixOf } from '../../features/sync/target';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { formatCount } from '../../lib/text/display';
import { countTurns } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { type CommonOptions, colours, print, printResult, warn } from '../terminal/output';
import { describeErased } from './import';
import { askYesOrNo, canAsk } from './prompts';

export async function runSync(project: Project, remote: string | undefined, options: CommonOptions): Promise<void> {
  const plan = await planSync(project, remote, process.cwd());
  if (plan.needsConsent) await askToSync(project, plan, options);
  if (plan.address !== plan.target.remote)
    warn("forge: the login in that URL is not saved. Later syncs use git's credential helper, or the whole URL again.");
  if (process.stderr.isTTY) warn(colours.dim('Syncing…'));
  const report = await syncMemory(project, plan, canAsk({}));
  printResult(options, report, () => formatReport(report));
  for (const { ref, problem } of report.problems)
    warn(`forge: ${ref}: ${problem}. Run \`forge sync\` on its machine, or delete that ref from the remote.`);
  if (report.problems.length > 0 || !report.erased.scrubbed) process.exitCode = 1;
}

/** Throws unless the user agrees. */
async function askToSync(project: Project, { target }: SyncPlan, options: CommonOptions): Promise<void> {
  (options.json ? warn : print)(
    `This sends the project's whole memory to ${toOneLine(target.remote)}, under ${refPrefixOf(target)}.`,
    `That is everything that you typed, the agent's replies, the facts and the names of edited files: ${formatCount(countTurns(project.db), 'turn')} so far.`,
    'It is not encrypted, so whoever can read that repository can read it all. Global facts stay here.',
  );
  if (options.yes && !target.isProjectsOwn) return;
  if (!canAsk({}))
    throw target.isProjectsOwn
      ? new Refusal(
          "nothing was sent: that looks like the project's own repository or one of its remotes, which --yes does not cover",
          'Name a private repository that is only for the memory, or run this in a terminal and answer the question.',
        )
      : new Refusal('nothing was sent, because there is no terminal to ask in', 'Add --yes to agree.');
  const question = target.isProjectsOwn
    ? 'The project itself seems to use that repository, so others may read it. Send your memory there anyway?'
    : 'Send it there?';
  if (!(await askYesOrNo(question))) throw new Refusal('nothing was sent', 'Answer Yes to go on.');
}

function formatReport({ remote, machines, received, pushed, sent, erased, removedRefs }: SyncReport): string[] {
  const others = machines > 0 ? `with ${formatCount(machines, 'other machine')} through` : 'to';
  return [
    `Synced ${others} ${toOneLine(remote)}.`,
    received.turns + received.facts > 0
      ? `Received ${formatCount(received.turns, 'turn')} and ${formatCount(received.facts, 'new fact')}.`
      : 'Received no new turn or fact.',
    ...describeErased(erased, 'on another machine'),
    pushed
      ? `Sent ${formatCount(sent.turns, 'turn')} and ${formatCount(sent.changes, 'change')} to facts.`
      : 'Had nothing to send.',
    ...(removedRefs.length > 0
      ? [`Removed ${formatCount(removedRefs.length, 'older ref')} from the remote, which may have held erased words.`]
      : []),
  ];
}
