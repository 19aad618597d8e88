import { type Assessment, canResolve, type Dispute } from '../../features/skills/assessment';
import type { Proposal } from '../../features/skills/distill';
import { LESSONS_FOLDER } from '../../features/skills/lesson-files';
import { capitalise, formatCount, shorten, toOneLine } from '../../lib/text/display';
import { colours, DONE } from './output';

const QUOTE_CHARACTERS = 200;
const CHOICE_LINES = [
  'Choose with `forge distill --resolve [<lesson or skill>=]<choice>`:',
  '  supersede  the lesson replaces what the skill says',
  '  narrow     the skill keeps it, with the lesson as an exception',
  '  branch     the lesson gets a skill of its own, beside that one',
];

export type PassReport = ReturnType<typeof passReport>;

/** What a pass does, and what it leaves as it is. */
export function passReport(
  review: Assessment,
  { plan, model, actions, warnings, changes }: Proposal,
  isApplied: boolean,
) {
  const { survey, young, ready, decayed, outdated } = review;
  const entries = [
    ...plan.new_skills,
    ...plan.new_skills.flatMap((skill) => skill.initial_references),
    ...plan.consolidations,
  ];
  const used = new Set(entries.flatMap(({ source_lessons }) => source_lessons));
  const open = review.disputes.filter((dispute) => !used.has(dispute[0].lesson.path) || !canResolve(dispute));
  const waiting = open.filter(canResolve).map(([{ lesson }]) => lesson.path);
  const files = fileRows(changes);
  return {
    applied: files.length > 0 && isApplied,
    due: files.length > 0 && !isApplied,
    ...{ model, actions, files, warnings },
    held: survey.lessons.length - young.length - ready.length,
    young: young.map(({ path }) => path),
    alone: ready.map(({ path }) => path).filter((path) => !used.has(path) && !waiting.includes(path)),
    conflicts: open.flatMap(conflictRows),
    decayed: decayed.filter(({ name }) => !plan.consolidations.some(({ target_skill }) => target_skill === name)),
    ...{ outdated, unreadable: survey.unreadable, plan },
  };
}

export function conflictRows(dispute: Dispute) {
  const resolvable = canResolve(dispute);
  return dispute.map(({ lesson, skill, takeaway, statement }) => ({
    lesson: lesson.path,
    skill: skill.name,
    takeaway,
    statement,
    resolvable,
  }));
}

export function fileRows(changes: Proposal['changes']) {
  return changes
    .filter(({ before, after }) => (before ?? after)?.type !== 'folder')
    .map(({ path, before, after }) => ({
      path: path.replaceAll('\\', '/'),
      action: before ? (after ? ('update' as const) : ('remove' as const)) : ('create' as const),
    }));
}

export function fileLine({ path, action }: PassReport['files'][number]): string {
  return `${colours.green(DONE[action])}  ${toOneLine(path)}`;
}

/** `minAge` is undefined for a plan that was given, which chose its own lessons. */
export function passLines(report: PassReport, minAge: number | undefined): string[] {
  const { applied, due, model, young, alone, conflicts } = report;
  const reasons = minAge === undefined ? 'the files are as the plan has them already' : reasonsOf(report, minAge);
  if (!applied && !due) return [`Nothing to do: ${reasons}.`, ...noteLines(report)];
  const plan = model ? `the plan that ${toOneLine(model)} wrote` : 'the plan';
  const hasLeftSome = minAge !== undefined && young.length + alone.length + conflicts.length > 0;
  return [
    applied ? `Applied ${plan}:` : `A pass is due. By ${plan}, \`forge distill\` would:`,
    ...report.actions.map((action) => `- ${capitalise(action)}`),
    ...(applied ? report.files.map(fileLine) : []),
    ...(hasLeftSome ? [`Left as they are: ${reasons}.`] : []),
    ...noteLines(report),
    ...(applied ? ['Read the files, then commit them. `forge distill --undo` takes this pass back.'] : []),
  ];
}

/** As in "4 lessons are under 7 days old; 2 clusters are too small". */
function reasonsOf({ young, alone, conflicts, held, unreadable }: PassReport, minAge: number): string {
  const are = (count: number, noun: string, state: string) =>
    count > 0 && `${formatCount(count, noun)} ${count === 1 ? 'is' : 'are'} ${state}`;
  const reasons = [
    are(young.length, 'lesson', `under ${formatCount(minAge, 'day')} old`),
    are(alone.length, 'cluster', 'too small, since one lesson alone makes no skill'),
    are(conflicts.length, 'conflict', 'open'),
    are(held, 'lesson', 'in a skill already'),
    are(unreadable.length, 'file', 'unreadable'),
  ];
  return reasons.filter(Boolean).join('; ') || `there are no lessons yet, in ${LESSONS_FOLDER}/ or in the memory`;
}

function noteLines({ warnings, unreadable, decayed, outdated, conflicts }: PassReport): string[] {
  const notes = [
    ...warnings,
    ...unreadable.map(({ path, problem }) => `Skipped ${path}: ${problem}.`),
    ...decayed.map(
      ({ name, days }) =>
        `Stale: ${name} has had no new evidence for ${days} days, past its decay_after_days. Check that it still holds; pin it or delete it.`,
    ),
    ...outdated.map(
      ({ name, takeaway, id }) =>
        `Outdated: ${name} says ${quoted(takeaway)}, which you have since taken back (${id}). Edit the skill.`,
    ),
  ];
  return [
    ...notes.map(toOneLine),
    ...conflicts.flatMap(conflictLines),
    ...(conflicts.some(({ resolvable }) => resolvable) ? CHOICE_LINES : []),
  ];
}

export function conflictLines({
  lesson,
  skill,
  takeaway,
  statement,
  resolvable,
}: PassReport['conflicts'][number]): string[] {
  return [
    toOneLine(`Conflict: ${lesson} contradicts the skill ${skill}.`),
    `  The skill:  ${quoted(statement)}`,
    `  The lesson: ${quoted(takeaway)}`,
    ...(resolvable
      ? []
      : ['  Forge did not write that skill and leaves it alone. If the lesson is right, edit the skill.']),
  ];
}

function quoted(text: string): string {
  return `"${shorten(toOneLine(text), QUOTE_CHARACTERS)}"`;
}
