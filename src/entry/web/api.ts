import * as z from 'zod';
import { KINDS } from '../../facts/facts';
import { requireActive, requireFact } from '../../facts/find';
import { readFactDetails } from '../../features/browse/fact-details';
import { readFactPage, readOverview, readShownBrief, readTensionPage } from '../../features/browse/pages';
import { readTimelinePage } from '../../features/browse/timeline';
import { answerTension, approveFact } from '../../features/edit/by-user';
import { forgetFacts } from '../../features/edit/forget';
import { editWithScope } from '../../features/edit/remember';
import { updateTask } from '../../features/edit/task';
import { findLastUndoable, listRestoredTexts, undoChange } from '../../features/edit/undo';
import { LIMITS, type Occasion } from '../../features/recall/brief/brief';
import { parseLink } from '../../features/worklists/link';
import {
  clearMarks,
  dismissWorklist,
  importWorklist,
  listWorklists,
  markItem,
  readWorklist,
} from '../../features/worklists/worklists';
import { Refusal } from '../../lib/errors';
import type { Project } from '../../workspace/open';
import { readJsonBody, rejectRequest } from '../http/guards';
import type { App } from '../http/server';
import { withProject } from '../project';
import { type Action, actionSchema, type WorklistAction, worklistActionSchema } from './actions';

const MAX_QUERY_CHARACTERS = 200;

const pageQuery = z.object({ offset: z.coerce.number().int().min(0).default(0) });
const factQuery = pageQuery.extend({
  kind: z.enum(KINDS).optional(),
  q: z.string().max(MAX_QUERY_CHARACTERS).default(''),
  past: z.stringbool().default(false),
});
const briefQuery = z.object({ for: z.enum(Object.keys(LIMITS) as Occasion[]).default('start') });

export function addApiRoutes(app: App, cwd: string): void {
  /** The changes made through this server, which are all that it will undo. */
  const ownChanges = new Set<string>();

  const addQuery = <Query>(path: string, schema: z.ZodType<Query>, read: (project: Project, query: Query) => object) =>
    app.get(path, (context) => {
      const query = validateInput(schema, context.req.query());
      return context.json(inProject(cwd, (project) => project.db.read(() => read(project, query))));
    });
  addQuery('/api/overview', z.object(), (project) => ({
    ...readOverview(project),
    undoable: findLastUndoable(project, [...ownChanges]),
  }));
  addQuery('/api/brief', briefQuery, (project, query) => readShownBrief(project, query.for));
  addQuery('/api/facts', factQuery, readFactPage);
  addQuery('/api/fact', z.object({ id: z.string() }), (project, { id }) => readFactDetails(project, id));
  addQuery('/api/tensions', pageQuery, (project, { offset }) => readTensionPage(project, offset));
  addQuery('/api/timeline', pageQuery, (project, { offset }) => readTimelinePage(project, offset));
  addQuery('/api/worklists', z.object({ all: z.stringbool().default(false) }), (project, { all }) =>
    listWorklists(project, all),
  );
  addQuery('/api/worklist', z.object({ id: z.string() }), (project, { id }) => readWorklist(project, id));

  app.post('/api/worklists', async (context) => {
    const action = validateInput(worklistActionSchema, await readJsonBody(context));
    return context.json(inProject(cwd, (project) => performWorklistAction(project, action)));
  });
  app.post('/api/actions', async (context) => {
    const action = validateInput(actionSchema, await readJsonBody(context));
    return inProject(cwd, (project) => {
      if (action.type === 'undo') return context.json({ change: undoOwnChange(project, action.id, ownChanges) });
      const change = performAction(project, action).id ?? null;
      if (change) ownChanges.add(change);
      const restored = change && action.type === 'forget' ? listRestoredTexts(project, change) : [];
      return context.json({ change, ...(restored.length > 0 && { restored }) });
    });
  });
}

function performAction(project: Project, action: Exclude<Action, { type: 'undo' }>): { id?: string } {
  switch (action.type) {
    case 'approve':
      // Approving also takes words as a hint, so an unknown id must be refused first.
      return approveFact(project, requireFact(project, action.id).id);
    case 'edit':
      return editFromPage(project, action);
    case 'forget':
      return forgetFacts(project, [action.id]);
    case 'move':
      return updateTask(project, action.id, { state: action.state });
    case 'acknowledge':
      return answerTension(project, action.id, 'acknowledged');
    case 'resolve':
      return answerTension(project, action.id, 'resolved', action.keep);
  }
}

function performWorklistAction(project: Project, action: WorklistAction) {
  if (action.type === 'import') return importWorklist(project, parseLink(action.link));
  if (action.type === 'mark') return markItem(project, action.id, action.item, action.isHandled);
  return (action.type === 'clear' ? clearMarks : dismissWorklist)(project, action.id);
}

function editFromPage(project: Project, { id, fields }: Extract<Action, { type: 'edit' }>): { id?: string } {
  const { path, branch, audience, ...own } = fields;
  const orNone = (given: string | undefined) => given?.trim() !== '' && given;
  const options = { path: orNone(path), branch: orNone(branch), personal: audience && audience === 'personal' };
  // The page shows and changes only the project's own facts.
  return editWithScope(project, requireActive(requireFact(project, id)).id, own, options);
}

function undoOwnChange(project: Project, change: string, ownChanges: Set<string>): string {
  if (!ownChanges.has(change)) throw new Refusal('that change was not made on this page', 'See `forge undo`.');
  try {
    undoChange(project, change);
  } catch (error) {
    // A refused undo will always be refused, and would block the earlier changes. A locked store can be tried again.
    if (error instanceof Refusal) ownChanges.delete(change);
    throw error;
  }
  ownChanges.delete(change);
  return change;
}

/** The store is open only while a request is answered, since hooks, a purge or a repair may need the store in between. */
export function inProject<Result>(cwd: string, work: (project: Project) => Result): Result {
  // Turns that must still wait are tried again by the page's next request, two seconds later.
  return withProject(cwd, () => {}, work);
}

function validateInput<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  rejectRequest(400, error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}.`).join(' '));
}
