import type { Assessment } from '../../features/skills/assessment';
import type { Proposal } from '../../features/skills/distill';
import { LESSONS_FOLDER } from '../../features/skills/lesson-files';
import { canResolve, type Dispute } from '../../features/skills/planning/conflicts';
import { toOneLine } from '../../lib/text/controls';
import { capitalise, formatCount, shorten } from '../../lib/text/display';
import { colours, formatFileAction } from '../terminal/output';

const QUOTE_CHARACTERS = 200;
export const CHOICE_MEANINGS = {
  supersede: 'the lesson replaces what the skill says',
  narrow: 'the skill keeps it, with the lesson as an exception',
  branch: 'the lesson gets a skill of its own, beside that one',
};
const CHOICE_LINES = [
  'Choose with `forge distill --resolve [<lesson or skill>=]<choice>`:',
  ...Object.entries(CHOICE_MEANINGS).map(([choice, meaning]) => `  ${choice.padEnd(9)}  ${meaning}`),
];

export type PassReport = ReturnType<typeof buildPassReport>;

/** What a pass does, and what it leaves as it is. */
export function buildPassReport(
  assessment: Assessment,
  { plan, model, actions, warnings, changes }: Proposal,
  isApplied: boolean,
) {
  const { survey, young, ready, decayed, outdated } = assessment;
  const entries = [
    ...plan.new_skills,
    ...plan.new_skills.flatMap((skill) => skill.initial_references),
    ...plan.consolidations,
  ];
  const used = new Set(entries.flatMap(({ source_lessons }) => source_lessons));
  const open = assessment.disputes.filter((dispute) => !used.has(dispute[0].lesson.path) || !canResolve(dispute));
  const waiting = open.filter(canResolve).map(([{ lesson }]) => lesson.path);
  const files = listFileChanges(changes);
  return {
    applied: files.length > 0 && isApplied,
    due: files.length > 0 && !isApplied,
    ...{ model, actions, files, warnings },
    held: survey.lessons.length - young.length - ready.length,
    young: young.map(({ path }) => path),
    alone: ready.map(({ path }) => path).filter((path) => !used.has(path) && !waiting.includes(path)),
    conflicts: open.flatMap(listConflicts),
    decayed: decayed.filter(({ name }) => !plan.consolidations.some(({ target_skill }) => target_skill === name)),
    ...{ outdated, unreadable: survey.unreadable, plan },
  };
}

export function listConflicts(dispute: Dispute) {
  const resolvable = canResolve(dispute);
  return dispute.map(({ lesson, skill, takeaway, statement }) => ({
    lesson: lesson.path,
    skill: skill.name,
    takeaway,
    statement,
    resolvable,
  }));
}

export function listFileChanges(changes: Proposal['changes']) {
  return changes
    .filter(({ before, after }) => (before ?? after)?.type !== 'folder')
    .map(({ path, before, after }) => ({
      path: path.replaceAll('\\', '/'),
      action: before ? (after ? ('update' as const) : ('remove' as const)) : ('create' as const),
    }));
}

export function formatFileChange({ path, action }: PassReport['files'][number]): string {
  return `${colours.green(formatFileAction(action))}  ${toOneLine(path)}`;
}

/** `minAge` is undefined for a plan from `--apply`, which chooses its own lessons. */
export function formatPassReport(report: PassReport, minAge: number | undefined): string[] {
  const { applied, due, model, young, alone, conflicts } = report;
  const reasons =
    minAge === undefined ? 'the files are as the plan has them already' : explainLeftovers(report, minAge);
  if (!applied && !due) return [`Nothing to do: ${reasons}.`, ...formatRemarks(report)];
  const plan = model ? `the plan that ${toOneLine(model)} wrote` : 'the plan';
  const hasLeftSome = minAge !== undefined && young.length + alone.length + conflicts.length > 0;
  return [
    applied ? `Applied ${plan}:` : `A pass is due. By ${plan}, \`forge distill\` would:`,
    ...report.actions.map((action) => `- ${capitalise(action)}`),
    ...(applied ? report.files.map(formatFileChange) : []),
    ...(hasLeftSome ? [`Left as they are: ${reasons}.`] : []),
    ...formatRemarks(report),
    ...(applied ? ['Read the files, then commit them. `forge distill --undo` takes this pass back.'] : []),
  ];
}

/** Why lessons were left, as in "4 lessons are under 7 days old; 2 clusters are too small". */
function explainLeftovers({ young, alone, conflicts, held, unreadable }: PassReport, minAge: number): string {
  const describeCount = (count: number, noun: string, state: string) =>
    count > 0 && `${formatCount(count, noun)} ${count === 1 ? 'is' : 'are'} ${state}`;
  const reasons = [
    describeCount(young.length, 'lesson', `under ${formatCount(minAge, 'day')} old`),
    describeCount(alone.length, 'cluster', 'too small, since one lesson alone makes no skill'),
    describeCount(conflicts.length, 'conflict', 'open'),
    describeCount(held, 'lesson', 'in a skill already'),
    describeCount(unreadable.length, 'file', 'unreadable'),
  ];
  return reasons.filter(Boolean).join('; ') || `there are no lessons yet, in ${LESSONS_FOLDER}/ or in the memory`;
}

function formatRemarks({ warnings, unreadable, decayed, outdated, conflicts }: PassReport): string[] {
  const remarks = [
    ...warnings,
    ...unreadable.map(({ path, problem }) => `Skipped ${path}: ${problem}.`),
    ...decayed.map(
      ({ name, days }) =>
        `Stale: ${name} has had no new evidence for ${days} days, past its decay_after_days. Check that it still holds; pin it or delete it.`,
    ),
    ...outdated.map(
      ({ name, takeaway, id }) =>
        `Outdated: ${name} says ${quoteText(takeaway)}, which you have since taken back (${id}). Edit the skill.`,
    ),
  ];
  return [
    ...remarks.map(toOneLine),
    ...conflicts.flatMap(formatConflict),
    ...(conflicts.some(({ resolvable }) => resolvable) ? CHOICE_LINES : []),
  ];
}

export function formatConflict(conflict: PassReport['conflicts'][number]): string[] {
  const { lesson, skill, takeaway, statement, resolvable } = conflict;
  return [
    toOneLine(`Conflict: ${lesson} contradicts the skill ${skill}.`),
    `  The skill:  ${quoteText(statement)}`,
    `  The lesson: ${quoteText(takeaway)}`,
    ...(resolvable
      ? []
      : ['  Forge did not write that skill and leaves it alone. If the lesson is right, edit the skill.']),
  ];
}

function quoteText(text: string): string {
  return `"${shorten(toOneLine(text), QUOTE_CHARACTERS)}"`;
}
