import { rollBackInterruptedPasses } from '../../features/skills/applying/passes';
import { assessLessons, canResolve, type Dispute } from '../../features/skills/assessment';
import { applyProposal, proposePlan, readProposal, undoDistill } from '../../features/skills/distill';
import { formatPlan } from '../../features/skills/formats/plan';
import { CHOICES, type Choice } from '../../features/skills/planning/choices';
import { Refusal } from '../../lib/errors';
import { stripControls } from '../../lib/text/display';
import { findPlace, findRepository, type Place, placeAt } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { conflictLines, conflictRows, fileLine, fileRows, passLines, passReport } from './distill-report';
import { answerTo, canAsk, readArgument } from './input';
import { inProject } from './options';
import { report, warn } from './output';
import type { DistillOptions } from './refine';

export function distillCommand(options: DistillOptions): Promise<void> {
  if (options.undo) return inProject((project) => undoCommand(project, options));
  const cwd = process.cwd();
  // CI has the lesson files and no memory.
  if ((options.check || options.dryRun) && !findPlace(cwd))
    return pass(placeAt(findRepository(cwd)?.checkout ?? cwd), options);
  return inProject((project) => pass(project, options));
}

async function pass(place: Place | Project, options: DistillOptions): Promise<void> {
  const { check, dryRun, minAge } = options;
  const given = options.apply === undefined ? undefined : await readArgument(options.apply, 'the plan');
  const project = 'db' in place && !check && !dryRun ? place : undefined;
  if ('db' in place && rollBackInterruptedPasses(place))
    warn('forge: an earlier pass was stopped half-way, and has been taken back.');
  const state = assessLessons(place, minAge);
  const choices = given ? new Map() : await choose(state.disputes, options, project !== undefined);
  const proposal = given ? readProposal(given, state) : await proposePlan(place, state, choices, !check);
  if (project) applyProposal(project, state, proposal);
  const result = passReport(state, proposal, project !== undefined);
  report(options, result, () => [
    ...passLines(result, given ? undefined : minAge),
    ...(dryRun ? ['', stripControls(formatPlan(proposal.plan))] : []),
  ]);
  if (check && result.due) process.exitCode = 1;
}

async function choose(disputes: Dispute[], options: DistillOptions, mayAsk: boolean): Promise<Map<Dispute, Choice>> {
  const choices = new Map<Dispute, Choice>();
  // A choice for one lesson or skill goes before a choice for all.
  for (const { about, choice } of options.resolve.toSorted((a, b) => a.about.length - b.about.length)) {
    const isMeant = ([{ lesson, skill }]: Dispute) =>
      skill.name === about || lesson.path.includes(about.replaceAll('\\', '/'));
    const meant = disputes.filter(about ? isMeant : canResolve);
    if (about && meant.length === 0)
      throw new Refusal(`no conflict is about "${about}"`, '`forge distill --check` lists them.');
    for (const dispute of meant) choices.set(dispute, choice);
  }
  if (!mayAsk || !canAsk(options)) return choices;
  for (const dispute of disputes.filter((open) => canResolve(open) && !choices.has(open))) {
    warn(...conflictRows(dispute).flatMap(conflictLines));
    const answer = await answerTo(
      '[s]upersede it, [n]arrow it with an exception, [b]ranch a new skill, or Enter for later: ',
    );
    const choice = CHOICES.find((name) => answer && name.startsWith(answer.toLowerCase()));
    if (choice) choices.set(dispute, choice);
  }
  return choices;
}

function undoCommand(project: Project, options: DistillOptions): void {
  const files = fileRows(
    undoDistill(project).map(({ path, before, after }) => ({ path, before: after, after: before })),
  );
  report(options, { files }, () => [
    files.length > 0 ? 'Took the last pass back:' : 'Took back a pass that had been stopped half-way.',
    ...files.map(fileLine),
  ]);
}
