import type { Proposal } from '../project/distill/distill';
import { LESSONS_FOLDER } from '../project/distill/lesson-files';
import { canResolve, type Dispute, type Review } from '../project/distill/review';
import { counted, oneLine, shorten } from '../text/display';

const QUOTE_CHARACTERS = 200;

export function fileRows(changes: Proposal['changes']) {
  return changes
    .filter(({ before, after }) => (before ?? after)?.type !== 'folder')
    .map(({ path, before, after }) => ({
      path: path.replaceAll('\\', '/'),
      action: before ? (after ? ('update' as const) : ('remove' as const)) : ('create' as const),
    }));
}

/** What a pass leaves as it is. `open` are the disputes with no choice made. */
export function remainsOf({ survey, young, ready, decayed }: Review, { plan }: Proposal, open: Dispute[]) {
  const used = [
    ...plan.new_skills,
    ...plan.new_skills.flatMap((skill) => skill.initial_references),
    ...plan.consolidations,
  ];
  const placed = new Set([
    ...used.flatMap(({ source_lessons }) => source_lessons),
    ...open.map(([{ lesson }]) => lesson.path),
  ]);
  return {
    held: survey.lessons.length - young.length - ready.length,
    young: young.map(({ path }) => path),
    alone: ready.map(({ path }) => path).filter((path) => !placed.has(path)),
    conflicts: open.flat().map(({ lesson, skill, takeaway, statement }) => ({
      lesson: lesson.path,
      skill: skill.name,
      takeaway,
      statement,
    })),
    decayed,
    unreadable: survey.unreadable,
  };
}

/** Why lessons were left, as in "4 lessons are under 7 days old; 2 clusters are too small". */
export function reasonsLine(remains: ReturnType<typeof remainsOf>, open: Dispute[], minAge: number): string {
  const are = (count: number, noun: string, state: string) =>
    count > 0 && `${counted(count, noun)} ${count === 1 ? 'is' : 'are'} ${state}`;
  const reasons = [
    are(remains.young.length, 'lesson', `under ${counted(minAge, 'day')} old`),
    are(remains.alone.length, 'cluster', 'too small, since one lesson alone makes no skill'),
    are(open.length, 'conflict', 'waiting for a choice'),
    are(remains.held, 'lesson', 'in a skill already'),
    are(remains.unreadable.length, 'file', 'unreadable'),
  ];
  return reasons.filter(Boolean).join('; ') || `there are no lessons yet, in ${LESSONS_FOLDER}/ or in the memory`;
}

export function disputeLines(dispute: Dispute): string[] {
  const [{ lesson, skill }] = dispute;
  const quoted = (text: string) => `"${shorten(oneLine(text), QUOTE_CHARACTERS)}"`;
  return [
    oneLine(`Conflict: ${lesson.path} contradicts the skill ${skill.name}.`),
    ...dispute.flatMap(({ takeaway, statement }) => [
      `  The skill:  ${quoted(statement)}`,
      `  The lesson: ${quoted(takeaway)}`,
    ]),
    ...(canResolve(dispute) ? [] : ['  Forge did not write that skill and leaves it alone, so edit one of the two.']),
  ];
}

export function noteLines({ decayed, unreadable }: ReturnType<typeof remainsOf>, open: Dispute[]): string[] {
  const choices = [
    'Choose with `forge distill --resolve [<lesson or skill>=]<choice>`:',
    '  supersede  the lesson replaces what the skill says',
    '  narrow     the skill keeps it, with the lesson as an exception',
    '  branch     the lesson gets a skill of its own, beside that one',
  ];
  return [
    ...unreadable.map(({ path, problem }) => oneLine(`Skipped ${path}: ${problem}.`)),
    ...decayed.map(({ name, days }) =>
      oneLine(
        `Stale: ${name} has had no new evidence for ${days} days, past its decay_after_days. Check that it still holds; pin it or delete it.`,
      ),
    ),
    ...open.flatMap(disputeLines),
    ...(open.some(canResolve) ? choices : []),
  ];
}
