import { join } from 'node:path';
import type { Plan } from '../../skills/plan';
import { MAX_DESCRIPTION_CHARACTERS } from '../../skills/skill';
import type { FileChange } from '../../store/passes';
import { counted, oneLine, shorten } from '../../text/display';
import { Refusal } from '../errors';
import { Edits } from './edits';
import { LESSONS_FOLDER } from './lesson-files';
import { SkillEditor, safeText } from './skill-editor';
import type { Survey } from './survey';
import { requireOwnTarget } from './target';

export interface Outcome {
  changes: FileChange[];
  /** What the changes amount to, a line for each entry of the plan that does anything. */
  actions: string[];
  /** What the user has to see to. */
  warnings: string[];
}

/** What a plan would do to the files. It refuses the whole plan if any part breaks a rule, and writes nothing. */
export function outcomeOf(plan: Plan, survey: Survey): Outcome {
  const { checkout, target, unwritten } = survey;
  requireOwnTarget(checkout, target);
  const edits = new Edits(checkout);
  const editor = (name: string) => new SkillEditor(name, edits, survey);
  const [actions, warnings]: [string[], string[]] = [[], []];
  const step = (action: string, work: () => void) => {
    const before = edits.count;
    work();
    if (edits.count > before) actions.push(action);
  };
  const known = new Set([
    ...survey.lessons.map(({ path }) => path),
    ...survey.skills.flatMap(({ lessons }) => lessons),
  ]);
  const sources = (paths: string[]) => {
    const found = paths.map((given) => {
      const path = [given, `${LESSONS_FOLDER}/${given}`].find((candidate) => known.has(candidate));
      if (!path)
        throw new Refusal(
          `"${shorten(oneLine(given), 120)}" is no lesson that can be read`,
          `Name a file under ${LESSONS_FOLDER}/.`,
        );
      const text = unwritten.get(path);
      if (text) edits.write(checkout, join(checkout, path), text);
      return path;
    });
    return [...new Set(found)];
  };

  for (const entry of plan.new_skills) {
    const own = editor(entry.name);
    const lessons = sources(entry.source_lessons);
    if (lessons.length < 2) throw new Refusal(`${entry.name} rests on one lesson`, 'Give it two or more.');
    step(`${own.skill ? 'rewrite' : 'create'} ${entry.name}, from ${counted(lessons.length, 'lesson')}`, () => {
      const [description, body] = [oneLine(safeText(entry.description)), `\n\n${safeText(entry.skill_body)}\n`];
      const old = own.skill && own.extendable();
      // A plan that was applied before finds its lessons there, whatever has happened to the body since.
      const isApplied =
        lessons.every((path) => old?.lessons.includes(path)) &&
        (old?.authorship === 'edited' || old?.body.replaceAll('\r\n', '\n').startsWith(body));
      if (!old) own.create(description, body, lessons);
      else if (!isApplied) own.revise({ description, body, lessons });
      else if (old.authorship === 'edited') warnings.push(`A person has edited ${entry.name}, so it keeps its body.`);
      for (const { filename, summary, source_lessons } of entry.initial_references)
        own.addReference(filename, summary, sources(source_lessons));
    });
  }
  for (const { target_skill: name, old_text, new_text } of plan.revisions) {
    step(`revise a line of ${name}`, () => {
      if (!editor(name).replace(old_text, new_text))
        warnings.push(
          `A person has edited ${name}, so change this line yourself: "${shorten(oneLine(old_text), 120)}"`,
        );
    });
  }
  for (const { target_skill: name, references_filename: filename, summary, source_lessons } of plan.consolidations) {
    const action = `add ${counted(source_lessons.length, 'lesson')} to ${name}, in references/${filename}`;
    step(action, () => editor(name).addReference(filename, summary, sources(source_lessons)));
  }
  for (const { source_skill, into_umbrella, references_filename } of plan.prunings) {
    step(`fold ${source_skill} into ${into_umbrella}`, () =>
      fold(editor(source_skill), editor(into_umbrella), references_filename),
    );
  }
  return { changes: edits.changes, actions, warnings };
}

function fold(narrow: SkillEditor, umbrella: SkillEditor, filename: string): void {
  const { description, authorship } = umbrella.extendable();
  if (narrow.name === umbrella.name)
    throw new Refusal(`${narrow.name} cannot be folded into itself`, 'Name another umbrella.');
  if (!narrow.skill && umbrella.reference(filename) !== undefined) return;
  narrow.foldInto(umbrella, filename);
  // The agent must still find what was folded in.
  const addition = ` Also covers ${narrow.name.replaceAll('-', ' ')}.`;
  if (authorship === 'forged')
    umbrella.revise({ description: shorten(description, MAX_DESCRIPTION_CHARACTERS - addition.length) + addition });
}
