import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import type { Choice } from '../../skills/choices';
import { type Cluster, clustersOf } from '../../skills/clusters';
import { type Conflict, conflictsBetween } from '../../skills/conflicts';
import type { Lesson } from '../../skills/lesson';
import { planOf, planOfChoice } from '../../skills/local-plan';
import { mergedPlans, type Plan } from '../../skills/plan';
import { lessonFacts } from '../../store/facts';
import { localTime } from '../../text/display';
import { Refusal } from '../errors';
import { namesIn } from '../files';
import type { Place } from '../locate';
import { nameOf, type Project } from '../open';
import { daysSince, type Survey, select, survey } from './survey';

// Clustering compares every pair. The rest get their turn once these are in skills.
const LESSONS_PER_PASS = 600;

/** Everything that one lesson says against one skill. */
export type Dispute = [Conflict, ...Conflict[]];

/** How a checkout's lessons and skills stand. */
export interface Review {
  survey: Survey;
  young: Lesson[];
  ready: Lesson[];
  /** Of the ready lessons that contradict no skill. */
  clusters: Cluster[];
  disputes: Dispute[];
  decayed: { name: string; days: number }[];
}

/** A clone with no memory, as in CI, has only its lesson files. */
export function review(place: Place | Project, minAge: number): Review {
  const [name, facts] = 'db' in place ? [nameOf(place), lessonFacts(place.db)] : [basename(place.root), []];
  const found = survey(realpathSync(place.checkout), name, facts);
  const { ready, young } = select(found, minAge);
  const newest = ready.toSorted((a, b) => b.date.localeCompare(a.date)).slice(0, LESSONS_PER_PASS);
  const disputes = new Map<string, Dispute>();
  for (const conflict of conflictsBetween(newest, found.skills)) {
    const key = `${conflict.lesson.path} ${conflict.skill.name}`;
    disputes.set(key, [...(disputes.get(key) ?? []), conflict] as Dispute);
  }
  const disputed = new Set([...disputes.values()].map(([{ lesson }]) => lesson));
  const undisputed = newest.filter((lesson) => !disputed.has(lesson));
  const decayed = found.skills.flatMap(({ name, authorship, pinned, forgedOn, decayDays }) =>
    authorship !== 'foreign' && !pinned && forgedOn && daysSince(forgedOn) > decayDays
      ? { name, days: daysSince(forgedOn) }
      : [],
  );
  const clusters = clustersOf(undisputed, found.lessons, found.skills);
  return { survey: found, young, ready, clusters, disputes: [...disputes.values()], decayed };
}

export function thisMonth(): string {
  return localTime(new Date().toISOString()).slice(0, 7);
}

/** Forge adds nothing to a skill that it did not write, and a branch needs that skill's lessons beside the new one. */
export function canResolve([{ skill }]: Dispute): boolean {
  return skill.authorship !== 'foreign';
}

/** What carries out the user's choices, and what the lessons' own words make of the clusters. */
export function localPlans(
  { survey, clusters }: Review,
  choices: Map<Dispute, Choice>,
): { chosen: Plan; themes: Plan } {
  const { folder, linksIn } = survey.target;
  const taken = new Set([...survey.skills.map(({ name }) => name), ...namesIn(folder), ...namesIn(linksIn ?? folder)]);
  const chosen = [...choices].map(([dispute, choice]) => {
    if (canResolve(dispute)) return planOfChoice(dispute, choice, taken, thisMonth());
    const [{ skill, lesson }] = dispute;
    throw new Refusal(
      `Forge did not write the skill ${skill.name}, so it leaves it alone`,
      `Edit it, or ${lesson.path}.`,
    );
  });
  return { chosen: mergedPlans(...chosen), themes: planOf(clusters, taken, thisMonth()) };
}
