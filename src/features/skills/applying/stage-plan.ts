import { join } from 'node:path';
import { Refusal } from '../../../lib/errors';
import { toOneLine } from '../../../lib/text/controls';
import { formatCount, shorten } from '../../../lib/text/display';
import type { Plan } from '../formats/plan';
import { currentMonth } from '../formats/skill';
import { LESSONS_FOLDER } from '../lesson-files';
import { rankTopics } from '../planning/themes';
import type { Survey } from '../survey';
import { requireProjectTarget } from '../target';
import type { FileChange } from './pass-table';
import { SkillEditor, sanitiseSkillText } from './skill-editor';
import { StagedFiles } from './staged-files';

const MAX_NEW_TOPICS = 3;

export interface StagedPlan {
  changes: FileChange[];
  /** One line for the user about each entry of the plan that changes a file. */
  actions: string[];
  /** What the user must do by hand. */
  warnings: string[];
}

type Entry<List extends keyof Plan> = Plan[List][number];

/** Works out a plan's file changes without writing them. Refuses the whole plan if any entry breaks a rule. */
export function stagePlan(plan: Plan, survey: Survey): StagedPlan {
  requireProjectTarget(survey.checkout, survey.target);
  return new PlanStager(survey).stage(plan);
}

/** The method for each kind of entry returns a line for the user, which is shown only if a file changed. */
class PlanStager {
  private readonly files: StagedFiles;
  private readonly warnings: string[] = [];

  constructor(private readonly survey: Survey) {
    this.files = new StagedFiles(survey.checkout);
  }

  stage(plan: Plan): StagedPlan {
    // When a plan is applied again, a skill that it has already created and folded must not be created again.
    const folded = plan.prunings.filter((entry) => this.isFolded(entry)).map(({ source_skill }) => source_skill);
    const actions: string[] = [];
    const stageEntry = (skill: string, step: () => string) => {
      if (folded.includes(skill)) return;
      const before = this.files.changeCount;
      const action = step();
      if (this.files.changeCount > before) actions.push(action);
    };
    for (const entry of plan.new_skills) stageEntry(entry.name, () => this.createSkill(entry));
    for (const entry of plan.revisions) stageEntry(entry.target_skill, () => this.reviseSentence(entry));
    for (const entry of plan.consolidations) stageEntry(entry.target_skill, () => this.consolidate(entry));
    for (const entry of plan.prunings) stageEntry(entry.source_skill, () => this.foldSkill(entry));
    return { changes: this.files.changes, actions, warnings: this.warnings };
  }

  private createSkill(entry: Entry<'new_skills'>): string {
    const { name } = entry;
    const editor = this.openSkill(name);
    const lessons = this.resolveLessons(entry.source_lessons);
    if (lessons.length < 2) throw new Refusal(`${name} rests on one lesson`, 'Give it two or more.');
    const description = toOneLine(sanitiseSkillText(entry.description));
    const body = `\n\n${sanitiseSkillText(entry.skill_body)}\n`;
    const isNew = !editor.skill;
    if (isNew) editor.create(description, body, lessons);
    else this.rewriteSkill(editor, { description, body, lessons });
    for (const reference of entry.initial_references)
      editor.addReference(reference.filename, reference.summary, this.resolveLessons(reference.source_lessons));
    return `${isNew ? 'create' : 'rewrite'} ${name}, from ${formatCount(lessons.length, 'lesson')}`;
  }

  /** Replaces an existing skill's body and keeps the old one as a reference, unless the skill already matches the plan. */
  private rewriteSkill(editor: SkillEditor, wanted: { description: string; body: string; lessons: string[] }): void {
    const { authorship, body, lessons } = editor.requireExtendable();
    const holdsLessons = wanted.lessons.every((path) => lessons.includes(path));
    if (holdsLessons && authorship === 'edited')
      this.warnings.push(`A person has edited ${editor.name}, so it keeps its body.`);
    else if (!holdsLessons || !body.replaceAll('\r\n', '\n').startsWith(wanted.body)) {
      editor.revise(wanted);
      editor.addReference(`${currentMonth()}-earlier-version.md`, body.replaceAll('](references/', ']('), []);
    }
  }

  private reviseSentence({ target_skill: name, old_text, new_text }: Entry<'revisions'>): string {
    const line = `"${shorten(toOneLine(old_text), 120)}"`;
    const result = this.openSkill(name).replaceAdvice(old_text, new_text);
    if (result === 'missing')
      throw new Refusal(`${name} does not say ${line}`, 'Give one of its sentences as old_text.');
    if (result === 'protected')
      this.warnings.push(`A person has edited ${name}, so change this line yourself: ${line}`);
    return `revise a line of ${name}`;
  }

  private consolidate(entry: Entry<'consolidations'>): string {
    const { target_skill: name, references_filename, summary, source_lessons } = entry;
    const editor = this.openSkill(name);
    const held = editor.requireExtendable().lessons;
    const paths = this.resolveLessons(source_lessons);
    editor.addReference(references_filename, summary, paths);
    const added = this.survey.lessons.filter(({ path }) => paths.includes(path) && !held.includes(path));
    editor.addTopics(rankTopics(added).slice(0, MAX_NEW_TOPICS));
    return `add ${formatCount(paths.length, 'lesson')} to ${name}, in references/${references_filename}`;
  }

  private isFolded({ source_skill, into_umbrella, references_filename }: Entry<'prunings'>): boolean {
    const reference = this.openSkill(into_umbrella).readReference(references_filename);
    return !this.openSkill(source_skill).skill && reference !== undefined;
  }

  private foldSkill({ source_skill, into_umbrella, references_filename }: Entry<'prunings'>): string {
    if (source_skill === into_umbrella)
      throw new Refusal(`${source_skill} cannot be folded into itself`, 'Name another umbrella.');
    const umbrella = this.openSkill(into_umbrella);
    umbrella.requireExtendable();
    this.openSkill(source_skill).foldInto(umbrella, references_filename);
    umbrella.addTopics([source_skill]);
    return `fold ${source_skill} into ${into_umbrella}`;
  }

  private openSkill(name: string): SkillEditor {
    return new SkillEditor(name, this.files, this.survey);
  }

  /** Returns the lessons' paths from the checkout's root, and stages a file for each one that is only in the memory. */
  private resolveLessons(given: string[]): string[] {
    const { checkout, lessons, skills, unwritten } = this.survey;
    const isKnown = (path: string) =>
      lessons.some((lesson) => lesson.path === path) || skills.some((skill) => skill.lessons.includes(path));
    const paths = given.map((written) => {
      const path = [written, `${LESSONS_FOLDER}/${written}`].find(isKnown);
      if (!path)
        throw new Refusal(
          `"${shorten(toOneLine(written), 120)}" is no lesson that can be read`,
          `Name a file under ${LESSONS_FOLDER}/.`,
        );
      const text = unwritten.get(path);
      if (text) this.files.write(checkout, join(checkout, path), text);
      return path;
    });
    return [...new Set(paths)];
  }
}
