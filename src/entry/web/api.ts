import * as z from 'zod';
import { KINDS } from '../../facts/facts';
import { readBranchPage } from '../../features/browse/branches';
import { readFactDetails } from '../../features/browse/fact-details';
import { readFactPage } from '../../features/browse/fact-list';
import { readOverview, readShownBrief, readTensionPage } from '../../features/browse/pages';
import { readRefusedNotePage } from '../../features/browse/refused-notes';
import { SCOPE_FILTERS, SOURCE_FILTERS } from '../../features/browse/shapes';
import { readTimelinePage } from '../../features/browse/timeline';
import { withOwnerOf } from '../../features/edit/global';
import { LIMITS, type Occasion } from '../../features/recall/brief/brief';
import { rankMatchingFacts } from '../../features/search/search';
import { parseLink } from '../../features/worklists/link';
import {
  clearMarks,
  dismissWorklist,
  importWorklist,
  listWorklists,
  markItem,
  readWorklist,
} from '../../features/worklists/worklists';
import type { Project } from '../../workspace/open';
import { readJsonBody, rejectRequest } from '../http/guards';
import type { App } from '../http/server';
import { withProject } from '../project';
import { actionSchema, type WorklistAction, worklistActionSchema } from './actions';
import { OwnChanges } from './own-changes';
import { performAction } from './perform';

const MAX_QUERY_CHARACTERS = 200;

const pageQuery = z.object({ offset: z.coerce.number().int().min(0).default(0) });
const factQuery = pageQuery.extend({
  kind: z.enum(KINDS).optional(),
  q: z.string().max(MAX_QUERY_CHARACTERS).default(''),
  past: z.stringbool().default(false),
  source: z.enum(SOURCE_FILTERS).optional(),
  scope: z.enum(SCOPE_FILTERS).optional(),
  branch: z.string().optional(),
  from: z.iso.date('Expected a real date').optional(),
  to: z.iso.date('Expected a real date').optional(),
});
const briefQuery = z.object({ for: z.enum(Object.keys(LIMITS) as Occasion[]).default('start') });

export function addApiRoutes(app: App, cwd: string): void {
  const ownChanges = new OwnChanges();

  const addQuery = <Query>(path: string, schema: z.ZodType<Query>, read: (project: Project, query: Query) => object) =>
    app.get(path, (context) => {
      const query = validateInput(schema, context.req.query());
      return context.json(inProject(cwd, (project) => project.db.read(() => read(project, query))));
    });
  addQuery('/api/overview', z.object(), (project) => ({
    ...readOverview(project),
    undoable: ownChanges.findLastUndoable(project),
  }));
  addQuery('/api/brief', briefQuery, (project, query) => readShownBrief(project, query.for));
  addQuery('/api/facts', factQuery, (project, query) =>
    readFactPage(project, query, rankMatchingFacts(project, query.q)),
  );
  addQuery('/api/fact', z.object({ id: z.string() }), (project, { id }) =>
    withOwnerOf(project, id, (owner) => readFactDetails(owner, id)),
  );
  addQuery('/api/tensions', pageQuery.extend({ id: z.string().optional() }), readTensionPage);
  addQuery('/api/notes', pageQuery, (project, { offset }) => readRefusedNotePage(project, offset));
  addQuery('/api/branches', pageQuery, (project, { offset }) => readBranchPage(project, offset));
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
      if (action.type === 'undo') {
        ownChanges.undo(project, action.id);
        return context.json({ change: action.id });
      }
      const { changes, files, notes, ...outcome } = performAction(project, action);
      return context.json({ ...outcome, change: ownChanges.add({ changes, files, notes }) });
    });
  });
}

function performWorklistAction(project: Project, action: WorklistAction) {
  if (action.type === 'import') return importWorklist(project, parseLink(action.link));
  if (action.type === 'mark') return markItem(project, action.id, action.item, action.isHandled);
  return (action.type === 'clear' ? clearMarks : dismissWorklist)(project, action.id);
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
