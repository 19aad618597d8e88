// The changes that the page may request. The browser's code imports the type.
import * as z from 'zod';
import { KINDS, PRIORITIES, STRENGTHS, TASK_STATES } from '../../facts/facts';

const id = z.string().min(1).max(500);
const ids = z.array(id).min(1);

const scopeFields = z
  .strictObject({
    // An empty path or branch takes that limit away.
    path: z.string().max(500),
    branch: z.string().max(500),
    audience: z.enum(['team', 'personal', 'global']),
  })
  .partial();

const fields = scopeFields
  .extend({
    text: z.string(),
    kind: z.enum(KINDS),
    strength: z.enum(STRENGTHS),
    priority: z.enum(PRIORITIES),
    // An empty reason or date takes that field away.
    reason: z.string(),
    due: z.string(),
  })
  .partial();

const hasField = [(given: object) => Object.keys(given).length > 0, 'Expected a field to change'] as const;

export const actionSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['keep', 'forget', 'restore', 'share', 'dismiss-notes']), ids }),
  z.strictObject({ type: z.literal('rescope'), ids, fields: scopeFields.refine(...hasField) }),
  z.strictObject({ type: z.enum(['approve', 'acknowledge', 'keep-note']), id }),
  z.strictObject({ type: z.literal('undo'), id }),
  // `seenAt` is the fact's `updatedAt` as the reader last saw it.
  z.strictObject({ type: z.literal('edit'), id, fields: fields.refine(...hasField), seenAt: z.string().optional() }),
  z.strictObject({ type: z.literal('move'), id, state: z.enum(TASK_STATES) }),
  z.strictObject({ type: z.literal('resolve'), id, keep: id.optional(), replacesLocked: z.boolean().optional() }),
]);

export type ScopeFields = z.infer<typeof scopeFields>;
export type Action = z.infer<typeof actionSchema>;

/** The changes to worklists that the page may request. They change no fact, and so are not among what it can undo. */
export const worklistActionSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('mark'), id, item: id, isHandled: z.boolean() }),
  z.strictObject({ type: z.enum(['clear', 'dismiss']), id }),
  z.strictObject({ type: z.literal('import'), link: z.string() }),
]);

export type WorklistAction = z.infer<typeof worklistActionSchema>;
