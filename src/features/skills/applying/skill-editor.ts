import { isUtf8 } from 'node:buffer';
import { basename, join, relative, sep } from 'node:path';
import { Refusal } from '../../../lib/errors';
import { isLink } from '../../../lib/files/files';
import { redact } from '../../../lib/secrets/redact';
import { stripControls } from '../../../lib/text/controls';
import { extractTerms, measureCoverage } from '../../../lib/text/terms';
import { disarmCommands } from '../formats/markdown';
import { formatSkillFile, MAX_DESCRIPTION_CHARACTERS, parseSkill, reviseSkillFile, type Skill } from '../formats/skill';
import { HISTORY_HEADINGS, replaceSentence } from '../planning/conflicts';
import type { Survey } from '../survey';
import type { StagedFiles } from './staged-files';

/** Stages changes to one skill. It refuses to touch a foreign skill, or a body that a person has edited. */
export class SkillEditor {
  private readonly folder: string;
  private readonly file: string;
  private readonly surveyed: Survey['skills'][number] | undefined;

  constructor(
    readonly name: string,
    private readonly files: StagedFiles,
    private readonly survey: Survey,
  ) {
    this.surveyed = survey.skills.find((skill) => skill.name === name);
    this.folder = this.surveyed?.folder ?? join(survey.target.folder, name);
    this.file = join(this.folder, 'SKILL.md');
  }

  /** Undefined if there is no such skill. */
  get skill(): Skill | undefined {
    if (this.surveyed?.authorship === 'foreign') return this.surveyed;
    const bytes = this.files.read(this.file);
    if (bytes && !isUtf8(bytes)) throw new Refusal(`the skill ${this.name} is not saved as UTF-8`, 'Save it as UTF-8.');
    return bytes && parseSkill(this.name, bytes.toString());
  }

  requireExtendable(): Skill {
    const { skill, name } = this;
    if (!skill) throw new Refusal(`there is no skill ${name}`, 'Name one that exists, or add it under new_skills.');
    if (skill.authorship !== 'foreign') return skill;
    throw new Refusal(`Forge did not write the skill ${name}, so it leaves it alone`, 'Use a skill of another name.');
  }

  requireRewritable(): Skill {
    const skill = this.requireExtendable();
    if (skill.authorship === 'forged') return skill;
    throw new Refusal(
      `a person has edited the skill ${this.name}, so it keeps its body`,
      'Add to it with a consolidation.',
    );
  }

  create(description: string, body: string, lessons: string[]): void {
    const { linksIn } = this.survey.target;
    const link = linksIn && join(linksIn, this.name);
    if ((link && this.files.readState(link)) || isLink(this.folder))
      throw new Refusal(`something else has the name ${this.name}`, 'Give the skill another name.');
    this.write(this.file, formatSkillFile(this.name, description, body, lessons));
    if (link) this.files.link(link, this.folder);
  }

  /** Writes nothing if nothing differs, so that a plan can be applied twice. */
  revise(changes: { lessons?: string[]; body?: string; description?: string }): void {
    const skill = changes.body === undefined ? this.requireExtendable() : this.requireRewritable();
    const lessons = [...new Set([...skill.lessons, ...(changes.lessons ?? [])])];
    const { body = skill.body, description = skill.description } = changes;
    if (lessons.length === skill.lessons.length && body === skill.body && description === skill.description) return;
    const text = this.files.read(this.file)?.toString() ?? '';
    this.write(this.file, reviseSkillFile(text, { ...changes, lessons }));
  }

  readReference(filename: string): string | undefined {
    return this.files.read(this.referencePath(filename))?.toString();
  }

  /** Creates the reference file or appends to it, and links it from the body unless a person has edited that. */
  addReference(filename: string, text: string, lessons: string[]): void {
    const { authorship, body } = this.requireExtendable();
    const old = this.files.read(this.referencePath(filename));
    const safe = sanitiseSkillText(text);
    if (!old?.toString().replaceAll('\r\n', '\n').includes(safe)) {
      const sources =
        lessons.length > 0 ? `\n${lessons.map((path) => `> From ${disarmCommands(path)}\n`).join('')}` : '';
      const addition = Buffer.from(`${old ? '\n' : ''}${safe}\n${sources}`);
      this.write(this.referencePath(filename), Buffer.concat(old ? [old, addition] : [addition]));
    }
    const isUnlisted = authorship === 'forged' && !body.includes(`references/${filename}`);
    this.revise({ lessons, body: isUnlisted ? appendReferenceLink(body, filename) : undefined });
  }

  /** Replaces a sentence in the references, and in the body unless a person has edited that (`protected`). */
  replaceAdvice(oldText: string, newText: string): 'replaced' | 'protected' | 'missing' {
    const { authorship, body } = this.requireExtendable();
    const safe = sanitiseSkillText(newText);
    const references = this.files.listEntries(join(this.folder, 'references')).flatMap((path) => {
      const bytes = this.files.read(path);
      return bytes && isUtf8(bytes) ? { path, text: bytes.toString() } : [];
    });
    const replaceIn = (text: string) => replaceSentence(text, oldText, safe);
    const texts = [body, ...references.map(({ text }) => text)];
    if (!texts.some((text) => replaceIn(text) !== text || text.includes(safe))) return 'missing';
    for (const { path, text } of references) this.write(path, replaceIn(text));
    if (authorship === 'forged') this.revise({ body: replaceIn(body) });
    return authorship === 'forged' || replaceIn(body) === body ? 'replaced' : 'protected';
  }

  /** Adds the topics to the description if they fit, since the agent decides by that alone whether to load a skill. */
  addTopics(topics: string[]): void {
    const { authorship, description } = this.requireExtendable();
    const words = topics.map((topic) => topic.replaceAll('-', ' '));
    const missing = words.filter((topic) => measureCoverage(extractTerms(topic), extractTerms(description)) < 1);
    const extended = `${description.replace(/(?<![.!?…])$/, '.')} Also covers ${sanitiseSkillText(missing.join(', '))}.`;
    if (authorship === 'forged' && missing.length > 0 && extended.length <= MAX_DESCRIPTION_CHARACTERS)
      this.revise({ description: extended });
  }

  /** Moves every file of this skill under the umbrella's references/, and removes it. */
  foldInto(umbrella: SkillEditor, filename: string): void {
    const { body, description, lessons, pinned } = this.requireRewritable();
    if (pinned)
      throw new Refusal(`the skill ${this.name} is pinned, so it is never pruned`, 'Take it out of the plan.');
    let text = `> Once the skill ${this.name}: ${description}\n\n${body.trim()}`;
    for (const path of this.listFiles(this.folder).filter((other) => other !== this.file)) {
      const own = relative(this.folder, path).replaceAll(sep, '/');
      let name = own.replace(/^references\//, '');
      while (name === filename || this.files.readState(umbrella.referencePath(name))) name = `${this.name}-${name}`;
      const state = this.files.readState(path);
      if (state?.type !== 'file') throw new Refusal(`the skill ${this.name} holds a link, ${own}`, 'Fold it by hand.');
      umbrella.write(umbrella.referencePath(name), Buffer.from(state.bytes, 'latin1'), state.mode);
      text = text.replaceAll(`(${own})`, `(${name})`);
    }
    umbrella.addReference(filename, text, lessons);
    const { linksIn } = this.survey.target;
    const link = linksIn && join(linksIn, this.name);
    if (link && this.files.readState(link)?.type === 'link') this.files.remove(link);
    this.files.remove(this.folder);
  }

  private listFiles(folder: string): string[] {
    return this.files
      .listEntries(folder)
      .flatMap((path) => (this.files.readState(path)?.type === 'folder' ? this.listFiles(path) : path));
  }

  private referencePath(filename: string): string {
    return join(this.folder, 'references', filename);
  }

  private write(file: string, content: string | Buffer, mode?: number): void {
    this.files.write(this.survey.target.root, file, content, mode);
  }
}

/** Removes secrets, control characters and command syntax from a plan's text. */
export function sanitiseSkillText(text: string): string {
  return disarmCommands(stripControls(redact(text)))
    .replaceAll('\r\n', '\n')
    .trim();
}

function appendReferenceLink(body: string, filename: string): string {
  const heading = `## ${HISTORY_HEADINGS.references}`;
  const isLast = body.includes(heading) && body.lastIndexOf('\n#') + 1 === body.lastIndexOf(heading);
  return `${body.trimEnd()}\n${isLast ? '' : `\n${heading}\n\n`}- [${basename(filename, '.md')}](references/${filename})\n`;
}
