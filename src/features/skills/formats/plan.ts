import { parse, stringify } from 'yaml';
import * as z from 'zod/mini';
import { toOneLine } from '../../../lib/text/controls';
import { shorten } from '../../../lib/text/display';
import { readListField } from '../../../lib/text/front-matter';
import { asObject } from '../../../lib/text/json';
import { Unreadable } from '../../../lib/text/unreadable';
import { MAX_DESCRIPTION_CHARACTERS, normaliseLessonPath } from './skill';

const HEADING = '## Structured summary';

// Both names become paths, so they must not hold a separator, a drive or `..`.
const folderName = z
  .string()
  .check(z.trim(), z.regex(/^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/, 'must be kebab-case, of at most 64 characters'));
const fileName = z.string().check(
  z.overwrite((name) => name.trim().replace(/^references\//, '')),
  z.regex(/^(?=.{1,100}$)[A-Za-z0-9][\w-]*(?:\.[\w-]+)*\.md$/, 'must be the plain name of a .md file'),
);
const text = z.string('must be text').check(z.trim(), z.minLength(1, 'must not be empty'));
const makeListSchema = <Entry extends z.ZodMiniType>(entry: Entry) =>
  z.pipe(
    z.transform((value) => value || []),
    z.array(entry, 'must be a list'),
  );
const makeLessonsSchema = (minimum: number, message?: string) =>
  z.pipe(
    z.transform((value) => [...new Set(readListField(value).map(normaliseLessonPath))]),
    z.array(z.string()).check(z.minLength(minimum, message)),
  );
const rationale = z.nullish(z.string('must be text'));

const planSchema = z.strictObject({
  new_skills: makeListSchema(
    z.object({
      name: folderName,
      description: text.check(
        z.maxLength(MAX_DESCRIPTION_CHARACTERS, `must be at most ${MAX_DESCRIPTION_CHARACTERS} characters`),
      ),
      source_lessons: makeLessonsSchema(2, 'must name two or more lessons: one alone makes no skill'),
      skill_body: text,
      initial_references: makeListSchema(
        z.object({ filename: fileName, summary: text, source_lessons: makeLessonsSchema(0) }),
      ),
      rationale,
    }),
  ),
  consolidations: makeListSchema(
    z.object({
      target_skill: folderName,
      references_filename: fileName,
      source_lessons: makeLessonsSchema(1, 'must name a lesson'),
      summary: text,
      rationale,
    }),
  ),
  prunings: makeListSchema(
    z.object({ source_skill: folderName, into_umbrella: folderName, references_filename: fileName, rationale }),
  ),
  /** Not part of the memory-forge format: replaces one sentence of a skill. */
  revisions: makeListSchema(z.object({ target_skill: folderName, old_text: text, new_text: text, rationale })),
});

export type Plan = z.infer<typeof planSchema>;
const LISTS = ['new_skills', 'consolidations', 'prunings', 'revisions'] as const;

export function mergePlans(...plans: Partial<Plan>[]): Plan {
  return Object.fromEntries(LISTS.map((list) => [list, plans.flatMap((plan): object[] => plan[list] ?? [])])) as Plan;
}

export function isEmptyPlan(plan: Plan): boolean {
  return LISTS.every((list) => plan[list].length === 0);
}

export function validatePlan(value: unknown): Plan {
  const given = asObject(value);
  if (!given || (Object.keys(given).length > 0 && !LISTS.some((list) => list in given)))
    throw new Unreadable(`it has none of the lists ${LISTS.join(', ')}`);
  const { data, error } = planSchema.safeParse(Object.fromEntries(LISTS.map((list) => [list, given[list]])), {
    reportInput: true,
  });
  if (data) return data;
  const [{ path, message, input } = { path: [], message: '', input: undefined }] = error.issues;
  const found = typeof input === 'string' && input ? `, and is "${shorten(toOneLine(input), 40)}"` : '';
  const field = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
  throw new Unreadable(`${field.slice(1)} ${input === undefined ? 'is missing' : message}${found}`);
}

/** Reads the fenced block under the heading, or the whole text if that is bare YAML or JSON. */
export function parsePlan(document: string): Plan {
  const lines = document.replace(/\r\n?/g, '\n');
  const start = lines.search(/^#+\s*Structured summary/im);
  // A skill's body may hold fences of its own, which are indented further.
  const block = /^([ \t]*)(`{3,}|~{3,})[^\n]*\n([\s\S]*?)^\1\2[ \t]*$/m.exec(lines.slice(Math.max(start, 0)));
  const isBare = start < 0 && /^\s*(?:#.*\s+|---\s+)*(?:\{|\w+:)/.test(lines);
  if (!block && !isBare) throw new Unreadable(`it has no fenced YAML block under "${HEADING}"`);
  let value: unknown;
  try {
    value = parse(isBare ? lines : (block?.[3] ?? ''), { logLevel: 'error' });
  } catch (error) {
    throw new Unreadable(`its YAML is not valid (${toOneLine((error as Error).message.split(/:?\n/)[0] ?? '')})`);
  }
  return validatePlan(value ?? {});
}

export function formatPlan(plan: Plan): string {
  const lists = LISTS.filter((list) => plan[list].length > 0 || list !== 'revisions').map((list) => [list, plan[list]]);
  return `${HEADING}\n\n\`\`\`yaml\n${stringify(Object.fromEntries(lists), { lineWidth: 0, aliasDuplicateObjects: false })}\`\`\``;
}
