import { extractTerms } from '../../../lib/text/terms';
import type { Lesson } from '../formats/lesson';
import { listSkillAdvice, type SkillWithReferences } from './conflicts';
import { contradicts } from './contradiction';
import { makeSimilarityMeasure, rankTopics, type Themed } from './themes';

const SAME_THEME = 0.19;
// Somebody may have meant two skills to be two, so it takes more to make them one.
const SAME_SKILL = 0.45;
const NARROW_LESSONS = 3;

/** Lessons of one theme, and the skills that already cover it, the broadest first. */
export interface Cluster {
  lessons: Lesson[];
  skills: SkillWithReferences[];
}

interface Group extends Cluster {
  members: Themed[];
  /** The sum of its members' affinities with those of each other group. */
  ties: Map<Group, number>;
}

/**
 * Joins the two groups that are most alike on average, until none are alike enough. A skill starts as the group of its
 * own lessons, so a pass that follows this one finds nothing more to join.
 */
export function clusterLessons(ready: Lesson[], all: Lesson[], skills: SkillWithReferences[]): Cluster[] {
  const byPath = new Map(all.map((lesson) => [lesson.path, lesson]));
  const groups = new Set<Group>([
    ...skills
      .filter(({ authorship }) => authorship !== 'foreign')
      .map((skill) => ({ lessons: [], skills: [skill], members: membersOf(skill, byPath), ties: new Map() })),
    ...ready.map((lesson) => ({ lessons: [lesson], skills: [], members: [lesson], ties: new Map() })),
  ]);
  const affinity = makeSimilarityMeasure([...new Set([...all, ...[...groups].flatMap(({ members }) => members)])]);
  for (const [index, one] of [...groups].entries()) {
    for (const other of [...groups].slice(0, index)) {
      const sum = one.members.flatMap((a) => other.members.map((b) => affinity(a, b))).reduce((a, b) => a + b);
      if (sum > 0) tie(one, other, sum);
    }
  }
  for (let pair = closest(groups); pair; pair = closest(groups)) {
    const [kept, joined] = pair;
    groups.delete(joined);
    for (const [other, sum] of joined.ties) {
      other.ties.delete(joined);
      if (other !== kept) tie(kept, other, (kept.ties.get(other) ?? 0) + sum);
    }
    kept.members.push(...joined.members);
    kept.lessons.push(...joined.lessons);
    kept.skills = broadestFirst([...kept.skills, ...joined.skills]);
  }
  joinNamesakes(groups);
  return [...groups].map(({ lessons, skills }) => ({
    lessons: lessons.sort((a, b) => a.path.localeCompare(b.path)),
    skills,
  }));
}

/** Groups that would get the same name are one theme, whatever else their lessons say. */
function joinNamesakes(groups: Set<Group>): void {
  const named = new Map<string, Group>();
  for (const group of [...groups].filter(({ members, skills }) => members.length > 1 || skills.length > 0)) {
    const [topic] = rankTopics(group.members).map((word) => extractTerms(word).join());
    const namesake = topic ? named.get(topic) : undefined;
    if (namesake && group.skills.length === 0) {
      namesake.lessons.push(...group.lessons);
      groups.delete(group);
    } else if (topic && !namesake) named.set(topic, group);
  }
}

/** A skill whose lesson files are gone is known by its name and description. */
function membersOf({ name, description, lessons }: SkillWithReferences, byPath: Map<string, Lesson>): Themed[] {
  const sources = lessons.flatMap((path) => byPath.get(path) ?? []);
  return sources.length > 0 ? sources : [{ mission: description, tags: name.split('-'), takeaways: [], failures: [] }];
}

function tie(one: Group, other: Group, sum: number): void {
  one.ties.set(other, sum);
  other.ties.set(one, sum);
}

function closest(groups: Set<Group>): [Group, Group] | undefined {
  let [best, pair]: [number, [Group, Group] | undefined] = [0, undefined];
  for (const one of groups) {
    for (const [other, sum] of one.ties) {
      const average = sum / (one.members.length * other.members.length);
      if (average <= best || average < SAME_THEME) continue;
      const areSkills = one.skills.length > 0 && other.skills.length > 0;
      if (!areSkills || (average >= SAME_SKILL && canFold([...one.skills, ...other.skills])))
        [best, pair] = [average, [one, other]];
    }
  }
  return pair;
}

function isFoldable({ authorship, pinned, lessons }: SkillWithReferences): boolean {
  return authorship === 'forged' && !pinned && lessons.length <= NARROW_LESSONS;
}

function broadestFirst(skills: SkillWithReferences[]): SkillWithReferences[] {
  return skills.toSorted(
    (a, b) => Number(isFoldable(a)) - Number(isFoldable(b)) || b.lessons.length - a.lessons.length,
  );
}

/** Two skills that contradict each other were branched on purpose. */
function canFold(skills: SkillWithReferences[]): boolean {
  if (!broadestFirst(skills).slice(1).every(isFoldable)) return false;
  const advice = skills.map(listSkillAdvice);
  return !advice.some((own, index) =>
    advice
      .slice(0, index)
      .flat()
      .some((other) => own.some((one) => contradicts(one, other))),
  );
}
