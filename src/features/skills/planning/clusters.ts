import { extractTerms } from '../../../lib/text/terms';
import type { Lesson } from '../formats/lesson';
import type { Skill } from '../formats/skill';
import { listSkillAdvice } from './conflicts';
import { contradicts } from './contradiction';
import { makeSimilarityMeasure, rankTopics, type Themed } from './themes';

const MIN_THEME_SIMILARITY = 0.19;
// Two skills may have been kept apart on purpose, so folding them needs a higher score.
const MIN_FOLD_SIMILARITY = 0.45;
const MAX_FOLDABLE_LESSONS = 3;

/** Lessons of one theme, and the skills that already cover it, the broadest first. */
export interface Cluster {
  lessons: Lesson[];
  skills: Skill[];
}

interface Group extends Cluster {
  /** Its new lessons, and the source lessons of its skills. */
  members: Themed[];
  /** For each other group, the sum of the similarities between the two groups' members. */
  similarities: Map<Group, number>;
}

/**
 * Average-linkage clustering: joins the two most similar groups until no pair is similar enough. Each skill starts as
 * a group of its source lessons, so a second pass finds nothing more to join.
 */
export function clusterLessons(ready: Lesson[], all: Lesson[], skills: Skill[]): Cluster[] {
  const byPath = new Map(all.map((lesson) => [lesson.path, lesson]));
  const groups = new Set<Group>([
    ...skills
      .filter(({ authorship }) => authorship !== 'foreign')
      .map((skill) => ({ lessons: [], skills: [skill], members: listMembers(skill, byPath), similarities: new Map() })),
    ...ready.map((lesson) => ({ lessons: [lesson], skills: [], members: [lesson], similarities: new Map() })),
  ]);
  const allMembers = [...groups].flatMap(({ members }) => members);
  const measureSimilarity = makeSimilarityMeasure([...new Set([...all, ...allMembers])]);
  for (const [index, one] of [...groups].entries()) {
    for (const other of [...groups].slice(0, index)) {
      const sum = one.members.flatMap((a) => other.members.map((b) => measureSimilarity(a, b))).reduce((a, b) => a + b);
      if (sum > 0) setSimilarity(one, other, sum);
    }
  }
  for (let pair = findClosestPair(groups); pair; pair = findClosestPair(groups)) {
    const [kept, joined] = pair;
    groups.delete(joined);
    for (const [other, sum] of joined.similarities) {
      other.similarities.delete(joined);
      if (other !== kept) setSimilarity(kept, other, (kept.similarities.get(other) ?? 0) + sum);
    }
    kept.members.push(...joined.members);
    kept.lessons.push(...joined.lessons);
    kept.skills = sortBroadestFirst([...kept.skills, ...joined.skills]);
  }
  joinGroupsWithSameName(groups);
  for (const { lessons } of groups) lessons.sort((a, b) => a.path.localeCompare(b.path));
  return [...groups].map(({ lessons, skills }) => ({ lessons, skills }));
}

/** Groups with the same top topic would make skills with the same name, so they are joined. */
function joinGroupsWithSameName(groups: Set<Group>): void {
  const named = new Map<string, Group>();
  for (const group of [...groups].filter(({ members, skills }) => members.length > 1 || skills.length > 0)) {
    const [topic] = rankTopics(group.members).map((word) => extractTerms(word).join());
    const earlier = topic ? named.get(topic) : undefined;
    if (earlier && group.skills.length === 0) {
      earlier.lessons.push(...group.lessons);
      groups.delete(group);
    } else if (topic && !earlier) named.set(topic, group);
  }
}

/** If a skill's lesson files are gone, its name and description stand in for them. */
function listMembers({ name, description, lessons }: Skill, byPath: Map<string, Lesson>): Themed[] {
  const sources = lessons.flatMap((path) => byPath.get(path) ?? []);
  return sources.length > 0 ? sources : [{ mission: description, tags: name.split('-'), takeaways: [], failures: [] }];
}

function setSimilarity(one: Group, other: Group, sum: number): void {
  one.similarities.set(other, sum);
  other.similarities.set(one, sum);
}

function findClosestPair(groups: Set<Group>): [Group, Group] | undefined {
  let [best, pair]: [number, [Group, Group] | undefined] = [0, undefined];
  for (const one of groups) {
    for (const [other, sum] of one.similarities) {
      const average = sum / (one.members.length * other.members.length);
      if (average <= best || average < MIN_THEME_SIMILARITY) continue;
      const areSkills = one.skills.length > 0 && other.skills.length > 0;
      if (!areSkills || (average >= MIN_FOLD_SIMILARITY && canFold([...one.skills, ...other.skills])))
        [best, pair] = [average, [one, other]];
    }
  }
  return pair;
}

function isFoldable({ authorship, pinned, lessons }: Skill): boolean {
  return authorship === 'forged' && !pinned && lessons.length <= MAX_FOLDABLE_LESSONS;
}

function sortBroadestFirst(skills: Skill[]): Skill[] {
  return skills.toSorted(
    (a, b) => Number(isFoldable(a)) - Number(isFoldable(b)) || b.lessons.length - a.lessons.length,
  );
}

/** Skills that contradict each other are never folded: `--resolve branch` split them on purpose. */
function canFold(skills: Skill[]): boolean {
  if (!sortBroadestFirst(skills).slice(1).every(isFoldable)) return false;
  const advice = skills.map(listSkillAdvice);
  return advice.every((own, index) => {
    const earlier = advice.slice(0, index).flat();
    return !own.some((one) => earlier.some((other) => contradicts(one, other)));
  });
}
