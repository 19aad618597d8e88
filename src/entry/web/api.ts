import type { IncomingMessage } from 'node:http';
import * as z from 'zod';
import { KINDS } from '../../facts/facts';
import { requireFact } from '../../facts/find';
import { storyOf } from '../../features/browse/fact-details';
import { factPage, overview, shownBrief, tensionPage } from '../../features/browse/pages';
import { timelinePage } from '../../features/browse/timeline';
import { answerTension, approveFact, editFact, forgetFact, moveTask } from '../../features/edit/by-user';
import { findLastUndoable, listRestoredTexts, undoChange } from '../../features/edit/undo';
import { LIMITS, type Occasion } from '../../features/recall/brief/brief';
import { Refusal } from '../../lib/errors';
import { atOneMoment, type Project } from '../../workspace/open';
import { HttpError, readJson } from '../http/guards';
import { type Routes, targetOf } from '../http/server';
import { withProject } from '../project';
import { type Action, action } from './actions';

export type Handler = (request: IncomingMessage) => unknown;

const MAX_QUERY_CHARACTERS = 200;

const paged = z.object({ offset: z.coerce.number().int().min(0).default(0) });
const factQuery = paged.extend({
  kind: z.enum(KINDS).optional(),
  q: z.string().max(MAX_QUERY_CHARACTERS).default(''),
  past: z.stringbool().default(false),
});
const briefQuery = z.object({ for: z.enum(Object.keys(LIMITS) as Occasion[]).default('start') });

export function apiRoutes(cwd: string): Routes<Handler> {
  /** The changes made through this server, which are all that it will undo. */
  const ownChanges = new Set<string>();

  const reading = <Query>(schema: z.ZodType<Query>, read: (project: Project, query: Query) => unknown) => ({
    GET: (request: IncomingMessage) => {
      const query = checked(schema, Object.fromEntries(targetOf(request).query));
      return inProject(cwd, (project) => atOneMoment(project, () => read(project, query)));
    },
  });
  const POST: Handler = async (request) => {
    const asked = checked(action, await readJson(request));
    return inProject(cwd, (project) => {
      const change = perform(project, asked, ownChanges) ?? null;
      const restored = change && asked.type === 'forget' ? listRestoredTexts(project, change) : [];
      return { change, ...(restored.length > 0 && { restored }) };
    });
  };

  return {
    '/api/overview': reading(z.object(), (project) => ({
      ...overview(project),
      undoable: findLastUndoable(project, [...ownChanges]),
    })),
    '/api/brief': reading(briefQuery, (project, query) => shownBrief(project, query.for)),
    '/api/facts': reading(factQuery, factPage),
    '/api/fact': reading(z.object({ id: z.string() }), (project, { id }) => storyOf(project, id)),
    '/api/tensions': reading(paged, (project, { offset }) => tensionPage(project, offset)),
    '/api/timeline': reading(paged, (project, { offset }) => timelinePage(project, offset)),
    '/api/actions': { POST },
  };
}

/** Returns the change that was made or undone, if there was one. */
function perform(project: Project, asked: Action, ownChanges: Set<string>): string | undefined {
  const own = ({ id }: { id?: string }) => {
    if (id) ownChanges.add(id);
    return id;
  };
  switch (asked.type) {
    case 'approve':
      // An id that names nothing must not be taken for a hint.
      return own(approveFact(project, requireFact(project, asked.id).id));
    case 'edit':
      return own(editFact(project, asked.id, asked.fields));
    case 'forget':
      return own(forgetFact(project, asked.id));
    case 'move':
      return own(moveTask(project, asked.id, asked.state));
    case 'acknowledge':
      return own(answerTension(project, asked.id, 'acknowledged'));
    case 'resolve':
      return own(answerTension(project, asked.id, 'resolved', asked.keep));
    case 'undo':
      return undoOwn(project, asked.id, ownChanges);
  }
}

function undoOwn(project: Project, change: string, ownChanges: Set<string>): string {
  if (!ownChanges.has(change)) throw new Refusal('that change was not made on this page', 'See `forge undo`.');
  try {
    undoChange(project, change);
  } catch (error) {
    // One that can never be undone would bar the way to those before it. A locked store is worth another try.
    if (error instanceof Refusal) ownChanges.delete(change);
    throw error;
  }
  ownChanges.delete(change);
  return change;
}

/** Open only while a request is answered, since hooks, a purge or a repair may need the store in between. */
export function inProject<Result>(cwd: string, work: (project: Project) => Result): Result {
  // Turns that must still wait are tried again by the page's next request, two seconds later.
  return withProject(cwd, () => {}, work);
}

function checked<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  throw new HttpError(
    400,
    error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}.`).join(' '),
  );
}
