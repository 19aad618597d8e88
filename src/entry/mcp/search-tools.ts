import * as z from 'zod';
import type { Filter } from '../../facts/tables/match-filter';
import { withOwnerOf } from '../../features/edit/global';
import { searchRemote } from '../../features/search/bridge';
import { BRIDGED } from '../../features/search/bridge-settings';
import { searchMemory } from '../../features/search/search';
import { findById, openById } from '../../features/search/show';
import { Refusal } from '../../lib/errors';
import type { Project } from '../../workspace/open';
import { type CallMeta, type Context, inProject } from './context';
import { toHitView, toOpenedView } from './search-views';
import { defineTool } from './tool';

const query = z.string().max(2000);
const filters = {
  since: z.string().optional().describe('YYYY-MM-DD, or an age such as 3d'),
  branch: z.string().optional().describe('only what was said on it'),
};

export const SEARCH_TOOLS = {
  forge_search: defineTool({
    description:
      'Search what was said and decided in this project, and in a bridged Forge if one is set up. Give the id of a hit to read it whole.',
    when: 'before you choose a tool or an approach, and when asked what was decided or why.',
    input: z.object({
      query: query.optional().describe('words, or a question'),
      ...filters,
      id: z.string().max(100).optional().describe('open this fact or turn instead'),
      offset: z.int().min(0).optional().describe('with id: the nextOffset of a long turn'),
    }),
    annotations: { readOnlyHint: true },
    run({ id, offset, query, ...filter }, context, meta) {
      if (id) return toOpenedView(readId(context, id, (owner) => openById(owner, id, offset)));
      if (query === undefined) throw new Refusal('`query` and `id` are both missing', 'Call again with one of them.');
      // A model may give an id as its query.
      const opened = /^\W*\w{5,8}\W*$/.test(query) && readId(context, query, (owner) => findById(owner, query, offset));
      return opened ? toOpenedView(opened) : answerSearch({ query, ...filter }, context, meta);
    },
  }),

  forge_query_memory: defineTool({
    description:
      "Search the facts of the user's other projects too (not over HTTP), only when they ask about those. Otherwise use forge_search.",
    input: z.object({ query, ...filters }),
    // It only reads, but some clients run a tool with `readOnlyHint` unasked.
    annotations: { idempotentHint: true, openWorldHint: true },
    run: (input, context, meta) => answerSearch(input, context, meta, 'facts'),
  }),
};

/** Runs `read` on the project, or on the global facts if the id is one of theirs. */
function readId<Result>(context: Context, id: string, read: (owner: Project) => Result): Result {
  return inProject(context, (project) => (context.isLimitedToProject ? read(project) : withOwnerOf(project, id, read)));
}

/** From other projects and from a bridged Forge, a model gets only facts: no turns and no guesses. */
async function answerSearch(input: Filter & { query: string }, context: Context, meta: CallMeta, others?: 'facts') {
  // Some models fill every optional argument with an empty string.
  const filter = { since: input.since || undefined, branch: input.branch || undefined };
  const isLocalOnly = context.isLimitedToProject || Boolean(meta?.[BRIDGED]);
  const local = inProject(context, (project) =>
    searchMemory(project, input.query, {
      ...filter,
      leavesOutGlobal: isLocalOnly,
      others: isLocalOnly ? undefined : others,
    }),
  );
  const remote = isLocalOnly ? undefined : await searchRemote(input.query, filter);
  const remoteFacts = remote?.hits.filter(({ type, guess }) => type === 'fact' && !guess) ?? [];
  return { results: [...local.map(toHitView), ...remoteFacts], notice: remote?.notice };
}
