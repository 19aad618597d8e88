import { join } from 'node:path';
import { Refusal } from '../../../lib/errors';
import { formatCount, shorten, today, toOneLine } from '../../../lib/text/display';
import type { Plan } from '../formats/plan';
import { LESSONS_FOLDER } from '../lesson-files';
import { rankTopics } from '../planning/themes';
import type { Survey } from '../survey';
import { requireProjectTarget } from '../target';
import type { FileChange } from './pass-table';
import { SkillEditor, sanitiseSkillText } from './skill-editor';
import { StagedFiles } from './staged-files';

const NEW_TOPICS = 3;

export interface StagedPlan {
  changes: FileChange[];
  /** What the changes amount to, a line for each entry of the plan that does anything. */
  actions: string[];
  /** What the user has to see to. */
  warnings: string[];
}

type Entry<List extends keyof Plan> = Plan[List][number];

/** What a plan would do to the files. It refuses the whole plan if any part breaks a rule, and writes nothing. */
export function stagePlan(plan: Plan, survey: Survey): StagedPlan {
  requireProjectTarget(survey.checkout, survey.target);
  return new Rehearsal(survey).of(plan);
}

/** Each step returns what it did, in words. That is reported only if it changed a file. */
class Rehearsal {
  private readonly edits: StagedFiles;
  private readonly warnings: string[] = [];

  constructor(private readonly survey: Survey) {
    this.edits = new StagedFiles(survey.checkout);
  }

  of(plan: Plan): StagedPlan {
    // A skill that this plan has made and folded before must not be made again.
    const folded = plan.prunings.filter((entry) => this.isFolded(entry)).map(({ source_skill }) => source_skill);
    const isLive = (name: string) => !folded.includes(name);
    const steps = [
      ...plan.new_skills.filter(({ name }) => isLive(name)).map((entry) => () => this.create(entry)),
      ...plan.revisions.filter(({ target_skill }) => isLive(target_skill)).map((entry) => () => this.revise(entry)),
      ...plan.consolidations
        .filter(({ target_skill }) => isLive(target_skill))
        .map((entry) => () => this.consolidate(entry)),
      ...plan.prunings.filter(({ source_skill }) => isLive(source_skill)).map((entry) => () => this.fold(entry)),
    ];
    const actions = steps.flatMap((step) => {
      const before = this.edits.count;
      const action = step();
      return this.edits.count > before ? action : [];
    });
    return { changes: this.edits.changes, actions, warnings: this.warnings };
  }

  private create({ name, description, skill_body, source_lessons, initial_references }: Entry<'new_skills'>): string {
    const editor = this.editor(name);
    const lessons = this.sources(source_lessons);
    if (lessons.length < 2) throw new Refusal(`${name} rests on one lesson`, 'Give it two or more.');
    const wanted = {
      description: toOneLine(sanitiseSkillText(description)),
      body: `\n\n${sanitiseSkillText(skill_body)}\n`,
      lessons,
    };
    const isNew = !editor.skill;
    if (isNew) editor.create(wanted.description, wanted.body, lessons);
    else this.rewrite(editor, wanted);
    for (const reference of initial_references)
      editor.addReference(reference.filename, reference.summary, this.sources(reference.source_lessons));
    return `${isNew ? 'create' : 'rewrite'} ${name}, from ${formatCount(lessons.length, 'lesson')}`;
  }

  /** For a skill that is there already: nothing if this very plan made it. Its old body is kept as a reference. */
  private rewrite(editor: SkillEditor, wanted: { description: string; body: string; lessons: string[] }): void {
    const { authorship, body, lessons } = editor.extendable();
    const holdsLessons = wanted.lessons.every((path) => lessons.includes(path));
    if (holdsLessons && authorship === 'edited')
      this.warnings.push(`A person has edited ${editor.name}, so it keeps its body.`);
    else if (!holdsLessons || !body.replaceAll('\r\n', '\n').startsWith(wanted.body)) {
      editor.revise(wanted);
      editor.addReference(`${today().slice(0, 7)}-earlier-version.md`, body.replaceAll('](references/', ']('), []);
    }
  }

  private revise({ target_skill: name, old_text, new_text }: Entry<'revisions'>): string {
    const line = `"${shorten(toOneLine(old_text), 120)}"`;
    const result = this.editor(name).replace(old_text, new_text);
    if (result === 'missing')
      throw new Refusal(`${name} does not say ${line}`, 'Give one of its sentences as old_text.');
    if (result === 'protected')
      this.warnings.push(`A person has edited ${name}, so change this line yourself: ${line}`);
    return `revise a line of ${name}`;
  }

  private consolidate({
    target_skill: name,
    references_filename,
    summary,
    source_lessons,
  }: Entry<'consolidations'>): string {
    const editor = this.editor(name);
    const held = editor.extendable().lessons;
    const paths = this.sources(source_lessons);
    editor.addReference(references_filename, summary, paths);
    const added = this.survey.lessons.filter(({ path }) => paths.includes(path) && !held.includes(path));
    editor.alsoCover(rankTopics(added).slice(0, NEW_TOPICS));
    return `add ${formatCount(paths.length, 'lesson')} to ${name}, in references/${references_filename}`;
  }

  private isFolded({ source_skill, into_umbrella, references_filename }: Entry<'prunings'>): boolean {
    const reference = this.editor(into_umbrella).reference(references_filename);
    return !this.editor(source_skill).skill && reference !== undefined;
  }

  private fold({ source_skill, into_umbrella, references_filename }: Entry<'prunings'>): string {
    if (source_skill === into_umbrella)
      throw new Refusal(`${source_skill} cannot be folded into itself`, 'Name another umbrella.');
    const umbrella = this.editor(into_umbrella);
    umbrella.extendable();
    this.editor(source_skill).foldInto(umbrella, references_filename);
    umbrella.alsoCover([source_skill]);
    return `fold ${source_skill} into ${into_umbrella}`;
  }

  private editor(name: string): SkillEditor {
    return new SkillEditor(name, this.edits, this.survey);
  }

  /** The lessons' paths from the checkout's root. One that is only in the memory so far is written out. */
  private sources(given: string[]): string[] {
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
      if (text) this.edits.write(checkout, join(checkout, path), text);
      return path;
    });
    return [...new Set(paths)];
  }
}
