import { Refusal } from '../../../lib/errors';
import { listFileNames } from '../../../lib/files/files';
import { formatCount, slugify, takeStart } from '../../../lib/text/display';
import type { Lesson } from '../formats/lesson';
import { mergePlans, type Plan } from '../formats/plan';
import { currentMonth, MAX_DESCRIPTION_CHARACTERS } from '../formats/skill';
import type { Survey } from '../survey';
import type { Choice } from './choices';
import type { Cluster } from './clusters';
import { appendException, type Conflict, canResolve, type Dispute, HISTORY_HEADINGS } from './conflicts';
import { describeMission, formatAdvice, formatBody, formatDescription, formatSection, nameTheme } from './skill-text';
import { rankTopics } from './themes';

const MAX_NAME_CHARACTERS = 60;

/** Two plans: one for the user's choices about conflicts, and one for the clusters, in the lessons' own words. */
export function planWithoutModel({ target, skills }: Survey, clusters: Cluster[], choices: Map<Dispute, Choice>) {
  const folders = [target.folder, target.linksIn ?? target.folder];
  const takenNames = new Set([...skills.map(({ name }) => name), ...folders.flatMap(listFileNames)]);
  // Each sentence is revised at most once in a pass. The next pass checks other lessons against its replacement.
  const revised = new Set<string>();
  const oldestFirst = [...choices].sort(([[a]], [[b]]) => a.lesson.date.localeCompare(b.lesson.date));
  const chosen = oldestFirst.flatMap(([dispute, choice]) => {
    const sentences = dispute.map(({ skill, statement }) => `${skill.name} ${statement}`);
    if (sentences.some((sentence) => revised.has(sentence))) return [];
    for (const sentence of choice === 'branch' ? [] : sentences) revised.add(sentence);
    if (canResolve(dispute)) return planChoice(dispute, choice, takenNames);
    const [{ skill, lesson }] = dispute;
    throw new Refusal(
      `Forge did not write the skill ${skill.name}, so it leaves it alone`,
      `Edit it, or ${lesson.path}.`,
    );
  });
  return {
    chosen: mergePlans(...chosen),
    themes: mergePlans(...clusters.map((cluster) => planCluster(cluster, takenNames))),
  };
}

function planCluster({ lessons, skills: [umbrella, ...narrow] }: Cluster, takenNames: Set<string>): Partial<Plan> {
  if (!umbrella) return lessons.length > 1 ? { new_skills: [planNewSkill(lessons, takenNames)] } : {};
  const prunings = narrow.map(({ name }) => ({
    source_skill: name,
    into_umbrella: umbrella.name,
    references_filename: `${currentMonth()}-${name}.md`,
    rationale: 'Both are about the same theme.',
  }));
  const rationale = `${formatCount(lessons.length, 'lesson')} on the theme of this skill.`;
  const added = { ...planReference(umbrella.name, lessons), summary: formatAdvice(lessons), rationale };
  return { prunings, consolidations: lessons.length > 0 ? [added] : [] };
}

function planNewSkill(lessons: Lesson[], takenNames: Set<string>): Plan['new_skills'][number] {
  const theme = nameTheme(lessons);
  return {
    name: reserveName(`${slugify(theme) || 'project'}-lessons`, takenNames),
    description: formatDescription(lessons),
    source_lessons: lessons.map(({ path }) => path),
    skill_body: formatBody(`lessons about ${theme}`, lessons),
    initial_references: [],
    rationale: `${formatCount(lessons.length, 'lesson')} share the theme "${theme}".`,
  };
}

function planReference(skill: string, lessons: Lesson[]) {
  const topic = slugify(lessons.length === 1 ? (lessons[0]?.mission ?? '') : nameTheme(lessons)) || 'lessons';
  return {
    target_skill: skill,
    references_filename: `${currentMonth()}-${topic}.md`,
    source_lessons: lessons.map(({ path }) => path),
  };
}

/** Plans the user's choice about the conflicts between one lesson and one skill. */
function planChoice(conflicts: Dispute, choice: Choice, takenNames: Set<string>): Partial<Plan> {
  const [{ lesson, skill }] = conflicts;
  const statements = conflicts.map(({ statement }) => statement);
  const mission = describeMission(lesson);
  if (choice === 'branch') return { new_skills: [planBranch(conflicts, takenNames)] };

  const formatException = ({ statement, takeaway }: Conflict) => appendException(statement, takeaway, mission);
  const revisions = conflicts.map((conflict) => ({
    target_skill: skill.name,
    old_text: conflict.statement,
    new_text: choice === 'supersede' ? conflict.takeaway : formatException(conflict),
  }));
  const others = lesson.takeaways.filter((text) => !conflicts.some(({ takeaway }) => text.includes(takeaway)));
  const summary =
    choice === 'supersede'
      ? `${formatAdvice([lesson])}\n\n${formatSection(HISTORY_HEADINGS.replaced, statements)}`
      : formatAdvice([{ ...lesson, takeaways: [...conflicts.map(formatException), ...others] }]);
  const rationale = `The lesson contradicts the skill, and the choice was to ${choice} it.`;
  return { revisions, consolidations: [{ ...planReference(skill.name, [lesson]), summary, rationale }] };
}

/** The new skill's sources are the conflicting lesson and the old skill's lessons, since a skill needs two or more. */
function planBranch(conflicts: Dispute, takenNames: Set<string>): Plan['new_skills'][number] {
  const [{ lesson, skill, takeaway }] = conflicts;
  const mission = describeMission(lesson);
  const topic = rankTopics([lesson]).find((word) => !`${skill.name} ${skill.description}`.toLowerCase().includes(word));
  const when = mission ? `for work like "${mission}"` : `where this applies: ${takeaway}`;
  const others = conflicts.map(({ statement }) => `> ${statement}`).join('\n>\n');
  return {
    name: reserveName(`${slugify(skill.name)}-${slugify(topic ?? mission) || 'variant'}`, takenNames),
    description: takeStart(`Use instead of the ${skill.name} skill ${when}`, MAX_DESCRIPTION_CHARACTERS),
    source_lessons: [lesson.path, ...skill.lessons],
    skill_body: `${formatBody(`where ${skill.name} does not apply`, [lesson])}\n\n## Elsewhere\n\nFor other work the ${skill.name} skill holds:\n\n${others}`,
    initial_references: [],
    rationale: `The lesson contradicts ${skill.name}, and the choice was to branch.`,
  };
}

function reserveName(wanted: string, taken: Set<string>): string {
  const stem = wanted.slice(0, MAX_NAME_CHARACTERS).replace(/-$/, '');
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  taken.add(name);
  return name;
}
