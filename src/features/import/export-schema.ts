// The schema of the lines that `forge export` prints. A file may have been edited or cut, so each line is checked.
// Only the later parts of a synced log have `earlier` and `sameTextKeys`, which say what came before them.

import * as z from 'zod/mini';
import { CLEARABLE_FIELDS, WITHDRAWAL_CAUSES } from '../../facts/events';
import {
  CATEGORIES,
  COMMITMENTS,
  KINDS,
  ORIGINS,
  PRIORITIES,
  SCOPES,
  SEVERITIES,
  STRENGTHS,
  TASK_STATES,
} from '../../facts/facts';
import { redactAndCut } from '../../facts/privacy/storable';
import { READINGS } from '../../facts/tables/notes';
import { WHOLE_ID } from '../../lib/text/hash';
import { asObject } from '../../lib/text/json';
import { END_REASONS, TURN_KINDS } from '../../store/turn';

const name = z.string().check(z.minLength(1), z.maxLength(500));
const id = z.string().check(z.regex(WHOLE_ID));
const at = z.iso.datetime({ precision: 3 });
const words = z.string().check(z.overwrite(redactAndCut));

const statement = z.object({
  kind: z.enum(KINDS),
  text: words,
  quote: words,
  confidence: z.number().check(z.gte(0), z.lte(1)),
  origin: z.optional(z.enum(ORIGINS)),
  reason: z.optional(words),
  category: z.optional(z.enum(CATEGORIES)),
  commitment: z.optional(z.enum(COMMITMENTS)),
  alternatives: z.optional(z.array(words)),
  strength: z.optional(z.enum(STRENGTHS)),
  scope: z.optional(z.enum(SCOPES)),
  condition: z.optional(words),
  options: z.optional(z.array(words)),
  state: z.optional(z.enum(TASK_STATES)),
  priority: z.optional(z.enum(PRIORITIES)),
  due: z.optional(name),
  branch: z.optional(name),
  appliesTo: z.optional(
    z.object({ path: z.optional(words), branch: z.optional(name), everywhere: z.optional(z.literal(true)) }),
  ),
  personal: z.optional(z.boolean()),
  overrides: z.optional(z.array(id)),
  keptOver: z.optional(z.array(id)),
  keptBeside: z.optional(z.array(id)),
});
const amendment = z.partial(z.omit(statement, { quote: true }));
const source = z.object({
  sessionId: z.nullable(name),
  promptId: z.nullable(name),
  speaker: z.enum(['user', 'agent']),
  at,
  author: z.optional(words),
});

const eventSchema = <const Type extends string, Shape extends z.core.$ZodShape>(
  types: Type[],
  shape: Shape,
  subject = id,
) =>
  z.object({
    record: z.literal('event'),
    type: z.literal(types),
    subject,
    change: name,
    at,
    clock: z.optional(at),
    ...shape,
    model: z.optional(name),
    turn: z.optional(name),
    earlier: z.optional(z.object({ inChange: z.int().check(z.gte(0)), inLog: z.boolean() })),
  });

const exportLine = z.discriminatedUnion('record', [
  z.object({ record: z.literal('forge'), name: words, purges: z.optional(z.array(at)) }),
  z.object({
    record: z.literal('session'),
    id: name,
    startedAt: at,
    lastAt: at,
    endReason: z.nullable(z.enum(END_REASONS)),
    branch: z.nullable(name),
    parentId: z.nullable(name),
  }),
  z.object({
    record: z.literal('turn'),
    key: name,
    sessionId: z.nullable(name),
    promptId: z.nullable(name),
    kind: z.enum(TURN_KINDS),
    text: words,
    at,
    highlights: z.array(z.tuple([z.int(), z.int(), z.number()])),
    rowId: z.optional(name),
    scripted: z.optional(z.boolean()),
    sameTextKeys: z.optional(z.array(name)),
  }),
  z.discriminatedUnion('type', [
    eventSchema(['added'], { statement, source }),
    eventSchema(['repeated'], { quote: words, source, amendment: z.optional(amendment) }),
    eventSchema(['edited'], {
      resets: z.optional(z.enum(['wording', 'kind'])),
      amendment,
      clears: z.optional(z.array(z.enum(CLEARABLE_FIELDS))),
    }),
    eventSchema(['reworded'], { amendment }),
    eventSchema(['merged'], { with: id }),
    eventSchema(['kept'], { over: z.optional(id), amendment: z.optional(amendment) }),
    eventSchema(['forgotten'], { quote: z.optional(words) }),
    eventSchema(['approved', 'locked', 'confirmed', 'removed', 'acknowledged', 'resolved'], {}),
    eventSchema(['restored'], { byUser: z.optional(z.literal(true)) }),
    eventSchema(['superseded', 'settled'], { by: z.optional(id), quote: z.optional(words) }),
    eventSchema(['moved'], { state: z.enum(TASK_STATES), quote: z.optional(words) }),
    eventSchema(['shared'], { file: name, digest: name, author: z.optional(words) }),
    eventSchema(['ran'], { succeeded: z.boolean() }),
    eventSchema(['branch-renamed'], { from: name, to: name }),
    eventSchema(['raised'], { facts: z.tuple([id, id]), severity: z.enum(SEVERITIES) }),
    eventSchema(['undone'], {}, name),
    eventSchema(['withdrawn'], { cause: z.optional(z.enum(WITHDRAWAL_CAUSES)) }, name),
  ]),
  z.object({
    record: z.literal('note'),
    key: name,
    sessionId: z.nullable(name),
    turnKey: z.nullable(name),
    at,
    kind: z.enum([...KINDS, 'done', 'learned']),
    text: words,
    replaces: z.nullable(name),
    factId: z.nullable(id),
    refusal: z.nullable(words),
  }),
  z.object({ record: z.literal('reading'), turnKey: name, how: z.enum(READINGS) }),
  z.object({ record: z.literal('edit'), sessionId: name, path: words, at }),
  z.object({ record: z.literal('branch'), sessionId: name, until: at, branch: z.nullable(name) }),
  z.object({ record: z.literal('plan-file'), sessionId: name, path: words }),
  z.object({
    record: z.literal('worklist'),
    id: z.string().check(z.regex(/^\w{1,20}$/)),
    title: words,
    recipe: words,
    writtenAt: at,
    updatedAt: at,
    dismissedAt: z.optional(at),
    items: z.array(
      z.object({
        id,
        score: z.optional(z.number()),
        section: z.optional(words),
        note: z.optional(words),
        caveat: z.optional(words),
        seen: z.record(z.string().check(z.regex(/^[a-z]+$/)), z.string().check(z.regex(/^[\w-]+$/))),
        handledAt: z.optional(at),
      }),
    ),
  }),
  z.object({ record: z.literal('restoration'), sessionId: name, at, facts: z.array(id) }),
  z.object({ record: z.literal('purge'), hash: name, words: z.int().check(z.gte(0), z.lte(100)), at }),
]);

export type ExportLine = z.infer<typeof exportLine>;

export function parseExportLine(value: object): ExportLine | undefined {
  const { data } = exportLine.safeParse(value);
  return data && restoreFieldOrder(value, data);
}

/** Zod returns fields in the schema's order. In their original order, exporting an import gives the same bytes. */
function restoreFieldOrder<Value>(given: unknown, checked: Value): Value {
  const [from, to] = [asObject(given), asObject(checked)];
  if (!from || !to) return checked;
  const names = Object.keys(from).filter((field) => Object.hasOwn(to, field));
  return Object.fromEntries(names.map((field) => [field, restoreFieldOrder(from[field], to[field])])) as Value;
}
