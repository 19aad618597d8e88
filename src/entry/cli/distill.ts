import { rollBackInterruptedPasses } from '../../features/skills/applying/passes';
import { assessLessons } from '../../features/skills/assessment';
import { applyProposal, proposePlan, readProposal, undoDistill } from '../../features/skills/distill';
import { formatPlan } from '../../features/skills/formats/plan';
import { CHOICES, type Choice } from '../../features/skills/planning/choices';
import { canResolve, type Dispute } from '../../features/skills/planning/conflicts';
import { Refusal } from '../../lib/errors';
import { stripControls } from '../../lib/text/controls';
import { findPlace, findRepository, type Place, placeAt } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { inProject } from '../terminal/command';
import { printResult, warn } from '../terminal/output';
import type { DistillOptions } from './distill-options';
import {
  buildPassReport,
  CHOICE_MEANINGS,
  formatConflict,
  formatFileChange,
  formatPassReport,
  listConflicts,
  listFileChanges,
} from './distill-report';
import { readFileArgument } from './input';
import { askForChoice, canAsk } from './prompts';

export function runDistill(options: DistillOptions): Promise<void> {
  if (options.undo) return inProject((project) => undoLastPass(project, options));
  const cwd = process.cwd();
  // In CI there are lesson files but no store.
  if ((options.check || options.dryRun) && !findPlace(cwd))
    return runPass(placeAt(findRepository(cwd)?.checkout ?? cwd), options);
  return inProject((project) => runPass(project, options));
}

async function runPass(place: Place | Project, options: DistillOptions): Promise<void> {
  const { check, dryRun, minAge } = options;
  const givenPlan = options.apply === undefined ? undefined : await readFileArgument(options.apply, 'the plan');
  const project = 'db' in place && !check && !dryRun ? place : undefined;
  if ('db' in place && rollBackInterruptedPasses(place))
    warn('forge: an earlier pass was stopped half-way, and has been taken back.');
  const assessment = assessLessons(place, minAge);
  const choices = givenPlan ? new Map() : await chooseResolutions(assessment.disputes, options, project !== undefined);
  const proposal = givenPlan
    ? readProposal(givenPlan, assessment)
    : await proposePlan(place, assessment, choices, !check);
  if (project) applyProposal(project, assessment, proposal);
  const result = buildPassReport(assessment, proposal, project !== undefined);
  printResult(options, result, () => [
    ...formatPassReport(result, givenPlan ? undefined : minAge),
    ...(dryRun ? ['', stripControls(formatPlan(proposal.plan))] : []),
  ]);
  if (check && result.due) process.exitCode = 1;
}

async function chooseResolutions(
  disputes: Dispute[],
  options: DistillOptions,
  mayAsk: boolean,
): Promise<Map<Dispute, Choice>> {
  const choices = new Map<Dispute, Choice>();
  // A choice for all conflicts is applied first, so that one for a named lesson or skill overrides it.
  for (const { about, choice } of options.resolve.toSorted((a, b) => a.about.length - b.about.length)) {
    const isMeant = ([{ lesson, skill }]: Dispute) =>
      skill.name === about || lesson.path.includes(about.replaceAll('\\', '/'));
    const meant = disputes.filter(about ? isMeant : canResolve);
    if (about && meant.length === 0)
      throw new Refusal(`no conflict is about "${about}"`, '`forge distill --check` lists them.');
    for (const dispute of meant) choices.set(dispute, choice);
  }
  if (!mayAsk || !canAsk(options)) return choices;
  const labelled = CHOICES.map((choice): [Choice, string] => [choice, `${choice}: ${CHOICE_MEANINGS[choice]}`]);
  for (const dispute of disputes.filter((open) => canResolve(open) && !choices.has(open))) {
    warn(...listConflicts(dispute).flatMap(formatConflict));
    const choice = await askForChoice('What should happen?', 'Decide later', labelled);
    if (choice) choices.set(dispute, choice);
  }
  return choices;
}

function undoLastPass(project: Project, options: DistillOptions): void {
  const files = listFileChanges(
    undoDistill(project).map(({ path, before, after }) => ({ path, before: after, after: before })),
  );
  printResult(options, { files }, () => [
    files.length > 0 ? 'Took the last pass back:' : 'Took back a pass that had been stopped half-way.',
    ...files.map(formatFileChange),
  ]);
}
