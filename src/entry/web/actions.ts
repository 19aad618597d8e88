// The changes that the page may request. The browser's code imports the type.
import * as z from 'zod';
import { KINDS, PRIORITIES, STRENGTHS, TASK_STATES } from '../../facts/facts';

const id = z.string().min(1).max(100);

const fields = z
  .strictObject({
    text: z.string(),
    kind: z.enum(KINDS),
    strength: z.enum(STRENGTHS),
    priority: z.enum(PRIORITIES),
    due: z.iso.date(),
    // An empty path or branch takes that limit away.
    path: z.string().max(500),
    branch: z.string().max(500),
    audience: z.enum(['team', 'personal']),
  })
  .partial()
  .refine((given) => Object.keys(given).length > 0, 'Expected a field to change');

export const actionSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['approve', 'forget', 'acknowledge']), id }),
  z.strictObject({ type: z.literal('undo'), id }),
  z.strictObject({ type: z.literal('edit'), id, fields }),
  z.strictObject({ type: z.literal('move'), id, state: z.enum(TASK_STATES) }),
  z.strictObject({ type: z.literal('resolve'), id, keep: id.optional() }),
]);

export type Action = z.infer<typeof actionSchema>;

/** The changes to worklists that the page may request. They change no fact, and so are not among what it can undo. */
export const worklistActionSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('mark'), id, item: id, isHandled: z.boolean() }),
  z.strictObject({ type: z.enum(['clear', 'dismiss']), id }),
  z.strictObject({ type: z.literal('import'), link: z.string() }),
]);

export type WorklistAction = z.infer<typeof worklistActionSchema>;
