import { parseDocument } from 'yaml';
import { sha256 } from '../../../lib/text/digest';
import { today } from '../../../lib/text/display';
import {
  formatMarkdown,
  parseMarkdown,
  readIsoDate,
  readListField,
  readTextField,
  splitFrontMatter,
} from '../../../lib/text/front-matter';
import { asObject } from '../../../lib/text/json';

const ORIGIN = 'memory-forge';
const DECAY_DAYS = 90;
export const MAX_DESCRIPTION_CHARACTERS = 500;

export interface Skill {
  /** The folder's name, which is what Claude Code lists. */
  name: string;
  description: string;
  body: string;
  /** `forged`: the body is as Forge wrote it. `edited`: a person has changed it. `foreign`: Forge did not write it. */
  authorship: 'forged' | 'edited' | 'foreign';
  lessons: string[];
  pinned: boolean;
  /** The day on which it last got new evidence. */
  forgedOn: string | undefined;
  decayDays: number;
  /** The text of each file under references/. The survey fills this in. */
  references: string[];
}

export function parseSkill(name: string, text: string): Skill {
  const { fields } = parseMarkdown(text);
  const { body } = splitFrontMatter(text);
  const metadata = asObject(fields.metadata) ?? {};
  // Git on Windows converts line ends, which does not count as an edit.
  const hash = readTextField(metadata.origin_hash);
  const isAsWritten = hash === sha256(body) || hash === sha256(body.replaceAll('\r\n', '\n'));
  return {
    name,
    description: readTextField(fields.description) ?? '',
    body,
    authorship: readTextField(metadata.origin) !== ORIGIN ? 'foreign' : isAsWritten ? 'forged' : 'edited',
    lessons: readListField(metadata.source_lessons).map(normaliseLessonPath),
    pinned: /^(?:true|yes|on|1)$/i.test(readTextField(metadata.pinned) ?? readTextField(fields.pinned) ?? ''),
    forgedOn: readIsoDate(metadata, 'forged_at', text),
    decayDays: Number(/^\d+$/.exec(readTextField(metadata.decay_after_days) ?? '')?.[0] ?? DECAY_DAYS),
    references: [],
  };
}

export function normaliseLessonPath(written: string): string {
  return written.replaceAll('\\', '/').replace(/^\.\//, '');
}

export function formatSkillFile(name: string, description: string, body: string, lessons: string[]): string {
  const metadata = {
    origin: ORIGIN,
    origin_hash: sha256(body),
    source_lessons: lessons,
    forged_at: new Date().toISOString(),
    decay_after_days: DECAY_DAYS,
    pinned: false,
  };
  return formatMarkdown({ name, description, metadata }, body);
}

/** Updates the given fields. All others stay as they are, and so does the body, byte for byte, unless one is given. */
export function reviseSkillFile(text: string, { lessons, body, description }: Partial<Skill>): string {
  const old = splitFrontMatter(text);
  const document = parseDocument(old.yaml.replaceAll('\r\n', '\n'));
  if (description !== undefined) document.set('description', description);
  if (body !== undefined) document.setIn(['metadata', 'origin_hash'], sha256(body.replaceAll('\r\n', '\n')));
  document.setIn(['metadata', 'source_lessons'], document.createNode(lessons));
  document.setIn(['metadata', 'forged_at'], new Date().toISOString());
  const matchLineEnds = (part: string) => (old.yaml.includes('\r\n') ? part.replace(/\r?\n/g, '\r\n') : part);
  const head = `${text.startsWith('\ufeff') ? '\ufeff' : ''}---\n${document.toString({ lineWidth: 0 })}---`;
  return matchLineEnds(head) + (body === undefined ? old.body : matchLineEnds(body));
}

/** YYYY-MM, with which the name of a new reference file starts. */
export function currentMonth(): string {
  return today().slice(0, 7);
}
