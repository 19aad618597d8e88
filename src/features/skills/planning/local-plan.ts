// Plans that need no model.
import { formatCount, slugify, takeStart } from '../../../lib/text/display';
import type { Lesson } from '../formats/lesson';
import { mergePlans, type Plan } from '../formats/plan';
import { MAX_DESCRIPTION_CHARACTERS } from '../formats/skill';
import type { Choice } from './choices';
import type { Cluster } from './clusters';
import { appendException, type Conflict, type Dispute, HISTORY_HEADINGS } from './conflicts';
import { describeMission, formatAdvice, formatBody, formatDescription, formatSection, nameTheme } from './skill-text';
import { rankTopics } from './themes';

const MAX_NAME_CHARACTERS = 60;

/** Adds the new skills' names to `takenNames`. `month` is YYYY-MM. */
export function planClusters(clusters: Cluster[], takenNames: Set<string>, month: string): Plan {
  const plans = clusters.map(({ lessons, skills: [umbrella, ...narrow] }): Partial<Plan> => {
    const theme = nameTheme(lessons);
    if (!umbrella) return lessons.length > 1 ? { new_skills: [planNewSkill(lessons, theme, takenNames)] } : {};
    const prunings = narrow.map(({ name }) => ({
      source_skill: name,
      into_umbrella: umbrella.name,
      references_filename: `${month}-${name}.md`,
      rationale: 'Both are about the same theme.',
    }));
    const rationale = `${formatCount(lessons.length, 'lesson')} on the theme of this skill.`;
    const added = { ...planReference(umbrella.name, lessons, month), summary: formatAdvice(lessons), rationale };
    return { prunings, consolidations: lessons.length > 0 ? [added] : [] };
  });
  return mergePlans(...plans);
}

function planNewSkill(lessons: Lesson[], theme: string, takenNames: Set<string>): Plan['new_skills'][number] {
  return {
    name: reserveName(`${slugify(theme) || 'project'}-lessons`, takenNames),
    description: formatDescription(lessons),
    source_lessons: lessons.map(({ path }) => path),
    skill_body: formatBody(`lessons about ${theme}`, lessons),
    initial_references: [],
    rationale: `${formatCount(lessons.length, 'lesson')} share the theme "${theme}".`,
  };
}

function planReference(skill: string, lessons: Lesson[], month: string) {
  const topic = slugify(lessons.length === 1 ? (lessons[0]?.mission ?? '') : nameTheme(lessons)) || 'lessons';
  return {
    target_skill: skill,
    references_filename: `${month}-${topic}.md`,
    source_lessons: lessons.map(({ path }) => path),
  };
}

/** Plans the user's choice about the conflicts between one lesson and one skill. */
export function planChoice(conflicts: Dispute, choice: Choice, takenNames: Set<string>, month: string): Plan {
  const [{ lesson, skill }] = conflicts;
  const statements = conflicts.map(({ statement }) => statement);
  const mission = describeMission(lesson);
  if (choice === 'branch') return mergePlans({ new_skills: [planBranch(conflicts, takenNames)] });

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
  return mergePlans({
    revisions,
    consolidations: [{ ...planReference(skill.name, [lesson], month), summary, rationale }],
  });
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
