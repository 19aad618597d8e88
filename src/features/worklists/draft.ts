// Checks a list that an agent, a file or a link supplies.
import * as z from 'zod/mini';
import type { RankedItem } from '../../facts/tables/worklists';
import { findJsonProblem } from '../../hosts/settings/problems';
import { Refusal } from '../../lib/errors';
import { asObject } from '../../lib/text/json';

export interface Draft {
  title: string;
  recipe: string;
  items: RankedItem[];
}

export const MAX_ITEMS = 500;
const DRAFT_SHAPE =
  'A list is {"title": "…", "recipe": "…", "items": [{"id": "k3f9x"}]}, and an item may have a score, section, note and caveat.';

const text = (limit: number) =>
  z.string('must be text').check(z.trim(), z.maxLength(limit, `is longer than ${limit} characters`));
const required = (limit: number) => text(limit).check(z.minLength(1, 'is empty'));
const item = z.object(
  {
    id: required(40),
    score: z.nullish(z.number('must be a number')),
    section: z.nullish(text(200)),
    note: z.nullish(text(1000)),
    caveat: z.nullish(text(1000)),
  },
  'must be an object with an id',
);
const draft = z.object(
  { title: required(200), recipe: z.nullish(text(4000)), items: z.array(item, 'must be an array') },
  'must be an object',
);

export function parseDraftJson(json: string): Draft {
  if (json.trim() === '') throw new Refusal('the list is empty', DRAFT_SHAPE);
  const problem = findJsonProblem(json, z.unknown());
  if (problem) throw new Refusal(`line ${problem.line} of the list: ${problem.cause}`, DRAFT_SHAPE);
  return parseDraft(JSON.parse(json));
}

/** Fields that a list does not have are dropped, so what `show --json` prints can be put back. */
export function parseDraft(value: unknown): Draft {
  const given = asObject(value)?.items;
  if (Array.isArray(given) && given.length > MAX_ITEMS)
    throw new Refusal(`the list has ${given.length} items`, `A list holds at most ${MAX_ITEMS}.`);
  const { data, error } = draft.safeParse(value);
  if (!data) {
    const [{ path = [], message = '' } = {}] = error.issues;
    const [field = 'the list', index, name] = path;
    const subject =
      typeof index === 'number' ? `${name ? `the ${String(name)} of ` : ''}item ${index + 1}` : String(field);
    throw new Refusal(`${subject} ${message}`, DRAFT_SHAPE);
  }
  const items = data.items.map(({ id, score, section, note, caveat }) => ({
    id,
    ...(typeof score === 'number' && { score }),
    ...(section && { section }),
    ...(note && { note }),
    ...(caveat && { caveat }),
  }));
  return { title: data.title, recipe: data.recipe ?? '', items };
}
