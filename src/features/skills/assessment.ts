import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { factById, lessonFacts } from '../../facts/tables/facts';
import { daysSince } from '../../lib/text/display';
import type { Place } from '../../workspace/locate';
import { nameOf, type Project } from '../../workspace/open';
import type { Lesson } from './formats/lesson';
import type { Skill } from './formats/skill';
import { canResolve, type Dispute, findConflicts, listSkillAdvice } from './planning/conflicts';
import { dropBroadTags } from './planning/themes';
import { type Survey, splitByReadiness, surveyCheckout } from './survey';

// Clustering compares every pair of lessons. Older ones wait for a later pass.
const LESSONS_PER_PASS = 600;

/** What a pass has to work on, and what it has to report. */
export interface Assessment {
  survey: Survey;
  /** Lessons that no skill holds: those under the minimum age, and the rest. */
  young: Lesson[];
  ready: Lesson[];
  /** The ready lessons that this pass may use: those that wait for no choice about a conflict. */
  undisputed: Lesson[];
  disputes: Dispute[];
  decayed: { name: string; days: number }[];
  /** Advice that a skill still gives, from a fact that the user has since replaced or forgotten. */
  outdated: { name: string; takeaway: string; id: string }[];
}

/** Given a place with no store, as in CI, it reads the lesson files alone. */
export function assessLessons(place: Place | Project, minAge: number): Assessment {
  const [name, facts] = 'db' in place ? [nameOf(place), lessonFacts(place.db)] : [basename(place.root), []];
  const surveyed = surveyCheckout(realpathSync(place.checkout), name, facts);
  const survey = { ...surveyed, lessons: dropBroadTags(surveyed.lessons) };
  const { ready, young } = splitByReadiness(survey, minAge);
  const newest = ready.toSorted((a, b) => b.date.localeCompare(a.date)).slice(0, LESSONS_PER_PASS);
  const disputes = new Map<string, Dispute>();
  for (const conflict of findConflicts(newest, survey.skills)) {
    const key = `${conflict.lesson.path} ${conflict.skill.name}`;
    disputes.set(key, [...(disputes.get(key) ?? []), conflict] as Dispute);
  }
  const disputed = new Set([...disputes.values()].filter(canResolve).map(([{ lesson }]) => lesson));
  const undisputed = newest.filter((lesson) => !disputed.has(lesson));
  const decayed = survey.skills.flatMap(({ name, authorship, pinned, forgedOn, decayDays }) =>
    authorship !== 'foreign' && !pinned && forgedOn && daysSince(forgedOn) > decayDays
      ? { name, days: daysSince(forgedOn) }
      : [],
  );
  const outdated = 'db' in place ? findOutdatedAdvice(place, survey) : [];
  return { survey, young, ready, undisputed, disputes: [...disputes.values()], decayed, outdated };
}

function findOutdatedAdvice({ db }: Project, { lessons, skills }: Survey): Assessment['outdated'] {
  return lessons.flatMap(({ path, factId: id, takeaways: [takeaway] }) => {
    if (!id || !takeaway || (factById(db, id)?.status ?? 'active') === 'active') return [];
    const holders = skills.filter((skill) => skill.lessons.includes(path));
    const givesAdvice = (skill: Skill) => listSkillAdvice(skill).some(({ text }) => takeaway.startsWith(text));
    return holders.filter(givesAdvice).map(({ name }) => ({ name, takeaway, id }));
  });
}
