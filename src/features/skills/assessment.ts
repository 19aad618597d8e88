import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { factById, lessonFacts } from '../../facts/tables/facts';
import { Refusal } from '../../lib/errors';
import { listFileNames } from '../../lib/files/files';
import { daysSince, today } from '../../lib/text/display';
import type { Place } from '../../workspace/locate';
import { nameOf, type Project } from '../../workspace/open';
import type { Lesson } from './formats/lesson';
import { mergePlans, type Plan } from './formats/plan';
import type { Choice } from './planning/choices';
import type { Cluster } from './planning/clusters';
import { type Conflict, findConflicts, listSkillAdvice } from './planning/conflicts';
import { planChoice, planClusters } from './planning/local-plan';
import { dropBroadTags } from './planning/themes';
import { type Survey, splitByReadiness, surveyCheckout } from './survey';

// Clustering compares every pair. The rest get their turn once these are in skills.
const LESSONS_PER_PASS = 600;

/** Everything that one lesson says against one skill. */
export type Dispute = [Conflict, ...Conflict[]];

/** How a checkout's lessons and skills stand. */
export interface Assessment {
  survey: Survey;
  young: Lesson[];
  ready: Lesson[];
  /** The ready lessons that this pass may use: those that wait for no choice about a conflict. */
  undisputed: Lesson[];
  disputes: Dispute[];
  decayed: { name: string; days: number }[];
  /** Advice that a skill still gives, from a fact that the user has since replaced or forgotten. */
  outdated: { name: string; takeaway: string; id: string }[];
}

/** A clone with no memory, as in CI, has only its lesson files. */
export function assessLessons(place: Place | Project, minAge: number): Assessment {
  const [name, facts] = 'db' in place ? [nameOf(place), lessonFacts(place.db)] : [basename(place.root), []];
  const read = surveyCheckout(realpathSync(place.checkout), name, facts);
  const found = { ...read, lessons: dropBroadTags(read.lessons) };
  const { ready, young } = splitByReadiness(found, minAge);
  const newest = ready.toSorted((a, b) => b.date.localeCompare(a.date)).slice(0, LESSONS_PER_PASS);
  const disputes = new Map<string, Dispute>();
  for (const conflict of findConflicts(newest, found.skills)) {
    const key = `${conflict.lesson.path} ${conflict.skill.name}`;
    disputes.set(key, [...(disputes.get(key) ?? []), conflict] as Dispute);
  }
  const disputed = new Set([...disputes.values()].filter(canResolve).map(([{ lesson }]) => lesson));
  const undisputed = newest.filter((lesson) => !disputed.has(lesson));
  const decayed = found.skills.flatMap(({ name, authorship, pinned, forgedOn, decayDays }) =>
    authorship !== 'foreign' && !pinned && forgedOn && daysSince(forgedOn) > decayDays
      ? { name, days: daysSince(forgedOn) }
      : [],
  );
  const outdated = 'db' in place ? outdatedIn(place, found) : [];

  return { survey: found, young, ready, undisputed, disputes: [...disputes.values()], decayed, outdated };
}

function outdatedIn({ db }: Project, { lessons, skills }: Survey): Assessment['outdated'] {
  return lessons.flatMap(({ path, factId: id, takeaways: [takeaway] }) => {
    if (!id || !takeaway || (factById(db, id)?.status ?? 'active') === 'active') return [];
    const holders = skills.filter((skill) => skill.lessons.includes(path));
    const stillSay = holders.filter((skill) => listSkillAdvice(skill).some(({ text }) => takeaway.startsWith(text)));
    return stillSay.map(({ name }) => ({ name, takeaway, id }));
  });
}

export function currentMonth(): string {
  return today().slice(0, 7);
}

/** Forge adds nothing to a skill that it did not write, and a branch needs that skill's lessons beside the new one. */
export function canResolve([{ skill }]: Dispute): boolean {
  return skill.authorship !== 'foreign';
}

/** What carries out the user's choices, and what the lessons' own words make of the clusters. */
export function planWithoutModel(
  survey: Survey,
  clusters: Cluster[],
  choices: Map<Dispute, Choice>,
): { chosen: Plan; themes: Plan } {
  const { folder, linksIn } = survey.target;
  const taken = new Set([
    ...survey.skills.map(({ name }) => name),
    ...listFileNames(folder),
    ...listFileNames(linksIn ?? folder),
  ]);
  // A sentence is revised once in a pass. A second lesson against it then meets what has taken its place.
  const revised = new Set<string>();
  const oldestFirst = [...choices].sort(([[a]], [[b]]) => a.lesson.date.localeCompare(b.lesson.date));
  const chosen = oldestFirst.flatMap(([dispute, choice]) => {
    const sentences = dispute.map(({ skill, statement }) => `${skill.name} ${statement}`);
    if (sentences.some((sentence) => revised.has(sentence))) return [];
    for (const sentence of choice === 'branch' ? [] : sentences) revised.add(sentence);
    if (canResolve(dispute)) return planChoice(dispute, choice, taken, currentMonth());
    const [{ skill, lesson }] = dispute;
    throw new Refusal(
      `Forge did not write the skill ${skill.name}, so it leaves it alone`,
      `Edit it, or ${lesson.path}.`,
    );
  });
  return { chosen: mergePlans(...chosen), themes: planClusters(clusters, taken, currentMonth()) };
}
